// Content between the workbook's values and Univer's cells.
import type { ICellData, IDocumentData, Nullable } from "@univerjs/presets";
import { fromA1, toA1 } from "./formula.js";
import type { Layout, Sheet } from "./layout.js";
import type { Content } from "./ops.js";

// Univer's numbers for the types of values.
const TEXT = 1;
const NUMBER = 2;
const BOOLEAN = 3;
const FORCED_TEXT = 4;

/** Univer would take this for a formula, a number, a date or a boolean once the cell is edited. */
const AMBIGUOUS = /^(?:[=']|(?:true|false)$|[\s($€£+-]*\.?\d[\d\s.,:/%)eE+-]*$)/i;

export function cellOf(content: Content | undefined, sheet: Sheet, layout: Layout): ICellData {
  switch (typeof content) {
    case "undefined":
      return {};
    case "number":
      return { v: content, t: NUMBER };
    case "boolean":
      return { v: Number(content), t: BOOLEAN };
    case "object":
      return { f: `=${toA1(content.formula, sheet, layout)}` };
    default:
      if (/[\r\n]/.test(content)) return { v: content, t: TEXT, p: documentOf(content) };
      return { v: content, t: AMBIGUOUS.test(content) ? FORCED_TEXT : TEXT };
  }
}

/** Of rich text it keeps the words. */
export function contentOf(
  cell: Nullable<ICellData>,
  sheet: Sheet,
  layout: Layout,
): Content | undefined {
  if (!cell) return undefined;
  const { f, p, v, t } = cell;
  if (f && f.length > 1) return { formula: fromA1(f.slice(1), sheet, layout) };
  if (p?.body) return plainText(p.body.dataStream) || undefined;
  if (v === undefined || v === null || v === "") return undefined;
  if (t === BOOLEAN) return v === 1 || v === true || String(v).toUpperCase() === "TRUE";
  if (t === TEXT || t === FORCED_TEXT) return String(v);
  if (t === NUMBER || typeof v === "number") return Number.isFinite(+v) ? +v : String(v);
  return v;
}

/** Whether a cell that Univer holds has the value or formula of one that `cellOf` made. */
export function shows({ f, si, p, v, t }: ICellData, wanted: ICellData): boolean {
  if (si || p || (f || undefined) !== wanted.f) return false;
  return !!f || ((v ?? undefined) === wanted.v && (wanted.v === undefined || t === wanted.t));
}

/** Reads text whose edit never ended. Only what can mean nothing else becomes a number. */
export function contentOfTyped(text: string, sheet: Sheet, layout: Layout): Content {
  if (/^=./s.test(text)) return { formula: fromA1(text.slice(1), sheet, layout) };
  return Number.isFinite(+text) && String(+text) === text ? +text : text.replace(/^'/, "");
}

export function textOf(content: Content, sheet: Sheet, layout: Layout): string {
  if (typeof content === "object") return `=${toA1(content.formula, sheet, layout)}`;
  return typeof content === "boolean" ? String(content).toUpperCase() : String(content);
}

/** Univer ends each line with a carriage return, and the whole with a line feed. */
export function plainText(dataStream: string): string {
  return dataStream.replace(/\r?\n$/, "").replace(/\r\n?/g, "\n");
}

function documentOf(text: string): IDocumentData {
  const dataStream = `${text.replace(/\r?\n/g, "\r")}\r\n`;
  const paragraphs = [...dataStream.matchAll(/\r/g)].map(({ index }) => ({
    startIndex: index,
    paragraphId: `line${index}`,
  }));
  return { id: "d", documentStyle: {}, body: { dataStream, paragraphs } };
}
