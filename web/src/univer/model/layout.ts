import { Axis, type AxisName, LIMITS, type Run } from "./axis.js";
import { keyOf, ORDER_KEY, type Place, partKey, placeOf, WHOLE } from "./keys.js";
import {
  type Area,
  type MergeOp,
  overlap,
  type Props,
  propsAt,
  type Range,
  type Read,
  same,
} from "./ops.js";

/** A cell, or a whole row or column, by its indexes. */
export interface Position {
  sheet: Sheet;
  row: number;
  column: number;
}

const UNTOUCHED: Record<AxisName, Run[]> = {
  rows: [[0, LIMITS.rows]],
  columns: [[0, LIMITS.columns]],
};

/** An axis keeps its identity for as long as its part does. */
const axes = new WeakMap<Run[], Axis>();

function readAxis(read: Read, sheet: string, name: AxisName): Axis {
  const runs = (read(partKey(sheet, name)) as Run[] | undefined) ?? UNTOUCHED[name];
  const axis = axes.get(runs) ?? new Axis(runs);
  axes.set(runs, axis);
  return axis;
}

/** One sheet without its cells. It translates between ids and indexes. */
export class Sheet {
  readonly props: Props;
  readonly rows: Axis;
  readonly columns: Axis;
  readonly merges: Area[];

  constructor(
    readonly id: string,
    read: Read,
  ) {
    this.props = propsAt(read, partKey(id, "sheet"));
    this.rows = readAxis(read, id, "rows");
    this.columns = readAxis(read, id, "columns");
    this.merges = ((read(partKey(id, "merges")) as Range[] | undefined) ?? [])
      .map((range) => this.areaOf(range))
      .filter((area): area is Area => !!area && (area[0] < area[2] || area[1] < area[3]));
  }

  get name(): string {
    return String(this.props.name ?? this.id);
  }

  keyAt(row: number, column: number): string {
    return keyOf(
      this.id,
      row === WHOLE ? WHOLE : this.rows.idAt(row),
      column === WHOLE ? WHOLE : this.columns.idAt(column),
    );
  }

  /** Returns what is left of a range. */
  areaOf([top, left, bottom, right]: Range): Area | undefined {
    const rows = this.rows.span(top, bottom);
    const columns = this.columns.span(left, right);
    return rows && columns && [rows[0], columns[0], rows[1], columns[1]];
  }

  rangeOf([top, left, bottom, right]: Area): Range {
    const { rows, columns } = this;
    return [rows.idAt(top), columns.idAt(left), rows.idAt(bottom), columns.idAt(right)];
  }

  mergeAt(row: number, column: number): Area | undefined {
    return this.merges.find((merge) => overlap(merge, [row, column, row, column]));
  }

  /** Returns the merges after an op. One that the hub would refuse changes nothing. */
  mergesAfter({ op, range }: MergeOp): Range[] {
    const area = this.areaOf(range);
    let { merges } = this;
    if (op === "unmerge") merges = merges.filter((merge) => !same(merge, area));
    else if (area && !merges.some((merge) => overlap(merge, area))) merges = [...merges, area];
    return merges.map((merge) => this.rangeOf(merge));
  }
}

/** The sheets of a workbook at one moment. It never changes. */
export class Layout {
  readonly order: readonly string[];
  readonly sheets: ReadonlyMap<string, Sheet>;

  constructor(read: Read) {
    this.order = (read(ORDER_KEY) as string[] | undefined) ?? [];
    this.sheets = new Map(this.order.map((id) => [id, new Sheet(id, read)]));
  }

  named(name: string): Sheet | undefined {
    const wanted = name.toLowerCase();
    return [...this.sheets.values()].find((sheet) => sheet.name.toLowerCase() === wanted);
  }

  /** Returns `name`, with a number if a sheet has it already. */
  freeName(name: string): string {
    let free = name;
    for (let number = 2; this.named(free); number++) free = `${name.slice(0, 24)} (${number})`;
    return free;
  }

  /** Returns the id of the sheet before this one. */
  before(sheet: string): string | null {
    return this.order[this.order.indexOf(sheet) - 1] ?? null;
  }

  /** Finds content or a style, unless its row, column or sheet has been deleted. */
  locate(key: string): Position | undefined {
    const place = placeOf(key);
    return place && this.#positionOf(place);
  }

  /** Whether the cell is there, and not hidden under a merge. */
  isWritable(key: string): boolean {
    const at = this.locate(key);
    const merge = at?.sheet.mergeAt(at.row, at.column);
    return !!at && (!merge || (merge[0] === at.row && merge[1] === at.column));
  }

  #positionOf(place: Place): Position | undefined {
    const sheet = this.sheets.get(place.sheet);
    const row = place.row === WHOLE ? WHOLE : sheet?.rows.indexOf(place.row);
    const column = place.column === WHOLE ? WHOLE : sheet?.columns.indexOf(place.column);
    return sheet && row !== undefined && column !== undefined ? { sheet, row, column } : undefined;
  }
}
