import {
  getPrimaryForRange,
  type ISelectionWithStyle,
  ScrollToCellOperation,
  SelectionMoveType,
  SetWorksheetActiveOperation,
} from "@univerjs/preset-sheets-core";
import { type ISelectionCell, RANGE_TYPE, type Worksheet } from "@univerjs/presets";
import type { AxisName } from "../model/axis.js";
import { WHOLE } from "../model/keys.js";
import type { Layout, Position, Sheet } from "../model/layout.js";
import type { Area } from "../model/ops.js";
import { type Engine, rectangleOf } from "./engine.js";
import { countOf } from "./structure-painter.js";
import { UNIT } from "./undo-buttons.js";

export function selectionsOf(engine: Engine): readonly Readonly<ISelectionWithStyle>[] {
  return engine.selections.getCurrentSelections();
}

/** Returns the cell that typing would go to. */
export function activeCell(engine: Engine, layout: Layout): Position | undefined {
  const sheet = layout.sheets.get(engine.activeSheet.getSheetId());
  const { startRow = 0, startColumn = 0 } =
    engine.selections.getCurrentLastSelection()?.primary ?? {};
  return sheet && { sheet, row: startRow, column: startColumn };
}

export function primaryAt(worksheet: Worksheet, row: number, column: number): ISelectionCell {
  return getPrimaryForRange(rectangleOf([row, column, row, column]), worksheet);
}

/** Selects a cell, and brings it into view. */
export function reveal(engine: Engine, { sheet, row, column }: Position): void {
  const worksheet = engine.worksheet(sheet.id);
  if (!worksheet || sheet.props.hidden) return;
  if (worksheet !== engine.activeSheet) engine.show(SetWorksheetActiveOperation, sheet.id);
  if (row === WHOLE || column === WHOLE) return;
  const primary = primaryAt(worksheet, row, column);
  const range = rectangleOf([
    primary.startRow,
    primary.startColumn,
    primary.endRow,
    primary.endColumn,
  ]);
  engine.selections.setSelections(UNIT, sheet.id, [{ range, primary }], SelectionMoveType.MOVE_END);
  engine.show(ScrollToCellOperation, sheet.id, { range });
}

/** Keeps my selection on its cells while `restructure` moves them from one layout to the next. */
export function followShifts(
  engine: Engine,
  earlier: Layout,
  later: Layout,
  restructure: () => void,
) {
  const worksheet = engine.activeSheet;
  const id = worksheet.getSheetId();
  const selections = selectionsOf(engine);
  restructure();
  const [before, after] = [earlier.sheets.get(id), later.sheets.get(id)];
  if (!before || !after || engine.activeSheet !== worksheet || !hasMoved(before, after)) return;

  const follow = (axis: AxisName, first: number, last: number): [number, number] => {
    const end = countOf(worksheet, axis) - 1;
    const from = before[axis].idAt(first);
    const next = after[axis].countBefore(from);
    const [start, stop] = after[axis].span(from, before[axis].idAt(last)) ?? [next, next];
    return [Math.min(start, end), Math.min(stop, end)];
  };
  const moved = selections.map(({ range, primary, style }) => {
    const { rangeType } = range;
    const [top, bottom] = spansAll(rangeType, "rows")
      ? [0, countOf(worksheet, "rows") - 1]
      : follow("rows", range.startRow, range.endRow);
    const [left, right] = spansAll(rangeType, "columns")
      ? [0, countOf(worksheet, "columns") - 1]
      : follow("columns", range.startColumn, range.endColumn);
    const area: Area = [top, left, bottom, right];
    const at = (axis: AxisName, index: number) => follow(axis, index, index)[0];
    return {
      range: { ...rectangleOf(area), rangeType },
      primary:
        primary &&
        primaryAt(worksheet, at("rows", primary.startRow), at("columns", primary.startColumn)),
      style,
    };
  });
  engine.selections.setSelections(UNIT, id, moved, SelectionMoveType.ONLY_SET);
}

/** Whether a selection of this type has all the rows, or all the columns. */
export function spansAll(type: RANGE_TYPE | undefined, axis: AxisName): boolean {
  return type === RANGE_TYPE.ALL || type === (axis === "rows" ? RANGE_TYPE.COLUMN : RANGE_TYPE.ROW);
}

function hasMoved(before: Sheet, after: Sheet): boolean {
  return before.rows !== after.rows || before.columns !== after.columns;
}
