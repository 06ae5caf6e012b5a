import {
  FormulaDataModel,
  ISheetClipboardService,
  SetFormulaCalculationStartMutation,
  SetTriggerFormulaCalculationStartMutation,
} from "@univerjs/preset-sheets-core";
import { CommandType } from "@univerjs/presets";
import { AXES, type AxisName } from "../model/axis.js";
import type { Book } from "../model/book.js";
import { WHOLE } from "../model/keys.js";
import type { Layout, Sheet } from "../model/layout.js";
import type { Snapshot } from "../model/snapshot.js";
import type { Desk } from "../sync/desk.js";
import { CellPainter } from "./cell-painter.js";
import type { Engine } from "./engine.js";
import { followShifts } from "./selection.js";
import { StructurePainter } from "./structure-painter.js";

/** Drawing more cells than this would hold up a write, which the browser sends between tasks. */
const MANY_CELLS = 20_000;
/** While I am saving, only about a screenful of them is drawn at first. */
const SCREENFUL = 2000;
const LONGEST_PAUSE = 1000;

/** Keeps the grid a view of the book. */
export class Painter {
  /** The layout on screen. */
  layout: Layout;
  readonly #engine: Engine;
  readonly #book: Book;
  readonly #structure: StructurePainter;
  readonly #cells: CellPainter;
  readonly #desk: Desk;
  /** Parts that are drawn once they are saved, after a pause, or before the user's next command. */
  #backlog: string[][] = [];
  #pause: ReturnType<typeof setTimeout> | undefined;

  constructor(engine: Engine, desk: Desk, { layout, formulas }: Snapshot) {
    const { book } = desk;
    this.#desk = desk;
    this.#engine = engine;
    this.#book = book;
    this.layout = layout;
    this.#structure = new StructurePainter(engine);
    this.#cells = new CellPainter(engine, book, this.#structure, formulas);
    engine.commands.beforeCommandExecuted(({ id, type, params = {} }) => {
      if (type !== CommandType.MUTATION && !engine.isShowing) this.#catchUp();
      const isForced =
        id === SetFormulaCalculationStartMutation.id &&
        "forceCalculation" in params &&
        params.forceCalculation;
      if (isForced) this.#forgetSpills();
    });
  }

  /** Draws what has changed in the layout, and these parts. */
  paint(keys: Iterable<string>): void {
    const earlier = this.layout;
    if (this.#book.layout !== earlier) this.paintStructure();
    if (this.layout === earlier || !movesReferences(earlier, this.layout)) {
      this.#paintSoon([...keys]);
      return;
    }
    this.#cells.paint([...keys, ...this.#cells.formulas]);
    this.#recalculate();
  }

  /** Draws everything anew. In another history, the ids on screen mean nothing. */
  paintAll(keys: Iterable<string>, isSameHistory: boolean): void {
    this.paintStructure(isSameHistory);
    const shown = [...this.layout.sheets.values()].flatMap((sheet) => this.#keysOnScreen(sheet));
    this.#cells.paint(new Set([...keys, ...shown]));
    this.#recalculate();
  }

  paintStructure(isSameHistory = true): void {
    const earlier = this.layout;
    this.layout = this.#book.layout;
    const paint = () => this.#structure.paint(this.layout, isSameHistory ? earlier : undefined);
    followShifts(this.#engine, earlier, this.layout, paint);
    this.#dropStaleCopy(earlier);
  }

  reach(sheet: Sheet, axis: AxisName, index: number): void {
    this.#structure.reach(sheet, axis, index);
  }

  destroy(): void {
    clearTimeout(this.#pause);
    this.#backlog = [];
  }

  #paintSoon(keys: string[]): void {
    if (!this.#desk.isSaving) this.#catchUp(keys);
    else if (keys.length < MANY_CELLS) this.#cells.paint(keys);
    else {
      if (!this.#backlog.length) this.#cells.paint(keys.slice(0, SCREENFUL));
      this.#backlog.push(keys);
      this.#pause ??= setTimeout(() => this.#catchUp(), LONGEST_PAUSE);
    }
  }

  #catchUp(keys: string[] = []): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    const backlog = this.#backlog.splice(0);
    this.#cells.paint(backlog.length ? new Set(keys.concat(...backlog)) : keys);
  }

  #keysOnScreen(sheet: Sheet): string[] {
    const {
      cellData = {},
      rowData = {},
      columnData = {},
    } = this.#engine.worksheet(sheet.id)?.getConfig() ?? {};
    const indexes = (record: object) => Object.keys(record).map(Number);
    return [
      ...indexes(rowData).map((row) => sheet.keyAt(row, WHOLE)),
      ...indexes(columnData).map((column) => sheet.keyAt(WHOLE, column)),
      ...indexes(cellData).flatMap((row) =>
        indexes(cellData[row] ?? {}).map((column) => sheet.keyAt(row, column)),
      ),
    ];
  }

  /** Univer keeps dependencies by index. */
  #recalculate(): void {
    const params = { forceCalculation: true };
    this.#engine.show(SetTriggerFormulaCalculationStartMutation, undefined, params);
  }

  /** So it does spilled results, which an earlier calculation may add until this one starts. */
  #forgetSpills(): void {
    const model = this.#engine.injector.get(FormulaDataModel);
    model.setArrayFormulaRange({});
    model.setArrayFormulaCellData({});
    for (const key of this.#cells.formulas) {
      const at = this.layout.locate(key);
      const cell = at && this.#engine.worksheet(at.sheet.id)?.getCellRaw(at.row, at.column);
      if (cell?.ref) delete cell.ref;
    }
  }

  /** Univer keeps a cut by index too, and would move other cells. The clipboard's text stays. */
  #dropStaleCopy(earlier: Layout): void {
    const clipboard = this.#engine.injector.get(ISheetClipboardService);
    const cache = clipboard.copyContentCache();
    const id = cache.getLastCopyId();
    const copy = id && cache.get(id);
    if (!copy) return;
    const corners = (layout: Layout) => {
      const { rows, cols } = copy.range;
      const keyAt = (end: number) =>
        layout.sheets.get(copy.subUnitId)?.keyAt(rows.at(end) ?? 0, cols.at(end) ?? 0);
      return `${keyAt(0)} ${keyAt(-1)}`;
    };
    if (corners(earlier) === corners(this.layout)) return;
    cache.clear();
    clipboard.removeMarkSelection();
  }
}

function movesReferences(earlier: Layout, later: Layout): boolean {
  const isAsBefore = (sheet: Sheet) => {
    const before = earlier.sheets.get(sheet.id);
    return before?.name === sheet.name && AXES.every((axis) => before[axis] === sheet[axis]);
  };
  return earlier.sheets.size !== later.sheets.size || ![...later.sheets.values()].every(isAsBefore);
}
