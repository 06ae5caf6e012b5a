// Formulas between the A1 notation that people read and the ids that are stored.
import { type Axis, LIMITS } from "./axis.js";
import { WHOLE } from "./keys.js";
import type { Layout, Sheet } from "./layout.js";
import type { Formula, Reference } from "./ops.js";

const COLUMN = String.raw`\$?[A-Za-z]{1,3}`;
const ROW = String.raw`\$?[0-9]{1,7}`;
const CELL = COLUMN + ROW;
const WORD = String.raw`[\p{L}\p{M}\p{N}_.\\$]`;

/** What follows it must not make it a name, a function, a table or a sheet. */
const REFERENCE = new RegExp(
  `(?:('(?:[^']|'')+'|${WORD}+)!)?(${CELL}(?::${CELL})?|${COLUMN}:${COLUMN}|${ROW}:${ROW})`,
  "uy",
);
const NOT_A_REFERENCE = new RegExp(`${WORD}|[(\\[!]`, "uy");
/** Text in which no reference begins: a string, an error, or a name with what belongs to it. */
const OPAQUE = new RegExp(
  String.raw`"[^"]*"?|#[A-Za-z/0]+[!?]?|(?:(?:'[^']*'?)+|\[[^\]]*\]?|${WORD}+(?::${WORD}+!)?)+!?(?:${WORD}|:)*|.`,
  "suy",
);
const CORNER = /^(?:(\$?)([A-Z]+))?(?:(\$?)([0-9]+))?$/;
const BARE_NAME = /^[A-Za-z_][A-Za-z0-9_]*$/;
const CELL_LIKE_NAME = /^(?:[A-Z]{1,3}[0-9]+|R[0-9]*C?[0-9]*|C[0-9]*|TRUE|FALSE)$/i;

/** One half of a corner: a row's or a column's index, and whether it has a `$`. */
interface Coordinate {
  index: number;
  fixed: boolean;
}

/** Reads a formula without its `=`. What is not a reference to this workbook stays text. */
export function fromA1(text: string, own: Sheet, layout: Layout): Formula {
  const formula: Formula = [];
  let start = 0;
  for (let at = 0; at < text.length; ) {
    const match = matchAt(REFERENCE, text, at);
    const end = at + (match?.[0].length ?? 0);
    const reference = match && !matchAt(NOT_A_REFERENCE, text, end) && read(match, own, layout);
    if (!reference) {
      at += matchAt(OPAQUE, text, at)?.[0].length ?? 1;
      continue;
    }
    if (at > start) formula.push(text.slice(start, at));
    formula.push(reference);
    at = start = end;
  }
  if (start < text.length) formula.push(text.slice(start));
  return formula;
}

/** Writes a formula as it reads now, without its `=`. */
export function toA1(formula: Formula, own: Sheet, layout: Layout): string {
  return formula
    .map((token) => (typeof token === "string" ? token : (write(token, own, layout) ?? "#REF!")))
    .join("");
}

/** Returns a name such as `Costs!B2`. */
export function cellName(sheet: Sheet, row: number, column: number): string {
  return `${quoted(sheet.name)}!${writeCorner(row, column, 0)}`;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function read([, name, cells = ""]: string[], own: Sheet, layout: Layout): Reference | undefined {
  const sheet = name ? layout.named(name.replace(/^'|'$/g, "").replaceAll("''", "'")) : own;
  const corners = cells.toUpperCase().split(":").map(readCorner);
  if (!sheet || !corners.every((corner) => corner !== undefined)) return undefined;
  const ascending = (a: Coordinate, b: Coordinate) => a.index - b.index;
  const [top, bottom] = corners.map(({ row }) => row).sort(ascending);
  const [left, right] = corners.map(({ column }) => column).sort(ascending);
  const fixed = [top, left, bottom, right].reduce(
    (bits, coordinate, bit) => bits | (coordinate?.fixed ? 1 << bit : 0),
    0,
  );
  const id = (axis: Axis, { index } = { index: WHOLE }) =>
    index === WHOLE ? WHOLE : axis.idAt(index);
  return {
    ...(name && { sheet: sheet.id }),
    from: [id(sheet.rows, top), id(sheet.columns, left)],
    ...(bottom && { to: [id(sheet.rows, bottom), id(sheet.columns, right)] }),
    ...(fixed && { fixed }),
  };
}

function readCorner(text: string): { row: Coordinate; column: Coordinate } | undefined {
  const [, columnSign, letters = "", rowSign, digits] = CORNER.exec(text) ?? [];
  const row = Number(digits ?? 0);
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  if (row > LIMITS.rows || column > LIMITS.columns || (digits && !row)) return undefined;
  return {
    row: { index: row - 1, fixed: !!rowSign },
    column: { index: column - 1, fixed: !!columnSign },
  };
}

function write(reference: Reference, own: Sheet, layout: Layout): string | undefined {
  const { from, to = from, fixed = 0 } = reference;
  const sheet = reference.sheet ? layout.sheets.get(reference.sheet) : own;
  const rows = sheet && span(sheet.rows, from[0], to[0], LIMITS.rows);
  const columns = sheet && span(sheet.columns, from[1], to[1], LIMITS.columns);
  if (!rows || !columns) return undefined;
  const prefix = reference.sheet ? `${quoted(sheet.name)}!` : "";
  const end = reference.to ? `:${writeCorner(rows[1], columns[1], fixed >> 2)}` : "";
  return prefix + writeCorner(rows[0], columns[0], fixed) + end;
}

function span(axis: Axis, from: number, to: number, limit: number): [number, number] | undefined {
  if (from === WHOLE) return [WHOLE, WHOLE];
  const live = axis.span(from, to);
  // Inserts push the last ids beyond any spreadsheet's edge.
  return live && live[0] < limit ? [live[0], Math.min(live[1], limit - 1)] : undefined;
}

function writeCorner(row: number, column: number, fixed: number): string {
  let letters = "";
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters;
  }
  const columnText = column === WHOLE ? "" : (fixed & 2 ? "$" : "") + letters;
  return columnText + (row === WHOLE ? "" : (fixed & 1 ? "$" : "") + (row + 1));
}

function quoted(name: string): string {
  const bare = BARE_NAME.test(name) && !CELL_LIKE_NAME.test(name);
  return bare ? name : `'${name.replaceAll("'", "''")}'`;
}
