import type { Node } from "@tiptap/pm/model";
import type { Edit } from "./edit.js";
import type { Manuscript } from "./manuscript.js";
import { arrange } from "./order.js";
import { same } from "./parts.js";

export type Direction = "undo" | "redo";

/** A place in the article that stays true while other parts change. */
export interface Caret {
  key: string;
  /** Counted from just before the part. */
  offset: number;
}

interface Step {
  parts: Map<string, { before: Node | undefined; after: Node | undefined }>;
  moved: readonly string[];
  /** The order before the step, if the step changed it. */
  order: readonly string[] | undefined;
  caret: Caret | undefined;
}

const DEPTH = 200;
/** Typing in one part is one step, until it pauses for this many milliseconds. */
const PAUSE = 500;

/**
 * My own steps, by part. One is taken back only while all its parts are as it left them, so
 * undoing never reverts what someone else has done, which a history of positions cannot promise.
 */
export class History {
  readonly #manuscript: Manuscript;
  readonly #steps: Record<Direction, Step[]> = { undo: [], redo: [] };
  #typing: { step: Step; until: number } | undefined;

  constructor(manuscript: Manuscript) {
    this.#manuscript = manuscript;
  }

  /** Applies an edit and remembers it. Only edits that have a `time` can join into one step. */
  do(edit: Edit, caret?: Caret, time?: number): void {
    const step = this.#apply(edit, caret);
    const typing = time !== undefined && !edit.order && edit.parts.size === 1;
    const joined = typing && this.#join(step, time);
    if (!joined) this.#steps.undo = [...this.#steps.undo.slice(1 - DEPTH), step];
    this.#steps.redo = [];
    this.#typing = typing ? { step: joined || step, until: time + PAUSE } : undefined;
  }

  /** Returns the edit that `travel` would make. */
  peek(direction: Direction): Edit | undefined {
    const steps = this.#steps[direction];
    for (let step = steps.at(-1); step; step = steps.at(-1)) {
      if (this.#isIntact(step)) return this.#inverse(step);
      steps.pop();
    }
    return undefined;
  }

  /** Undoes or redoes a step, and returns where the caret was before it. */
  travel(direction: Direction, caret?: Caret): Caret | undefined {
    const edit = this.peek(direction);
    if (!edit) return undefined;
    this.#typing = undefined;
    this.#steps[direction === "undo" ? "redo" : "undo"].push(this.#apply(edit, caret));
    return this.#steps[direction].pop()?.caret;
  }

  /** Forgets my moves of parts that someone else has touched since, and may have moved again. */
  forgetMoves(touched: (key: string) => boolean): void {
    for (const direction of ["undo", "redo"] as const) {
      this.#steps[direction] = this.#steps[direction].filter(({ moved }) => !moved.some(touched));
    }
  }

  #apply(edit: Edit, caret: Caret | undefined): Step {
    const order = edit.order && this.#manuscript.order;
    const step: Step = { parts: new Map(), moved: edit.moved, order, caret };
    for (const [key, after] of edit.parts) {
      step.parts.set(key, { before: this.#manuscript.get(key), after });
    }
    this.#manuscript.edit(edit);
    return step;
  }

  #join(step: Step, time: number): Step | undefined {
    if (!this.#typing || time > this.#typing.until) return undefined;
    for (const [key, { before, after }] of step.parts) {
      const earlier = this.#typing.step.parts.get(key);
      if (!earlier || !same(earlier.after, before)) return undefined;
      earlier.after = after;
    }
    return this.#typing.step;
  }

  #isIntact({ parts, moved }: Step): boolean {
    return (
      moved.every((key) => this.#manuscript.get(key)) &&
      [...parts].every(([key, { after }]) => same(this.#manuscript.get(key), after))
    );
  }

  #inverse(step: Step): Edit {
    const parts = new Map([...step.parts].map(([key, { before }]) => [key, before]));
    if (!step.order) return { parts, moved: [] };
    const returning = [...step.parts].filter(([, { after }]) => !after).map(([key]) => key);
    const floating = new Set([...step.moved, ...returning]);
    const stays = (key: string) => !floating.has(key) && (!parts.has(key) || parts.get(key));
    const order = arrange(this.#manuscript.order.filter(stays), floating, step.order);
    return { parts, moved: step.moved, order };
  }
}
