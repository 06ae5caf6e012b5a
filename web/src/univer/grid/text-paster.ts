import {
  ISheetClipboardService,
  SelectionMoveType,
  SheetPasteShortKeyCommand,
} from "@univerjs/preset-sheets-core";
import { getNumfmtParseValueFilter, type IRange, isTextFormat } from "@univerjs/presets";
import { contentOfTyped } from "../model/cells.js";
import { keyOf } from "../model/keys.js";
import type { Sheet } from "../model/layout.js";
import { cellLook } from "../model/looks.js";
import {
  type Area,
  type Content,
  type ContentOp,
  contentOp,
  overlap,
  type Patch,
  same,
  styleOps,
} from "../model/ops.js";
import { isCode, tableOf } from "../model/pasted-text.js";
import type { Desk } from "../sync/desk.js";
import { areaOf, type Engine, rectangleOf, veto } from "./engine.js";
import type { Painter } from "./painter.js";
import { primaryAt } from "./selection.js";
import { UNIT } from "./undo-buttons.js";

interface Pasted {
  htmlContent?: string;
  textContent?: string;
  files?: File[];
  target?: { subUnitId: string; range: IRange } | null;
}

/** Univer's parser is slow, so it gets only what begins as a number, an amount or a date can. */
const MAY_BE_NUMBER =
  /^(?=.*\d)\s*(?:\p{L}{0,3}\P{L}|jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec|\p{L}+day)/iu;

/**
 * Turns a pasted table of plain text straight into a write. Univer would build an HTML table of
 * it first, which takes several times as long and wipes the styles of the cells.
 */
export class TextPaster {
  readonly #engine: Engine;
  readonly #desk: Desk;
  readonly #painter: Painter;

  constructor(engine: Engine, desk: Desk, painter: Painter) {
    this.#engine = engine;
    this.#desk = desk;
    this.#painter = painter;
    engine.commands.beforeCommandExecuted(({ id, params }) => {
      if (id === SheetPasteShortKeyCommand.id && this.#paste(params as Pasted)) veto();
    });
  }

  /** Returns false if it leaves the paste to Univer. */
  #paste({ htmlContent, textContent = "", files, target }: Pasted): boolean {
    if (this.#desk.readOnly) return true;
    target ??= this.#engine.injector.get(ISheetClipboardService).capturePasteTarget();
    const sheet = target && this.#desk.book.layout.sheets.get(target.subUnitId);
    if (!target || !sheet || htmlContent || files?.length) return false;
    if (!/[\t\r\n]/.test(textContent)) return false;

    const table = tableOf(textContent);
    const width = table.reduce((widest, { length }) => Math.max(widest, length), 0);
    const area = areaFor(areaOf(target.range), table.length, width);
    if (sheet.merges.some((merge) => overlap(merge, area))) return false;
    if (area[2] >= sheet.rows.length || area[3] >= sheet.columns.length) {
      this.#desk.notify({ type: "unsupported" });
      return true;
    }
    const isInside = (key: string) => {
      const at = this.#desk.book.layout.locate(key);
      return at?.sheet === sheet && overlap(area, [at.row, at.column, at.row, at.column]);
    };
    if (this.#desk.isBlocked(isInside)) return true;
    this.#select(sheet, area);
    this.#write(sheet, area, (down, right) => table[down % table.length]?.[right % width] ?? "");
    return true;
  }

  #write(sheet: Sheet, area: Area, fieldAt: (down: number, right: number) => string): void {
    const { book } = this.#desk;
    const contents: ContentOp[] = [];
    const formats: [string, Patch][] = [];
    const columns = sheet.columns.idsBetween(area[1], area[3]);
    sheet.rows.idsBetween(area[0], area[2]).forEach((row, down) => {
      columns.forEach((column, right) => {
        const key = keyOf(sheet.id, row, column);
        const field = fieldAt(down, right);
        let [content, format] = this.#read(field, sheet);
        if (content !== field && content !== undefined) {
          const shown = cellLook(book, key, { sheet: sheet.id, row, column }).format;
          if (isTextFormat(shown as string | undefined)) content = field;
          else if (format && format !== shown) formats.push([key, { format }]);
        }
        if (!same(content, book.content(key))) contents.push(contentOp(key, content));
      });
    });
    const ops = [...contents, ...styleOps(formats)];
    if (ops.length) this.#desk.edit(ops, { precious: true });
  }

  #read(field: string, sheet: Sheet): [content?: Content, format?: string] {
    if (field === "") return [];
    if (isCode(field) || field.startsWith("'")) return [field];
    if (/^\s*(true|false)\s*$/i.test(field)) return [/true/i.test(field)];
    const content = contentOfTyped(field, sheet, this.#desk.book.layout);
    if (typeof content !== "string" || !MAY_BE_NUMBER.test(field)) return [content];
    const { v, z } = getNumfmtParseValueFilter(field.trim()) ?? {};
    return typeof v === "number" && Number.isFinite(v) ? [v, z] : [field];
  }

  #select(sheet: Sheet, area: Area): void {
    const worksheet = this.#engine.worksheet(sheet.id);
    if (!worksheet) return;
    this.#painter.reach(sheet, "rows", area[2]);
    this.#painter.reach(sheet, "columns", area[3]);
    const selection = { range: rectangleOf(area), primary: primaryAt(worksheet, area[0], area[1]) };
    this.#engine.selections.setSelections(UNIT, sheet.id, [selection], SelectionMoveType.MOVE_END);
  }
}

/** A table repeats to fill a selection that it fits into evenly. */
function areaFor(selected: Area, height: number, width: number): Area {
  const [top, left, bottom, right] = selected;
  const repeats = (bottom - top + 1) % height === 0 && (right - left + 1) % width === 0;
  return repeats ? selected : [top, left, top + height - 1, left + width - 1];
}
