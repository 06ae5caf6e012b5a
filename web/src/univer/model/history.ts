import type { Json } from "../../protocol.js";
import type { Extent } from "./extent.js";
import type { Read, SheetOp } from "./ops.js";
import { Rehearsal } from "./rehearsal.js";
import { Reversal } from "./reversal.js";

export type Direction = "undo" | "redo";

/** The way back from one write of mine. */
export interface Step {
  ops: SheetOp[];
  /** The parts as that write left them. */
  left: ReadonlyMap<string, Json | undefined>;
  /** The last change that had arrived when it was made. */
  seq: number;
}

/** A write that undoes or redoes a step. */
export interface Move {
  ops: SheetOp[];
  /** Something was left out, since it is no longer mine to change. */
  partial: boolean;
  /** Puts the history back, for when the write is refused. */
  cancel(): void;
}

const DEPTH = 100;

/** My undo and redo. Steps are addressed by ids, so other people's inserts cannot mislead them. */
export class History {
  readonly #read: Read;
  readonly #extent: Extent;
  readonly #stacks: Record<Direction, Step[]> = { undo: [], redo: [] };
  /** When someone else last changed each part. */
  readonly #theirs = new Map<string, number>();

  constructor(read: Read, extent: Extent) {
    this.#read = read;
    this.#extent = extent;
  }

  depth(direction: Direction): number {
    return this.#stacks[direction].length;
  }

  /** Call it before the write shows. */
  record(ops: readonly SheetOp[], seq: number): Step {
    const rehearsal = new Rehearsal(this.#read, this.#extent);
    for (const op of ops) rehearsal.play(op);
    this.#stacks.redo.length = 0;
    return this.#push("undo", rehearsal, seq);
  }

  forget(step: Step): void {
    for (const stack of Object.values(this.#stacks)) {
      if (stack.includes(step)) stack.splice(stack.indexOf(step), 1);
    }
  }

  clear(): void {
    this.#stacks.undo.length = this.#stacks.redo.length = 0;
    this.#theirs.clear();
  }

  noteTheirs(keys: Iterable<string>, seq: number): void {
    if (!this.depth("undo") && !this.depth("redo")) this.#theirs.clear();
    else for (const key of keys) this.#theirs.set(key, seq);
  }

  take(direction: Direction, seq: number): Move | undefined {
    const step = this.#stacks[direction].pop();
    if (!step) return undefined;
    const rehearsal = new Rehearsal(this.#read, this.#extent);
    const { ops, partial } = new Reversal(step, rehearsal, {
      read: this.#read,
      extent: this.#extent,
      isTheirs: (key) => (this.#theirs.get(key) ?? 0) > step.seq,
    });
    const opposite = direction === "undo" ? "redo" : "undo";
    const back = ops.length ? this.#push(opposite, rehearsal, seq) : undefined;
    const cancel = () => {
      if (back) this.forget(back);
      this.#stacks[direction].push(step);
    };
    return { ops, partial, cancel };
  }

  #push(direction: Direction, { inverse, left }: Rehearsal, seq: number): Step {
    const step = { ops: inverse, left, seq };
    if (this.#stacks[direction].push(step) > DEPTH) this.#stacks[direction].shift();
    return step;
  }
}
