import {
  IEditorBridgeService,
  IEditorService,
  IRenderManagerService,
  SheetsSelectionsService,
  UniverSheetsCorePreset,
} from "@univerjs/preset-sheets-core";
import coreEnglish from "@univerjs/preset-sheets-core/locales/en-US";
import { UniverSheetsSortPreset } from "@univerjs/preset-sheets-sort";
import sortEnglish from "@univerjs/preset-sheets-sort/locales/en-US";
import {
  DOCS_NORMAL_EDITOR_UNIT_ID_KEY as CELL_EDITOR,
  CustomCommandExecutionError,
  createUniver,
  type FUniver,
  ICommandService,
  IConfigService,
  IContextService,
  type ILanguagePack,
  type Injector,
  type IRange,
  IUndoRedoService,
  IUniverInstanceService,
  type IWorkbookData,
  LocaleType,
  mergeLocales,
  type Univer,
  type Workbook,
  type Worksheet,
} from "@univerjs/presets";
import type { Area } from "../model/ops.js";
import { MENUS } from "./menus.js";
import { UNIT, UndoButtons } from "./undo-buttons.js";

/** One of Univer's languages: its id, such as `deDE`, and the presets' strings for it. */
export interface Locale {
  id: string;
  bundles: ILanguagePack[];
}

export interface Appearance {
  locale?: Locale;
  darkMode?: boolean;
}

const ENGLISH: Locale = { id: LocaleType.EN_US, bundles: [coreEnglish, sortEnglish] };

/** An instance of Univer with one workbook, and the services of it that the binding uses. */
export class Engine {
  readonly api: FUniver;
  readonly injector: Injector;
  readonly commands: ICommandService;
  readonly workbook: Workbook;
  /** Whether the mutation that is running comes from `show`, and so not from the user. */
  isShowing = false;
  readonly #univer: Univer;

  constructor(container: HTMLElement, data: Partial<IWorkbookData>, appearance: Appearance) {
    const { id, bundles } = appearance.locale ?? ENGLISH;
    const undoButtons = {
      useFactory: (...services: ConstructorParameters<typeof UndoButtons>) =>
        new UndoButtons(...services),
      deps: [IUniverInstanceService, ICommandService, IContextService, IConfigService],
    };
    const { univer, univerAPI } = createUniver({
      locale: id as LocaleType,
      locales: { [id]: mergeLocales(...bundles) },
      darkMode: appearance.darkMode,
      override: [[IUndoRedoService, undoButtons]],
      presets: [
        UniverSheetsCorePreset({
          container,
          ribbonType: "simple",
          menu: MENUS,
          sheets: {
            isRowStylePrecedeColumnStyle: true,
            // Its menu would take a paste back by index, over whatever others have done since.
            clipboardConfig: { hidePasteOptions: true },
          },
        }),
        UniverSheetsSortPreset(),
      ],
    });
    this.#univer = univer;
    this.api = univerAPI;
    this.injector = univer.__getInjector();
    this.commands = this.injector.get(ICommandService);
    // Dates and numbers are read and shown alike for everyone, whatever the language of the menus.
    const workbook = univerAPI.createWorkbook({ ...data, id: UNIT, locale: LocaleType.EN_US });
    this.workbook = workbook.getWorkbook();
  }

  get editor(): IEditorBridgeService {
    return this.injector.get(IEditorBridgeService);
  }

  /** It has the text of the cell that is being edited, as the formula bar does. */
  get cellEditor() {
    return this.injector.get(IEditorService).getEditor(CELL_EDITOR) || undefined;
  }

  get selections(): SheetsSelectionsService {
    return this.injector.get(SheetsSelectionsService);
  }

  get undoButtons(): UndoButtons {
    return this.injector.get(IUndoRedoService) as UndoButtons;
  }

  get render() {
    return this.injector.get(IRenderManagerService).getRenderUnitById(UNIT) || undefined;
  }

  get activeSheet(): Worksheet {
    return this.workbook.getActiveSheet();
  }

  worksheet(id: string): Worksheet | undefined {
    return this.workbook.getSheetBySheetId(id) || undefined;
  }

  /** Runs a mutation or an operation that only brings the grid up to date. */
  show({ id }: { id: string }, sheet: string | undefined, params: object = {}): void {
    const wasShowing = this.isShowing;
    this.isShowing = true;
    try {
      const all = { unitId: UNIT, subUnitId: sheet, ...params };
      this.commands.syncExecuteCommand(id, all, { fromCollab: true });
    } finally {
      this.isShowing = wasShowing;
    }
  }

  setLocale({ id, bundles }: Locale = ENGLISH): void {
    this.api.loadLocales(id, mergeLocales(...bundles));
    this.api.setLocale(id);
  }

  dispose(): void {
    this.#univer.dispose();
  }
}

export function areaOf({ startRow, startColumn, endRow, endColumn }: IRange): Area {
  return [startRow, startColumn, endRow, endColumn];
}

export function rectangleOf([startRow, startColumn, endRow, endColumn]: Area): IRange {
  return { startRow, startColumn, endRow, endColumn };
}

/** Stops a command. Univer takes this kind of error for a plain refusal. */
export function veto(): never {
  throw new CustomCommandExecutionError("the workbook does not allow this");
}
