import type { AxisName } from "./axis.js";
import { keyOf, WHOLE } from "./keys.js";
import type { Sheet } from "./layout.js";
import { cellsOf } from "./ops.js";

/** Returns a number of rows or columns beyond which a sheet has nothing. */
export type Extent = (sheet: string, axis: AxisName) => number;

/** Names a row or column, and then each of its cells that could hold something. */
export function targetsOfLine(sheet: Sheet, axis: AxisName, id: number, extent: Extent): string[] {
  const across = axis === "rows" ? "columns" : "rows";
  const others = sheet[across].idsBetween(0, extent(sheet.id, across) - 1);
  return [WHOLE, ...others].map((other) =>
    axis === "rows" ? keyOf(sheet.id, id, other) : keyOf(sheet.id, other, id),
  );
}

/** Names each row, column and cell that could hold something. */
export function* targetsOfSheet(sheet: Sheet, extent: Extent): Generator<string> {
  const last = (axis: AxisName) => extent(sheet.id, axis) - 1;
  for (const [row, column] of cellsOf([WHOLE, WHOLE, last("rows"), last("columns")])) {
    yield sheet.keyAt(row, column);
  }
}
