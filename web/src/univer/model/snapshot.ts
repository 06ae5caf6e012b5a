import type { ICellData, IStyleData, IWorkbookData, IWorksheetData } from "@univerjs/presets";
import type { Json } from "../../protocol.js";
import type { AxisName } from "./axis.js";
import { cellOf } from "./cells.js";
import { isStyleKey, WHOLE } from "./keys.js";
import type { Layout, Sheet } from "./layout.js";
import { freezeOf, isTall, LEAST, type LineData, lineDataOf } from "./looks.js";
import type { Content, Props } from "./ops.js";
import { styleOf } from "./styles.js";

type SheetData = Pick<IWorksheetData, "id" | "name" | "rowCount" | "columnCount"> &
  Partial<IWorksheetData> & {
    cellData: Record<number, Record<number, ICellData>>;
    rowData: Record<number, LineData>;
    columnData: Record<number, LineData>;
  };

/** Rows and columns that are shown after the last one in use. */
export const MARGIN = { rows: 20, columns: 0 };

/** Returns how many rows or columns to show, so that an index is among them. */
export function countFor(sheet: Sheet, axis: AxisName, index: number): number {
  return Math.min(Math.max(LEAST[axis], index + 1 + MARGIN[axis]), sheet[axis].length);
}

export function emptySheetData(sheet: Sheet): SheetData {
  const { hidden, hideGridlines, color = "" } = sheet.props;
  return {
    id: sheet.id,
    name: sheet.name,
    rowCount: countFor(sheet, "rows", 0),
    columnCount: countFor(sheet, "columns", 0),
    hidden: Number(!!hidden),
    showGridlines: Number(!hideGridlines),
    tabColor: String(color),
    freeze: freezeOf(sheet),
    cellData: {},
    rowData: {},
    columnData: {},
  };
}

/** A whole workbook as Univer loads it, which is much faster than drawing it cell by cell. */
export class Snapshot {
  readonly data: Partial<IWorkbookData>;
  /** The keys of the cells with formulas. */
  readonly formulas = new Set<string>();
  /** The keys that need more than their own part to be drawn: a neighbour's format, or a height. */
  readonly unfinished: string[] = [];
  readonly #sheets = new Map<string, SheetData>();
  readonly #styles = new Map<string, { id: string; style: IStyleData | undefined }>();

  constructor(
    readonly layout: Layout,
    parts: Iterable<{ key: string; value?: Json }>,
  ) {
    for (const sheet of layout.sheets.values()) this.#sheets.set(sheet.id, emptySheetData(sheet));
    for (const { key, value } of parts) if (value !== undefined) this.#add(key, value);
    const styles = [...this.#styles.values()].map(({ id, style }) => [id, style]);
    this.data = {
      sheetOrder: [...layout.order],
      sheets: Object.fromEntries(this.#sheets),
      styles: Object.fromEntries(styles),
    };
  }

  #add(key: string, value: Json): void {
    const at = this.layout.locate(key);
    const data = at && this.#sheets.get(at.sheet.id);
    if (!data) return;
    const { sheet, row, column } = at;
    if (row + MARGIN.rows >= data.rowCount) data.rowCount = countFor(sheet, "rows", row);
    if (column >= data.columnCount) data.columnCount = countFor(sheet, "columns", column);
    if (row === WHOLE || column === WHOLE) {
      const props = value as Props;
      const line = lineDataOf(row === WHOLE ? "columns" : "rows", props);
      if (row === WHOLE) data.columnData[column] = line;
      else data.rowData[row] = line;
      if (props.format || isTall(line.s as IStyleData)) this.unfinished.push(key);
      return;
    }
    data.cellData[row] ??= {};
    const cells = data.cellData[row];
    const part = isStyleKey(key)
      ? this.#styled(key, value as Props)
      : this.#filled(key, value, sheet);
    cells[column] = cells[column] ? Object.assign(cells[column], part) : part;
  }

  #filled(key: string, content: Json, sheet: Sheet): ICellData {
    const cell = cellOf(content as Content, sheet, this.layout);
    if (cell.f) this.formulas.add(key);
    if (cell.p) this.unfinished.push(key);
    return cell;
  }

  #styled(key: string, props: Props): ICellData {
    const look = JSON.stringify(props);
    const known = this.#styles.get(look) ?? { id: `s${this.#styles.size}`, style: styleOf(props) };
    this.#styles.set(look, known);
    if (isTall(known.style)) this.unfinished.push(key);
    return { s: known.id };
  }
}
