import {
  MarkDirtyRowAutoHeightOperation,
  SetColDataMutation,
  SetRangeValuesMutation,
  SetRowDataMutation,
} from "@univerjs/preset-sheets-core";
import { generateRandomId, type ICellData, type Worksheet } from "@univerjs/presets";
import { type AxisName, runsOf } from "../model/axis.js";
import type { Book } from "../model/book.js";
import { cellOf, shows } from "../model/cells.js";
import { type Place, placeOf, targetOf, WHOLE } from "../model/keys.js";
import type { Sheet } from "../model/layout.js";
import { cellLook, isTall, type LineData, lineDataOf, linePropsOf } from "../model/looks.js";
import { isEmpty, type Props, patchBetween } from "../model/ops.js";
import { styleOf, textStyleOf } from "../model/styles.js";
import { type Engine, rectangleOf } from "./engine.js";
import type { StructurePainter } from "./structure-painter.js";

/** Univer merges a cell into the one that is there, so this names all that it might hold. */
const BLANK = { v: null, t: null, f: null, si: null, p: null, ref: null, ft: null, fd: null };

export function lineOf(worksheet: Worksheet, axis: AxisName, index: number): LineData | undefined {
  const line =
    axis === "rows"
      ? worksheet.getRowManager().getRow(index)
      : worksheet.getColumnManager().getColumn(index);
  return line || undefined;
}

/** What is to be drawn in one sheet. */
class Batch {
  readonly cells: Record<number, Record<number, ICellData | null>> = {};
  readonly lines: Record<AxisName, Record<number, LineData>> = { rows: {}, columns: {} };
  readonly rowsToFit = new Set<number>();
  readonly last = { rows: 0, columns: 0 };

  constructor(
    readonly sheet: Sheet,
    readonly worksheet: Worksheet,
  ) {}
}

/** Makes cells, rows and columns show what the book holds. It leaves alone those that do. */
export class CellPainter {
  /** The keys of the cells with formulas, whose text changes with the structure. */
  readonly formulas: Set<string>;
  readonly #engine: Engine;
  readonly #book: Book;
  readonly #structure: StructurePainter;
  /** Univer's id for each set of properties. */
  readonly #styleIds = new Map<string, string | undefined>();

  constructor(engine: Engine, book: Book, structure: StructurePainter, formulas: Set<string>) {
    this.#engine = engine;
    this.#book = book;
    this.#structure = structure;
    this.formulas = formulas;
  }

  paint(keys: Iterable<string>): void {
    const batches = new Map<Sheet, Batch>();
    for (const key of keys) {
      const at = this.#book.layout.locate(key);
      if (!at) {
        this.formulas.delete(key);
        continue;
      }
      const { sheet, row, column } = at;
      const batch =
        batches.get(sheet) ?? new Batch(sheet, this.#engine.worksheet(sheet.id) as Worksheet);
      batches.set(sheet, batch);
      if (column === WHOLE) this.#addLine(batch, targetOf(key), "rows", row);
      else if (row === WHOLE) this.#addLine(batch, targetOf(key), "columns", column);
      else this.#addCell(batch, targetOf(key), row, column);
    }
    for (const batch of batches.values()) this.#show(batch);
  }

  #addCell(batch: Batch, key: string, row: number, column: number): void {
    const book = this.#book;
    const styles = this.#engine.workbook.getStyles();
    const content = book.content(key);
    const wanted = cellOf(content, batch.sheet, book.layout);
    const look =
      content === undefined ? book.style(key) : cellLook(book, key, placeOf(key) as Place);
    const s = this.#styleId(look);
    const shown = batch.worksheet.getCellRaw(row, column) || {};
    if (wanted.f) this.formulas.add(key);
    else this.formulas.delete(key);
    if (wanted.p || shown.p || isTall(styles.get(s)) || isTall(styles.get(shown.s))) {
      batch.rowsToFit.add(row);
    }
    if (wanted.p?.body) {
      // Text of several lines ignores the font of its cell.
      const ts = textStyleOf(look);
      wanted.p.body.textRuns = [{ st: 0, ed: wanted.p.body.dataStream.length - 2, ts }];
    } else if (shows(shown, wanted) && (shown.s || undefined) === s) return;

    // A formula's last result stays until the next one is there.
    const result = wanted.f && shown.f ? { v: shown.v, t: shown.t } : {};
    const cell =
      content === undefined && !s ? null : { ...BLANK, ...result, ...wanted, s: s ?? null };
    batch.cells[row] ??= {};
    batch.cells[row][column] = cell;
    batch.last.rows = Math.max(batch.last.rows, row);
    batch.last.columns = Math.max(batch.last.columns, column);
  }

  #addLine(batch: Batch, target: string, axis: AxisName, index: number): void {
    const { sheet, worksheet } = batch;
    const props = this.#book.style(target);
    const shown = lineOf(worksheet, axis, index);
    const style = this.#engine.workbook.getStyles().get(shown?.s);
    if (!isEmpty(patchBetween(linePropsOf(shown, style), props))) {
      batch.lines[axis][index] = lineDataOf(axis, props);
      batch.last[axis] = Math.max(batch.last[axis], index);
    }

    // Its cells take their number format from it, and their height may depend on it.
    const matrix = worksheet.getCellMatrix();
    const isLineTall = isTall(style) || isTall(styleOf(props));
    const others = Object.keys((axis === "rows" ? matrix.getRow(index) : matrix.getMatrix()) ?? {});
    for (const other of others.map(Number)) {
      const [row, column] = axis === "rows" ? [index, other] : [other, index];
      if (!matrix.getValue(row, column)) continue;
      this.#addCell(batch, sheet.keyAt(row, column), row, column);
      if (isLineTall) batch.rowsToFit.add(row);
    }
  }

  #styleId(props: Props): string | undefined {
    if (isEmpty(props)) return undefined;
    const look = JSON.stringify(props);
    if (!this.#styleIds.has(look)) {
      this.#styleIds.set(
        look,
        this.#engine.workbook.getStyles().setValue(styleOf(props)) || undefined,
      );
    }
    return this.#styleIds.get(look);
  }

  #show({ sheet, cells, lines, rowsToFit, last }: Batch): void {
    const show = (mutation: { id: string }, data: object, params: object) => {
      if (Object.keys(data).length) this.#engine.show(mutation, sheet.id, params);
    };
    this.#structure.reach(sheet, "rows", last.rows);
    this.#structure.reach(sheet, "columns", last.columns);
    show(SetRowDataMutation, lines.rows, { rowData: lines.rows });
    show(SetColDataMutation, lines.columns, { columnData: lines.columns });
    show(SetRangeValuesMutation, cells, { cellValue: cells, isOverrideStyle: true });
    // Each browser fits the rows to its own fonts, so these heights are not stored.
    const ranges = runsOf([...rowsToFit].sort((a, b) => a - b)).map(([first, count]) =>
      rectangleOf([first, 0, first + count - 1, 0]),
    );
    show(MarkDirtyRowAutoHeightOperation, ranges, { ranges, id: generateRandomId() });
  }
}
