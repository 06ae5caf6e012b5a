// What Enter, Backspace, Delete and Tab do. Each returns whether it has dealt with the key.
import { NodeSelection, TextSelection, type Transaction } from "@tiptap/pm/state";
import { DEEPEST_INDENT } from "../model/allow-list.js";
import { partAt } from "./positions.js";
import { deletePart, insertPart, nodeType, setType } from "./structure.js";

export function enter(tr: Transaction, isLocked: boolean): boolean {
  const { node: part, from } = partAt(tr.selection.$from);
  if (tr.selection instanceof NodeSelection) return insertPart(tr, "below");
  if (!isLocked) tr.deleteSelection();
  const { $from } = tr.selection;
  const { parent, parentOffset, pos } = $from;
  const isEmpty = parent.content.size === 0;
  const atStartOfPart = pos - from === $from.depth && !isEmpty;

  if (isLocked || part.type.name === "image")
    return insertPart(tr, atStartOfPart ? "above" : "below");
  if (parent.type.name === "listItem") {
    if (isEmpty) return leaveList(tr);
    tr.split(pos);
  } else if (atStartOfPart) {
    // The words stay in their part, and so under their lock.
    tr.insert(from, nodeType(tr, "paragraph").create());
  } else if (isEmpty && parent.type.name === "quote") {
    setType(tr, "paragraph");
  } else {
    const goesOn = parent.type.name === "quote" && parentOffset < parent.content.size;
    tr.split(pos, 1, [{ type: goesOn ? parent.type : nodeType(tr, "paragraph") }]);
  }
  return true;
}

export function lineBreak(tr: Transaction): boolean {
  if (tr.selection instanceof NodeSelection) return insertPart(tr, "below");
  tr.replaceSelectionWith(nodeType(tr, "hardBreak").create());
  return true;
}

export function backspace(tr: Transaction): boolean {
  const { $from, empty } = tr.selection;
  if (!empty) return tr.deleteSelection().docChanged;
  if ($from.parentOffset > 0) return false;
  const { node, index, from } = partAt($from);
  const type = node.type.name;
  if (type === "list") return leaveList(tr);
  if (type === "image") return select(tr, from);
  if (type === "quote" || type === "subheading") return setType(tr, "paragraph");
  if (!node.content.size && tr.doc.childCount > 1) return deletePart(tr);
  return index === 0 || join(tr, from);
}

export function deleteForward(tr: Transaction): boolean {
  const { $from, empty } = tr.selection;
  if (!empty) return tr.deleteSelection().docChanged;
  if ($from.parentOffset < $from.parent.content.size) return false;
  const { node, to } = partAt($from);
  if (node.type.name === "image" || $from.pos + $from.depth === tr.doc.content.size) return true;
  if (!node.content.size) return deletePart(tr, 1);
  return join(tr, $from.pos + $from.depth < to ? $from.after() : to);
}

/** Changes the depth of the selected items. Where none can change, Tab leaves the editor. */
export function indent(tr: Transaction, by: 1 | -1): boolean {
  tr.doc.nodesBetween(tr.selection.from, tr.selection.to, (node, pos, _list, index) => {
    if (node.type.name !== "listItem") return;
    const above = index > 0 ? tr.doc.resolve(pos).nodeBefore?.attrs.indent : -1;
    const depth = node.attrs.indent + by;
    const fits = by < 0 ? depth >= 0 : depth <= Math.min(above + 1, DEEPEST_INDENT);
    if (fits) tr.setNodeAttribute(pos, "indent", depth);
  });
  return tr.docChanged;
}

function leaveList(tr: Transaction): boolean {
  return indent(tr, -1) || setType(tr, "paragraph");
}

function select(tr: Transaction, pos: number): boolean {
  tr.setSelection(NodeSelection.create(tr.doc, pos));
  return true;
}

/** Appends the line below `seam` to the line above it. An image is selected instead. */
function join(tr: Transaction, seam: number): boolean {
  const $seam = tr.doc.resolve(seam);
  const { nodeBefore: above, nodeAfter: below } = $seam;
  if (!above || !below) return true;
  if (above.type.name === "image") return select(tr, seam - above.nodeSize);
  if (below.type.name === "image") return select(tr, seam);
  if (above.type.name === "paragraph" && !above.content.size) {
    tr.delete(seam - above.nodeSize, seam);
    return true;
  }
  const line = below.isTextblock ? below : below.child(0);
  if (below.isTextblock || below.childCount === 1) tr.delete(seam, seam + below.nodeSize);
  else tr.delete(seam + 1, seam + 1 + line.nodeSize);
  const end = seam - (above.isTextblock ? 1 : 2);
  tr.insert(end, line.content).setSelection(TextSelection.create(tr.doc, end));
  return true;
}
