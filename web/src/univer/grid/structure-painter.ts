import {
  AddWorksheetMergeMutation,
  InsertColMutation,
  InsertRowMutation,
  InsertSheetMutation,
  RemoveColMutation,
  RemoveRowMutation,
  RemoveSheetMutation,
  RemoveWorksheetMergeMutation,
  SetFrozenMutation,
  SetTabColorMutation,
  SetWorksheetColumnCountMutation,
  SetWorksheetHideMutation,
  SetWorksheetNameMutation,
  SetWorksheetOrderMutation,
  SetWorksheetRowCountMutation,
  ToggleGridlinesMutation,
} from "@univerjs/preset-sheets-core";
import { mergeWorksheetSnapshotWithDefault, type Worksheet } from "@univerjs/presets";
import { AXES, type AxisName, type Shift } from "../model/axis.js";
import { frozenCount } from "../model/copying.js";
import type { Layout, Sheet } from "../model/layout.js";
import { freezeOf } from "../model/looks.js";
import { type Area, difference } from "../model/ops.js";
import { countFor, emptySheetData } from "../model/snapshot.js";
import { areaOf, type Engine, rectangleOf } from "./engine.js";

const MUTATIONS = {
  rows: { insert: InsertRowMutation, remove: RemoveRowMutation },
  columns: { insert: InsertColMutation, remove: RemoveColMutation },
};

export function countOf(worksheet: Worksheet, axis: AxisName): number {
  return axis === "rows" ? worksheet.getRowCount() : worksheet.getColumnCount();
}

/** Draws sheets, their rows and columns, merges and properties: all but the cells. */
export class StructurePainter {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Without an earlier layout no cell is moved, so all of them must be drawn afterwards. */
  paint(layout: Layout, earlier: Layout | undefined): void {
    this.#paintTabs(layout);
    const isAnyVisible = [...layout.sheets.values()].some(({ props }) => !props.hidden);
    for (const sheet of layout.sheets.values()) {
      const worksheet = this.#engine.worksheet(sheet.id) as Worksheet;
      const before = earlier?.sheets.get(sheet.id);
      for (const axis of AXES) {
        const shifts =
          before && before[axis] !== sheet[axis] && sheet[axis].shiftsSince(before[axis]);
        for (const shift of shifts || []) this.#shift(worksheet, axis, shift);
        this.reach(sheet, axis, frozenCount(sheet, axis));
      }
      this.#paintMerges(sheet, worksheet);
      // Two people may each hide one of the last two.
      this.#paintProps(sheet, worksheet, isAnyVisible && !!sheet.props.hidden);
    }
  }

  /** Shows enough rows or columns for an index to be among them. */
  reach(sheet: Sheet, axis: AxisName, index: number): void {
    const worksheet = this.#engine.worksheet(sheet.id) as Worksheet;
    const count = countFor(sheet, axis, index);
    if (count > countOf(worksheet, axis)) this.#setCount(worksheet, axis, count);
  }

  #setCount(worksheet: Worksheet, axis: AxisName, count: number): void {
    const id = worksheet.getSheetId();
    if (axis === "rows") this.#engine.show(SetWorksheetRowCountMutation, id, { rowCount: count });
    else this.#engine.show(SetWorksheetColumnCountMutation, id, { columnCount: count });
  }

  #paintTabs(layout: Layout): void {
    const engine = this.#engine;
    const shown = () => engine.workbook.getSheetOrders();
    for (const sheet of layout.sheets.values()) {
      if (engine.worksheet(sheet.id)) continue;
      const data = mergeWorksheetSnapshotWithDefault(emptySheetData(sheet));
      engine.show(InsertSheetMutation, undefined, { index: shown().length, sheet: data });
    }
    for (const id of shown().filter((id) => !layout.sheets.has(id))) {
      engine.show(RemoveSheetMutation, id, { subUnitName: engine.worksheet(id)?.getName() });
    }
    for (const [toOrder, id] of layout.order.entries()) {
      if (shown()[toOrder] === id) continue;
      engine.show(SetWorksheetOrderMutation, id, { fromOrder: shown().indexOf(id), toOrder });
    }
  }

  #shift(worksheet: Worksheet, axis: AxisName, { at, count }: Shift): void {
    const shown = countOf(worksheet, axis);
    if (at >= shown) return;
    const last = count > 0 ? at + count - 1 : Math.min(at - count, shown) - 1;
    // Univer cannot draw a sheet without lines, even for a moment.
    if (count < 0 && last === shown - 1) this.#setCount(worksheet, axis, shown + 1);
    const area: Area =
      axis === "rows"
        ? [at, 0, last, worksheet.getColumnCount() - 1]
        : [0, at, worksheet.getRowCount() - 1, last];
    const mutation = MUTATIONS[axis][count > 0 ? "insert" : "remove"];
    this.#engine.show(mutation, worksheet.getSheetId(), { range: rectangleOf(area) });
  }

  #paintMerges(sheet: Sheet, worksheet: Worksheet): void {
    const shown = worksheet.getMergeData().map(areaOf);
    const gone = difference(shown, sheet.merges).map(rectangleOf);
    const added = difference(sheet.merges, shown).map(rectangleOf);
    for (const { endRow, endColumn } of added) {
      this.reach(sheet, "rows", endRow);
      this.reach(sheet, "columns", endColumn);
    }
    if (gone.length) this.#engine.show(RemoveWorksheetMergeMutation, sheet.id, { ranges: gone });
    if (added.length) this.#engine.show(AddWorksheetMergeMutation, sheet.id, { ranges: added });
  }

  #paintProps(sheet: Sheet, worksheet: Worksheet, isHidden: boolean): void {
    const shown = worksheet.getConfig();
    const { name, tabColor, showGridlines } = emptySheetData(sheet);
    const hidden = Number(isHidden);
    const show = (mutation: { id: string }, params: object) =>
      this.#engine.show(mutation, sheet.id, params);
    if (shown.name !== name) show(SetWorksheetNameMutation, { name });
    if (shown.hidden !== hidden) show(SetWorksheetHideMutation, { hidden });
    if (shown.tabColor !== tabColor) show(SetTabColorMutation, { color: tabColor });
    if (shown.showGridlines !== showGridlines) show(ToggleGridlinesMutation, { showGridlines });
    const freeze = freezeOf(sheet);
    const sides = Object.keys(freeze) as (keyof typeof freeze)[];
    if (sides.some((side) => shown.freeze[side] !== freeze[side])) show(SetFrozenMutation, freeze);
  }
}
