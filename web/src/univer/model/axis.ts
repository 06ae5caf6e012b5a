/** Consecutive ids: the first, and their number. In an axis, a negative number marks them deleted. */
export type Run = [first: number, count: number];

export type AxisName = "rows" | "columns";

export const AXES = ["rows", "columns"] as const;

/** A new sheet is as large as Excel's. */
export const LIMITS = { rows: 1 << 20, columns: 1 << 14 };

/** Lines that come at an index, or with a negative count, that go from there. */
export interface Shift {
  at: number;
  count: number;
}

interface Stretch {
  first: number;
  end: number;
  live: boolean;
  /** How many live ids come before it. */
  before: number;
}

/** The order of a sheet's rows or columns. Deleted ids keep their place. It never changes. */
export class Axis {
  /** The number of live ids. */
  readonly length: number = 0;
  /** The id that the next insert begins with. */
  readonly next: number;
  readonly #stretches: Stretch[] = [];
  readonly #byId: Stretch[];

  constructor(readonly runs: readonly Run[]) {
    for (const [first, count] of runs) {
      const end = first + Math.abs(count);
      this.#stretches.push({ first, end, live: count > 0, before: this.length });
      this.length += Math.max(count, 0);
    }
    this.#byId = [...this.#stretches].sort((a, b) => a.first - b.first);
    this.next = this.#byId.at(-1)?.end ?? 0;
  }

  /** Returns the live id at an index, or beyond the end the last one. */
  idAt(index: number): number {
    const wanted = Math.min(index, this.length - 1);
    const stretch = search(
      this.#stretches,
      ({ first, end, live, before }) => before + (live ? end - first : 0) > wanted,
    );
    return stretch ? stretch.first + wanted - stretch.before : 0;
  }

  indexOf(id: number): number | undefined {
    const stretch = this.#stretchOf(id);
    return stretch?.live ? stretch.before + id - stretch.first : undefined;
  }

  /** Counts the live ids before one, which may have been deleted. */
  countBefore(id: number): number {
    return this.indexOf(id) ?? this.#stretchOf(id)?.before ?? 0;
  }

  /** Counts the live ids up to one, itself included. */
  countThrough(id: number): number {
    return this.countBefore(id) + (this.#stretchOf(id)?.live ? 1 : 0);
  }

  /** Returns the first and last index that are live from one id to another, if any are. */
  span(from: number, to: number): [first: number, last: number] | undefined {
    if (!this.#stretchOf(from)) return undefined;
    const first = this.countBefore(from);
    const last = this.countThrough(to) - 1;
    return first <= last ? [first, last] : undefined;
  }

  idsBetween(first: number, last: number): number[] {
    return Array.from({ length: last - first + 1 }, (_, offset) => this.idAt(first + offset));
  }

  /** Returns this axis with some ids deleted, or brought back. */
  marked(ids: readonly Run[], live: boolean): Axis {
    const edges = ids.flatMap(([first, count]) => [first, first + count]).sort((a, b) => a - b);
    const runs = this.#stretches.flatMap((stretch) => {
      const inner = edges.filter((edge) => edge > stretch.first && edge < stretch.end);
      return [...new Set([stretch.first, ...inner])].map((first, index, starts): Run => {
        const size = (starts[index + 1] ?? stretch.end) - first;
        const chosen = ids.some(([start, count]) => start <= first && first < start + count);
        return [first, (chosen ? live : stretch.live) ? size : -size];
      });
    });
    return new Axis(runs);
  }

  /** Returns the steps, to be taken in turn, that lead from an earlier state of this axis. */
  shiftsSince(earlier: Axis): Shift[] {
    const shifts: Shift[] = [];
    let at = 0;
    for (const { first, end, live } of this.#stretches) {
      for (let id = first; id < end; ) {
        const was = earlier.#stretchOf(id);
        const size = Math.min(end, was?.end ?? end) - id;
        if (live !== (was?.live ?? false)) shifts.push({ at, count: live ? size : -size });
        if (live) at += size;
        id += size;
      }
    }
    return shifts;
  }

  #stretchOf(id: number): Stretch | undefined {
    return id < 0 ? undefined : search(this.#byId, ({ end }) => end > id);
  }
}

export function runsOf(ids: readonly number[]): Run[] {
  const runs: Run[] = [];
  for (const id of ids) {
    const last = runs.at(-1);
    if (last && last[0] + last[1] === id) last[1]++;
    else runs.push([id, 1]);
  }
  return runs;
}

export function idsOf(runs: readonly Run[]): number[] {
  return runs.flatMap(([first, length]) => Array.from({ length }, (_, offset) => first + offset));
}

/** Finds the first item that passes a test which all later ones pass too. */
function search<Item>(items: readonly Item[], passes: (item: Item) => boolean): Item | undefined {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return items[low];
}
