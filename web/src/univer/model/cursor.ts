import type { Json } from "../../protocol.js";
import type { Range } from "./ops.js";

/** What I show the others. All of it is ids, so it follows inserts without being sent again. */
export type SheetCursor = {
  sheet: string;
  ranges: Range[];
  /** What I am typing. It is shown only while I hold the cell's lock. */
  draft?: { key: string; text: string };
};

export const MAX_RANGES = 16;
/** Even in the widest characters, this fits the hub's default limit for a cursor. */
export const MAX_DRAFT = 2000;

/** Takes what is well-formed from someone's cursor, which may be any JSON. */
export function readCursor(state: Json): SheetCursor | undefined {
  const { sheet, ranges, draft } = fieldsOf(state);
  if (typeof sheet !== "string" || !Array.isArray(ranges)) return undefined;
  const cursor = { sheet, ranges: ranges.slice(0, MAX_RANGES).filter(isRange) };
  const { key, text } = fieldsOf(draft);
  if (typeof key !== "string" || typeof text !== "string") return cursor;
  return { ...cursor, draft: { key, text: text.slice(0, MAX_DRAFT) } };
}

function fieldsOf(value: Json | undefined): Record<string, Json | undefined> {
  return value && typeof value === "object" && !Array.isArray(value) ? value : {};
}

function isRange(value: Json): value is Range {
  return Array.isArray(value) && value.length === 4 && value.every(Number.isSafeInteger);
}
