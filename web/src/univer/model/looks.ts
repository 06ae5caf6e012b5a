// How Univer describes a workbook's sheets, rows and columns.
import type { IColumnData, IFreeze, IRowData, IStyleData, Nullable } from "@univerjs/presets";
import type { AxisName } from "./axis.js";
import type { Book } from "./book.js";
import { frozenCount } from "./copying.js";
import { keyOf, type Place, WHOLE } from "./keys.js";
import type { Sheet } from "./layout.js";
import type { Props } from "./ops.js";
import { clamp, defined, propsOf, styleOf } from "./styles.js";

export type LineData = Partial<IRowData & IColumnData>;

/** However little a sheet holds, it shows this many. */
export const LEAST = { rows: 1000, columns: 26 };

const MAX_PIXELS = 2000;

export function lineDataOf(axis: AxisName, props: Props): LineData {
  const { height, width, hidden } = props as { height?: number; width?: number; hidden?: boolean };
  const size = axis === "rows" ? { h: height, ia: Number(height === undefined) } : { w: width };
  return { ...size, hd: Number(hidden ?? false), s: styleOf(props) };
}

export function linePropsOf(line: Nullable<LineData>, style: Nullable<IStyleData>): Props {
  const { h, ia, w, hd } = line || {};
  const pixels = (size?: number) => (size ? clamp(size, 1, MAX_PIXELS) : undefined);
  const size = { height: ia === 0 ? pixels(h) : undefined, width: pixels(w) };
  return {
    ...propsOf(style),
    ...defined<Props[string]>({ ...size, hidden: hd ? true : undefined }),
  };
}

export function freezeOf(sheet: Sheet): IFreeze {
  const [ySplit, xSplit] = [frozenCount(sheet, "rows"), frozenCount(sheet, "columns")];
  return { ySplit, xSplit, startRow: ySplit || -1, startColumn: xSplit || -1 };
}

/** Returns a cell's own properties. Univer would not take a number format from its row or column. */
export function cellLook(book: Book, key: string, { sheet, row, column }: Place): Props {
  const own = book.style(key);
  if (own.format) return own;
  const format =
    book.style(keyOf(sheet, row, WHOLE)).format ?? book.style(keyOf(sheet, WHOLE, column)).format;
  return format ? { ...own, format } : own;
}

/** Whether the style can make its row higher. */
export function isTall(style: Nullable<IStyleData>): boolean {
  return !!style && !!(style.tb || style.fs || style.tr);
}
