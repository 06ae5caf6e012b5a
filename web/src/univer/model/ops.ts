// What a workbook stores, and the operations that change it.
import type { Json } from "../../protocol.js";
import type { AxisName, Run } from "./axis.js";

export type Reference = {
  /** Absent for the formula's own. */
  sheet?: string;
  from: [row: number, column: number];
  to?: [row: number, column: number];
  /** The bits 1, 2, 4 and 8 put a `$` before the row and column of `from`, and of `to`. */
  fixed?: number;
};

export type Formula = (string | Reference)[];
export type Content = string | number | boolean | { formula: Formula };

export type Props = Record<string, string | number | boolean>;
/** A change to properties, in which `null` removes one. */
export type Patch = Record<string, Props[string] | null>;

/** Both corners are included. A `Range` holds ids, and an `Area` indexes. */
export type Range = [top: number, left: number, bottom: number, right: number];
export type Area = Range;

export type ContentOp = { op: "set"; key: string; value: Content } | { op: "delete"; key: string };
export type StyleOp = { op: "style"; targets: string[]; props: Patch };
export type MergeOp = { op: "merge" | "unmerge"; sheet: string; range: Range };
export type LinesOp = { op: "remove" | "restore"; sheet: string; axis: AxisName; ids: Run[] };
export type InsertOp = {
  op: "insert";
  sheet: string;
  axis: AxisName;
  after: number | null;
  count: number;
};

export type SheetOp =
  | ContentOp
  | StyleOp
  | MergeOp
  | LinesOp
  | InsertOp
  | { op: "addSheet"; sheet: string; after: string | null; props: Patch }
  | { op: "setSheet"; sheet: string; props: Patch }
  | { op: "moveSheet"; sheet: string; after: string | null }
  | { op: "removeSheet"; sheet: string };

/** Returns the value of a part. */
export type Read = (key: string) => Json | undefined;

export function contentOp(key: string, value: Json | undefined): ContentOp {
  return value === undefined ? { op: "delete", key } : { op: "set", key, value: value as Content };
}

export function isContentOp(op: SheetOp): op is ContentOp {
  return op.op === "set" || op.op === "delete";
}

/** Whether the op shows only once the hub has confirmed it. */
export function isRestructuring({ op }: SheetOp): boolean {
  return ["insert", "remove", "restore", "addSheet", "moveSheet", "removeSheet"].includes(op);
}

export function same(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));
}

export function propsAt(read: Read, key: string): Props {
  return (read(key) as Props | undefined) ?? {};
}

export function patched(props: Props, patch: Patch): Props | undefined {
  const entries = Object.entries({ ...props, ...patch }).filter(([, value]) => value !== null);
  return entries.length ? (Object.fromEntries(entries) as Props) : undefined;
}

export function patchBetween(before: Props, after: Props): Patch {
  const names = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  return Object.fromEntries(names.map((name) => [name, after[name] ?? null]));
}

export function isEmpty(patch: Patch): boolean {
  return Object.keys(patch).length === 0;
}

/** Makes one op of all the targets that change alike. */
export function styleOps(patches: Iterable<[target: string, patch: Patch]>): StyleOp[] {
  const ops = new Map<string, StyleOp>();
  for (const [target, props] of patches) {
    if (isEmpty(props)) continue;
    const look = JSON.stringify(props);
    const op = ops.get(look) ?? { op: "style", targets: [], props };
    op.targets.push(target);
    ops.set(look, op);
  }
  return [...ops.values()];
}

export function overlap(a: Area, b: Area): boolean {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

export function* cellsOf([top, left, bottom, right]: Area): Generator<[number, number]> {
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) yield [row, column];
  }
}

export function difference(areas: Area[], others: Area[]): Area[] {
  const known = new Set(others.map(String));
  return areas.filter((area) => !known.has(String(area)));
}
