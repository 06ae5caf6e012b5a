import type { Json, Part, PlainOp } from "./protocol.js";

/** The parts whose confirmed values I wrote, so that I get them back if the hub loses them. */
export class Authorship {
  readonly #parts = new Map<string, Part>();

  claim(part: Part): void {
    this.#parts.set(part.key, part);
  }

  disclaim(key: string): void {
    this.#parts.delete(key);
  }

  /**
   * Returns the writes of mine that a snapshot at `seq` lacks. Unless history has `forked`, a part
   * that may have changed after my write was someone's to change.
   */
  review(parts: ReadonlyMap<string, Part>, seq: number, forked: boolean): PlainOp[] {
    const lost: PlainOp[] = [];
    for (const { key, version, value } of this.#parts.values()) {
      const current = parts.get(key);
      if (current && JSON.stringify(current.value) === JSON.stringify(value)) {
        this.claim(current);
        continue;
      }
      this.disclaim(key);
      if (forked || (current?.version ?? seq) <= version) {
        lost.push({ op: "set", key, value: value as Json });
      }
    }
    return lost;
  }
}
