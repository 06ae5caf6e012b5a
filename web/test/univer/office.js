import { Axis, LIMITS } from "../../lib/univer/model/axis.js";
import { History } from "../../lib/univer/model/history.js";
import { Layout } from "../../lib/univer/model/layout.js";
import { Rehearsal } from "../../lib/univer/model/rehearsal.js";

/** The scenarios keep within this many rows and columns. */
export const extent = () => 12;

/** Returns an axis with new ids after one, as the hub would. */
export function inserted(axis, after, count) {
  const fresh = [axis.next, count];
  if (after === null) return new Axis([fresh, ...axis.runs]);
  const runs = axis.runs.flatMap(([first, signed]) => {
    const [head, sign] = [after - first + 1, Math.sign(signed)];
    if (head < 1 || head > sign * signed) return [[first, signed]];
    return [[first, sign * head], fresh, [after + 1, signed - sign * head]];
  });
  return new Axis(runs.filter(([, size]) => size));
}

/** A workbook that takes every write at once. Only "I" have a history. */
export class Office {
  parts = new Map([
    ["sheets", ["s1"]],
    ["s1:sheet", { name: "Sheet1" }],
  ]);
  read = (key) => this.parts.get(key);
  history = new History(this.read, extent);
  #seq = 0;

  get layout() {
    return new Layout(this.read);
  }

  mine(...ops) {
    this.history.record(ops, this.#seq);
    this.#apply(ops);
  }

  theirs(...ops) {
    this.history.noteTheirs(this.#apply(ops), this.#seq);
  }

  insertRow(after) {
    const rows = new Axis(this.read("s1:rows") ?? [[0, LIMITS.rows]]);
    this.parts.set("s1:rows", inserted(rows, after, 1).runs);
  }

  /** Returns whether something was left out. */
  travel(direction) {
    const { ops, partial } = this.history.take(direction, this.#seq);
    this.#apply(ops);
    return partial;
  }

  #apply(ops) {
    const rehearsal = new Rehearsal(this.read, extent);
    for (const op of ops) rehearsal.play(op);
    for (const [key, value] of rehearsal.left) {
      if (value === undefined) this.parts.delete(key);
      else this.parts.set(key, value);
    }
    this.#seq++;
    return [...rehearsal.left.keys()];
  }
}
