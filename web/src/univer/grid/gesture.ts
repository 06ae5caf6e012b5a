import type { ICellData, IRange, Nullable } from "@univerjs/presets";
import type { AxisName } from "../model/axis.js";
import { WHOLE } from "../model/keys.js";
import type { Layout, Sheet } from "../model/layout.js";
import { type Area, cellsOf } from "../model/ops.js";
import { areaOf, type Engine } from "./engine.js";
import { countOf } from "./structure-painter.js";

type Matrix = Record<number, Record<number, Nullable<ICellData>>>;

/** The parameters of the mutations on the allow-list. Each has only some of them. */
export interface MutationParams {
  subUnitId: string;
  trigger?: string;
  cellValue?: Matrix;
  range: IRange;
  ranges: IRange[];
  sourceRange: IRange;
  targetRange: IRange;
  values: Record<string, { ranges: IRange[] }>;
  from: { subUnitId: string; value: Matrix };
  to: { subUnitId: string; value: Matrix };
}

/** A cell, row or column that a gesture has touched. */
export interface Touch {
  sheet: Sheet;
  row: number;
  column: number;
  /** Its content was written, and not only its style. */
  content: boolean;
}

/** These give each cell of the selection the same properties. */
const UNIFORM_STYLING = /^sheet\.command\.(set-style|clear-selection-(format|all)|numfmt\.)/;

/** What the mutations of one action of the user have touched in the grid. */
export class Gesture {
  readonly touches = new Map<string, Touch>();
  /** The sheets whose merges or properties it has touched. */
  readonly sheets = new Set<Sheet>();
  /** The fields of Univer's style that it has set throughout the selection, or `null` for all. */
  readonly styled = new Set<string | null>();
  /** It only moves content that the workbook has already. */
  rearranges = false;
  /** Its content is right only if no cell in it has changed, even one that it leaves as it is. */
  sorts = false;
  /** It tried something that a workbook cannot store. */
  unsupported = false;
  readonly #engine: Engine;

  constructor(
    engine: Engine,
    readonly layout: Layout,
  ) {
    this.#engine = engine;
  }

  /** Takes note of a mutation that is about to run. Returns false if it must not. */
  admit(id: string, params: MutationParams): boolean {
    const sheet = this.layout.sheets.get(params.subUnitId ?? params.from?.subUnitId);
    const admitted = !!sheet && this.#note(id.replace("sheet.mutation.", ""), sheet, params);
    this.unsupported ||= !admitted;
    return admitted;
  }

  /** This is the allow-list. */
  #note(mutation: string, sheet: Sheet, params: MutationParams): boolean {
    const isUniform = UNIFORM_STYLING.test(params.trigger ?? "");
    switch (mutation) {
      case "set-range-values":
        this.#touchMatrix(sheet, params.cellValue ?? {}, isUniform);
        return true;
      case "set.numfmt":
      case "remove.numfmt": {
        const ranges =
          params.ranges ?? Object.values(params.values).flatMap(({ ranges }) => ranges);
        for (const range of ranges) this.#touchArea(sheet, areaOf(range), false);
        if (isUniform) this.styled.add("n");
        return true;
      }
      case "move-range":
        this.rearranges = true;
        for (const { subUnitId, value } of [params.from, params.to]) {
          this.#touchMatrix(this.layout.sheets.get(subUnitId) ?? sheet, value, false, true);
        }
        return true;
      case "reorder-range":
        this.rearranges = this.sorts = true;
        this.#touchArea(sheet, areaOf(params.range), true);
        return true;
      case "move-rows":
        return this.#moveLines(sheet, "rows", params);
      case "move-columns":
        return this.#moveLines(sheet, "columns", params);
      case "set-worksheet-row-height":
      case "set-worksheet-row-is-auto-height":
      case "set-row-hidden":
      case "set-row-visible":
        for (const { startRow, endRow } of params.ranges) {
          this.#touchArea(sheet, [startRow, WHOLE, endRow, WHOLE], false);
        }
        return true;
      case "set-worksheet-col-width":
      case "set-col-hidden":
      case "set-col-visible":
        for (const { startColumn, endColumn } of params.ranges) {
          this.#touchArea(sheet, [WHOLE, startColumn, WHOLE, endColumn], false);
        }
        return true;
      case "add-worksheet-merge":
      case "remove-worksheet-merge":
      case "set-frozen":
      case "set-tab-color":
      case "set-worksheet-hidden":
      case "toggle-gridlines":
        this.sheets.add(sheet);
        return true;
      // A paste asks for more room. The sheet has those lines already, so they are only shown.
      case "insert-row":
        return params.range.startRow >= this.#count(sheet, "rows");
      case "insert-col":
        return params.range.startColumn >= this.#count(sheet, "columns");
      default:
        return false;
    }
  }

  #count(sheet: Sheet, axis: AxisName): number {
    const worksheet = this.#engine.worksheet(sheet.id);
    return worksheet ? countOf(worksheet, axis) : 0;
  }

  /** Ids never change their order, so a move rewrites everything that it passes. */
  #moveLines(sheet: Sheet, axis: AxisName, { sourceRange, targetRange }: MutationParams): true {
    const [source, target] = [areaOf(sourceRange), areaOf(targetRange)];
    const [start, end] = axis === "rows" ? ([0, 2] as const) : ([1, 3] as const);
    const area: Area = [
      WHOLE,
      WHOLE,
      this.#count(sheet, "rows") - 1,
      this.#count(sheet, "columns") - 1,
    ];
    area[start] = Math.min(source[start], target[start]);
    area[end] = Math.max(source[end], target[start] - 1);
    this.rearranges = true;
    this.#touchArea(sheet, area, true);
    return true;
  }

  #touchMatrix(sheet: Sheet, matrix: Matrix, isUniform: boolean, replaces = false): void {
    for (const [row, cells] of Object.entries(matrix)) {
      for (const [column, cell] of Object.entries(cells ?? {})) {
        const content =
          replaces || !cell || "v" in cell || "f" in cell || "si" in cell || "p" in cell;
        this.#touch(sheet, Number(row), Number(column), content);
        if (!isUniform || (cell && cell.s === undefined)) continue;
        for (const field of cell?.s ? Object.keys(cell.s) : [null]) this.styled.add(field);
      }
    }
  }

  #touchArea(sheet: Sheet, area: Area, content: boolean): void {
    for (const [row, column] of cellsOf(area)) this.#touch(sheet, row, column, content);
  }

  #touch(sheet: Sheet, row: number, column: number, content: boolean): void {
    if (row >= sheet.rows.length || column >= sheet.columns.length) this.unsupported = true;
    const key = sheet.keyAt(row, column);
    if (content || !this.touches.has(key)) this.touches.set(key, { sheet, row, column, content });
  }
}
