/** Stands for every row in a column's key or reference, or every column in a row's. */
export const WHOLE = -1;

/** The part that lists the sheets. */
export const ORDER_KEY = "sheets";

/** A cell, or a whole row or column, by its ids. */
export interface Place {
  sheet: string;
  row: number;
  column: number;
}

const STYLE = ":style";

/** Returns the key of a cell's content, which is also its name as the target of a style. */
export function keyOf(sheet: string, row: number, column: number): string {
  return `${sheet}:${row === WHOLE ? "" : row}:${column === WHOLE ? "" : column}`;
}

export function styleKey(target: string): string {
  return target + STYLE;
}

export function isStyleKey(key: string): boolean {
  return key.endsWith(STYLE);
}

export function targetOf(key: string): string {
  return isStyleKey(key) ? key.slice(0, -STYLE.length) : key;
}

export function partKey(sheet: string, part: "sheet" | "rows" | "columns" | "merges"): string {
  return `${sheet}:${part}`;
}

/** Reads the key of content or of a style. Any other key is one of the layout's. */
export function placeOf(key: string): Place | undefined {
  const first = key.indexOf(":");
  const second = key.indexOf(":", first + 1);
  if (second < 0) return undefined;
  const third = key.indexOf(":", second + 1);
  return {
    sheet: key.slice(0, first),
    row: idIn(key, first + 1, second),
    column: idIn(key, second + 1, third < 0 ? key.length : third),
  };
}

export function isLayoutKey(key: string): boolean {
  return key.indexOf(":") === key.lastIndexOf(":");
}

/** This runs for every cell, so it makes no string of the digits. */
function idIn(key: string, start: number, end: number): number {
  let id = 0;
  for (let at = start; at < end; at++) {
    const digit = key.charCodeAt(at) - 48;
    id = digit >= 0 && digit <= 9 ? id * 10 + digit : NaN;
  }
  return start === end ? WHOLE : id;
}
