import type { Node } from "@tiptap/pm/model";
import {
  type EditorState,
  NodeSelection,
  Selection,
  TextSelection,
  type Transaction,
} from "@tiptap/pm/state";
import { differingParts, sameKeys } from "../model/edit.js";
import { keyOf } from "../model/parts.js";
import { caretAt, findPart, partAt, sizeOf } from "./positions.js";

/** Returns a transaction that makes the editor show `parts`, and leaves the caret at its words. */
export function showParts(state: EditorState, parts: readonly Node[]): Transaction {
  const { tr, doc } = state;
  const { start, removed, added } = differingParts(doc.children, parts);
  if (!removed.length && !added.length) return tr;
  let pos = sizeOf(doc.children.slice(0, start));
  if (sameKeys(removed, added)) {
    for (const [index, part] of added.entries()) {
      const old = removed[index] as Node;
      if (!old.eq(part)) tr.replaceWith(pos, pos + old.nodeSize, part);
      pos += part.nodeSize;
    }
  } else {
    tr.replaceWith(pos, pos + sizeOf(removed), added);
  }
  const selection = follow(state.selection, tr.doc);
  if (!selection.eq(tr.selection)) tr.setSelection(selection);
  return tr.setStoredMarks(state.storedMarks);
}

/** Finds a selection again by its parts' keys. Mapping would lose it in a replaced part. */
function follow(selection: Selection, doc: Node): Selection {
  const [anchor, head] = [selection.$anchor, selection.$head].map(($pos) => {
    const old = partAt($pos);
    const part = findPart(doc, keyOf(old.node));
    if (part) return part.from + shift(caretAt($pos).offset, old.node, part.node);
    // The part is gone, so the caret goes to the end of the nearest one above it.
    for (let index = old.index - 1; index >= 0; index--) {
      const above = findPart(doc, keyOf($pos.doc.child(index)));
      if (above) return above.to - 1;
    }
    return 0;
  }) as [number, number];
  if (
    selection instanceof NodeSelection &&
    doc.nodeAt(anchor)?.attrs.id === keyOf(selection.node)
  ) {
    return NodeSelection.create(doc, anchor);
  }
  if (selection.empty) return Selection.near(doc.resolve(head));
  return TextSelection.between(doc.resolve(anchor), doc.resolve(head));
}

/** Carries an offset from one version of a part into the next. */
function shift(offset: number, before: Node, after: Node): number {
  const start = before.content.findDiffStart(after.content);
  const end = before.content.findDiffEnd(after.content);
  if (start === null || !end || offset <= start + 1) return Math.min(offset, after.nodeSize);
  return Math.max(start + 1, offset > end.a ? offset + end.b - end.a : Math.min(offset, end.b + 1));
}
