// Between ProseMirror's positions and the parts' keys.
import type { Node, ResolvedPos } from "@tiptap/pm/model";
import type { Selection } from "@tiptap/pm/state";
import type { Caret } from "../model/history.js";
import { keyOf } from "../model/parts.js";

export interface Located {
  node: Node;
  index: number;
  from: number;
  to: number;
}

export function sizeOf(nodes: readonly Node[]): number {
  return nodes.reduce((size, node) => size + node.nodeSize, 0);
}

/** The part that holds a position, or else the one that follows it, or else the last. */
export function partAt($pos: ResolvedPos): Located {
  const { doc } = $pos;
  const index = Math.min($pos.index(0), doc.childCount - 1);
  const node = doc.child(index);
  const from = $pos.posAtIndex(index, 0);
  return { node, index, from, to: from + node.nodeSize };
}

export function findPart(doc: Node, key: string): Located | undefined {
  let from = 0;
  for (const [index, node] of doc.children.entries()) {
    if (keyOf(node) === key) return { node, index, from, to: from + node.nodeSize };
    from += node.nodeSize;
  }
  return undefined;
}

export function selectedParts({ $from, $to }: Selection): readonly Node[] {
  return $from.doc.children.slice(partAt($from).index, $to.indexAfter(0));
}

export function caretAt($pos: ResolvedPos): Caret {
  const { node, from } = partAt($pos);
  return { key: keyOf(node), offset: $pos.pos - from };
}

export function resolveCaret(doc: Node, { key, offset }: Caret): ResolvedPos | undefined {
  const part = findPart(doc, key);
  return part && doc.resolve(Math.min(part.from + offset, part.to - 1));
}
