import {
  IEditorService,
  ILayoutService,
  WorkbookEditablePermission,
} from "@univerjs/preset-sheets-core";
import {
  DOCS_NORMAL_EDITOR_UNIT_ID_KEY as CELL_EDITOR,
  CommandType,
  DOCS_FORMULA_BAR_EDITOR_UNIT_ID_KEY as FORMULA_BAR,
  IPermissionService,
  LifecycleService,
  LifecycleStages,
} from "@univerjs/presets";
import type { Doc } from "../../doc.js";
import type { AxisName } from "../model/axis.js";
import { MAX_DRAFT, MAX_RANGES, type SheetCursor } from "../model/cursor.js";
import type { Direction } from "../model/history.js";
import type { Position } from "../model/layout.js";
import { marksOn } from "../model/marks.js";
import { isContentOp } from "../model/ops.js";
import { Snapshot } from "../model/snapshot.js";
import type { Desk } from "../sync/desk.js";
import { type Appearance, areaOf, Engine } from "./engine.js";
import { Gate } from "./gate.js";
import { widenInlineFormats } from "./inline-formats.js";
import { trimMenus } from "./menus.js";
import { type Legend, Overlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { Remainder } from "./remainder.js";
import { activeCell, reveal, selectionsOf } from "./selection.js";
import { StructureCommands } from "./structure-commands.js";
import { countOf } from "./structure-painter.js";
import { TextPaster } from "./text-paster.js";
import { Typist } from "./typist.js";
import { TRAVEL_COMMAND, UNIT } from "./undo-buttons.js";

export interface GridOptions extends Appearance {
  container: HTMLElement;
  desk: Desk;
  legend: Legend;
  signal: AbortSignal;
  /** The active sheet or the edit of a cell may have changed. */
  onChange(): void;
}

/** How many more lines are shown when the active cell reaches the last one. */
const GROWTH = { rows: 500, columns: 10 };

/** Univer, bound to a document that has loaded. */
export class Grid {
  readonly engine: Engine;
  readonly typist: Typist;
  readonly #options: GridOptions;
  readonly #desk: Desk;
  readonly #painter: Painter;
  readonly #gate: Gate;
  readonly #overlay: Overlay;
  #epoch: string | undefined;
  #cursor = "";

  constructor(options: GridOptions) {
    const { container, desk, signal } = options;
    const snapshot = new Snapshot(desk.book.layout, partsOf(desk.doc));
    const remainder = new Remainder(signal);
    const engine = new Engine(container, snapshot.data, options);
    this.engine = engine;
    this.#options = options;
    this.#desk = desk;
    this.#epoch = desk.doc.epoch;
    this.#painter = new Painter(engine, desk, snapshot);
    this.typist = new Typist(engine, desk, remainder, signal, () => this.#moved());
    this.#gate = new Gate(engine, desk, this.#painter, this.typist);
    this.#overlay = new Overlay(engine);
    new StructureCommands(engine, desk);
    new TextPaster(engine, desk, this.#painter);
    widenInlineFormats(engine, desk, this.typist);
    engine.commands.registerCommand({
      id: TRAVEL_COMMAND,
      type: CommandType.COMMAND,
      handler: (_accessor, params?: { direction: Direction }) => {
        if (params) this.#travel(params.direction);
        return false; // Univer must not move its placeholder from one stack to the other.
      },
    });
    this.#painter.paintStructure();
    const { unfinished } = snapshot;
    const lifecycle = engine.injector.get(LifecycleService);
    lifecycle.onStage(LifecycleStages.Rendered).then(
      () => signal.aborted || this.#rendered(unfinished),
      () => {}, // It was destroyed first.
    );
  }

  get activeCell(): Position | undefined {
    return activeCell(this.engine, this.#painter.layout);
  }

  extent(sheet: string, axis: AxisName): number {
    const worksheet = this.engine.worksheet(sheet);
    return worksheet ? countOf(worksheet, axis) : 0;
  }

  /** Shows these parts as they are now, or without `keys` all of them, and everyone's marks. */
  draw(keys?: Iterable<string>): void {
    const { doc, readOnly, history } = this.#desk;
    const { engine, typist } = this;
    const earlier = this.#painter.layout;
    typist.check();
    if (keys) this.#painter.paint(keys);
    else {
      const all = Array.from(doc.entries(), ([key]) => key);
      this.#painter.paintAll(all, this.#epoch === doc.epoch);
      this.#epoch = doc.epoch;
    }
    if (this.#painter.layout !== earlier) typist.follow(this.#painter.layout);
    engine.undoButtons.enable((direction) => !readOnly && history.depth(direction) > 0);
    this.#setEditable(!readOnly);
    this.drawMarks();
  }

  drawMarks(): void {
    const { doc } = this.#desk;
    const { layout } = this.#painter;
    const sheet = layout.sheets.get(this.engine.activeSheet.getSheetId());
    const locks = doc.locks.filter(({ session }) => session !== doc.me?.session);
    this.#overlay.show(
      sheet ? marksOn(sheet, layout, doc.cursors, locks) : [],
      this.#options.legend,
    );
  }

  /** Ends the edit of a cell, and sends it. */
  finish(): void {
    this.typist.finish();
    this.#gate.flush();
  }

  focus(): void {
    this.engine.injector.get(IEditorService).focus(CELL_EDITOR);
    this.engine.injector.get(ILayoutService).focus();
  }

  destroy(): void {
    this.typist.release();
    this.#desk.doc.setCursor(null);
    this.#painter.destroy();
    this.engine.dispose();
  }

  #rendered(unfinished: string[]): void {
    const { selections, workbook } = this.engine;
    trimMenus(this.engine.injector);
    this.#overlay.attach();
    selections.selectionChanged$.subscribe(() => this.#moved());
    workbook.activeSheet$.subscribe(() => this.#moved());
    this.draw(unfinished);
  }

  #setEditable(editable: boolean): void {
    const permissions = this.engine.injector.get(IPermissionService);
    const { id } = new WorkbookEditablePermission(UNIT);
    if (permissions.getPermissionPoint(id)?.value === editable) return;
    // Its dialog would speak of protected ranges.
    permissions.setShowComponents(false);
    permissions.updatePermissionPoint(id, editable);
    // A formula bar that was entered meanwhile has no edit to take its keys.
    if (editable && document.activeElement?.id === `__editor_${FORMULA_BAR}`) this.focus();
  }

  /** Runs once Univer has finished what moved my selection or changed my text. */
  #moved(): void {
    queueMicrotask(() => {
      const at = !this.#options.signal.aborted && this.activeCell;
      if (!at) return;
      this.#extendAround(at);
      this.#sendCursor(at);
      this.drawMarks();
      this.#options.onChange();
    });
  }

  #extendAround({ sheet, row, column }: Position): void {
    for (const [axis, index] of [
      ["rows", row],
      ["columns", column],
    ] as const) {
      if (index === this.extent(sheet.id, axis) - 1)
        this.#painter.reach(sheet, axis, index + GROWTH[axis]);
    }
  }

  #sendCursor({ sheet }: Position): void {
    const { draft } = this.typist;
    const cursor: SheetCursor = {
      sheet: sheet.id,
      ranges: selectionsOf(this.engine)
        .slice(-MAX_RANGES)
        .map(({ range }) => sheet.rangeOf(areaOf(range))),
      ...(draft && {
        draft: { key: draft.key, text: draft.text.slice(0, MAX_DRAFT).replace(/\p{Cs}/gu, "") },
      }),
    };
    const json = JSON.stringify(cursor);
    if (json !== this.#cursor) this.#desk.doc.setCursor(cursor);
    this.#cursor = json;
  }

  async #travel(direction: Direction): Promise<void> {
    const ops = await this.#desk.travel(direction);
    const key = ops.find(isContentOp)?.key ?? ops.find((op) => op.op === "style")?.targets[0];
    const at = key && this.#painter.layout.locate(key);
    if (at && !this.typist.isEditing) reveal(this.engine, at);
  }
}

/** Without edits of mine, no part need be looked up among them. */
function partsOf(doc: Doc) {
  if (doc.saveStatus === "saved") return doc.confirmed.values();
  return Array.from(doc.entries(), ([key, value]) => ({ key, value }));
}
