import type { Node } from "@tiptap/pm/model";
import { movedKeys } from "./order.js";
import { keyOf, same } from "./parts.js";

/** One step of mine, told by part. A split, a merge and a paste each touch several. */
export interface Edit {
  /** The parts that are new or changed, and `undefined` for those that are deleted. */
  parts: ReadonlyMap<string, Node | undefined>;
  moved: readonly string[];
  /** The whole new order, if it is another. */
  order?: readonly string[];
}

export function touchedKeys({ parts, moved }: Edit): string[] {
  return [...new Set([...parts.keys(), ...moved])];
}

/** Leaves out the parts at the start and at the end that the two lists share. */
export function differingParts(before: readonly Node[], after: readonly Node[]) {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && same(before[start], after[start])) start++;
  let tail = 0;
  while (start + tail < shorter && same(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  return {
    start,
    removed: before.slice(start, before.length - tail),
    added: after.slice(start, after.length - tail),
  };
}

export function sameKeys(a: readonly Node[], b: readonly Node[]): boolean {
  return a.length === b.length && a.every((part, index) => keyOf(part) === b[index]?.attrs.id);
}

/** Of two parts that changed places, the one with the lesser `weight` counts as moved. */
export function editBetween(
  before: readonly Node[],
  after: readonly Node[],
  weight: (key: string) => number = () => 1,
): Edit {
  const { removed, added } = differingParts(before, after);
  const old = new Map(removed.map((part) => [keyOf(part), part]));
  const parts = new Map<string, Node | undefined>();
  for (const part of added) {
    if (!same(old.get(keyOf(part)), part)) parts.set(keyOf(part), part);
    old.delete(keyOf(part));
  }
  for (const key of old.keys()) parts.set(key, undefined);
  if (sameKeys(removed, added)) return { parts, moved: [] };
  const moved = movedKeys(removed.map(keyOf), added.map(keyOf), weight);
  return { parts, moved, order: after.map(keyOf) };
}
