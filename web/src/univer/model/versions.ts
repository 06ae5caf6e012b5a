// Keys and values from a workbook's history, in the terms of today's layout.
import type { Book } from "./book.js";
import { textOf } from "./cells.js";
import { cellName } from "./formula.js";
import { isLayoutKey, isStyleKey, placeOf, WHOLE } from "./keys.js";
import { Sheet } from "./layout.js";
import type { Content } from "./ops.js";

export interface KeyDescription {
  type: "content" | "style" | "layout";
  /** Such as `Costs!B2`, or `Costs!B:B` for a column's style, unless it has been deleted. */
  place: string | undefined;
}

export function describeKey(key: string, { layout }: Book): KeyDescription {
  if (isLayoutKey(key)) return { type: "layout", place: undefined };
  const at = layout.locate(key);
  let place = at && cellName(at.sheet, at.row, at.column);
  if (at?.row === WHOLE || at?.column === WHOLE) place = place?.replace(/[^!]+$/, "$&:$&");
  return { type: isStyleKey(key) ? "style" : "content", place };
}

/** Returns nothing for a style or a part of the layout. */
export function versionText(key: string, value: unknown, book: Book): string | undefined {
  const place = placeOf(key);
  if (!place || isStyleKey(key)) return undefined;
  const sheet = book.layout.sheets.get(place.sheet) ?? new Sheet(place.sheet, book.read);
  return textOf(value as Content, sheet, book.layout);
}
