// Steps that change which parts there are, and of what type. Each returns whether it applied.
import type { Attrs, Node, NodeType } from "@tiptap/pm/model";
import { NodeSelection, Selection, TextSelection, type Transaction } from "@tiptap/pm/state";
import type { TEXT_TYPES } from "../model/allow-list.js";
import { keyOf } from "../model/parts.js";
import { partAt, selectedParts, sizeOf } from "./positions.js";

export type TextType = (typeof TEXT_TYPES)[number] | "bulletList" | "orderedList";
export type PartType = TextType | "image";

export function typeOf({ type, attrs }: Node): PartType {
  if (type.name !== "list") return type.name as PartType;
  return attrs.ordered ? "orderedList" : "bulletList";
}

export function nodeType(tr: Transaction, name: string): NodeType {
  return tr.doc.type.schema.nodes[name] as NodeType;
}

/** Adds an empty part next to the current one, which it does not touch, and goes there. */
export function insertPart(
  tr: Transaction,
  side: "above" | "below",
  name = "paragraph",
  attrs?: Attrs,
): boolean {
  const { from, to } = partAt(tr.selection.$from);
  const pos = side === "above" ? from : to;
  tr.insert(pos, nodeType(tr, name).create(attrs));
  tr.setSelection(TextSelection.create(tr.doc, pos + 1));
  return true;
}

export function deletePart(tr: Transaction, caretGoes: -1 | 1 = -1): boolean {
  const { from, to } = partAt(tr.selection.$from);
  tr.delete(from, to);
  tr.setSelection(Selection.near(tr.doc.resolve(from), caretGoes));
  return true;
}

export function movePart(tr: Transaction, direction: "up" | "down"): boolean {
  const { selection } = tr;
  const { node, index, from, to } = partAt(selection.$from);
  const neighbour = tr.doc.maybeChild(index + (direction === "up" ? -1 : 1));
  if (!neighbour) return false;
  const distance = direction === "up" ? -neighbour.nodeSize : neighbour.nodeSize;
  tr.delete(from, to).insert(from + distance, node);
  const moved = (pos: number) => tr.doc.resolve(Math.min(pos, to - 1) + distance);
  tr.setSelection(
    selection instanceof NodeSelection
      ? NodeSelection.create(tr.doc, from + distance)
      : TextSelection.between(moved(selection.from), moved(selection.to)),
  );
  return true;
}

/** A line of text: a list's item, or the whole of any other part. */
interface Line {
  node: Node;
  part: Node;
  selected: boolean;
}

/** Gives the selected lines another type. Items leave their list, and lines become one list. */
export function setType(tr: Transaction, type: TextType): boolean {
  const { selection } = tr;
  const parts = selectedParts(selection);
  const { from } = partAt(selection.$from);
  const before = linesOf(parts, from);
  const toList = type.endsWith("List");
  const lines = before.map(({ node, part, start }) => {
    const touched = start <= selection.to && start + node.content.size >= selection.from;
    return { node, part, selected: part.type.name !== "image" && (touched || toList) };
  });
  if (!lines.some(({ selected }) => selected)) return false;

  const replacement = toList
    ? joinLines(tr, lines, type === "orderedList")
    : liftLines(tr, lines, type);
  tr.replaceWith(from, from + sizeOf(parts), replacement);
  // The lines are the same ones, so the selection keeps its line and its offset.
  const after = linesOf(replacement, from);
  const follow = (pos: number) => {
    const index = Math.max(before.filter(({ start }) => start <= pos).length - 1, 0);
    const moved = pos + (after[index]?.start ?? 0) - (before[index]?.start ?? 0);
    return tr.doc.resolve(Math.max(0, Math.min(moved, tr.doc.content.size)));
  };
  tr.setSelection(TextSelection.between(follow(selection.anchor), follow(selection.head)));
  return true;
}

function linesOf(parts: readonly Node[], from: number) {
  const lines: { node: Node; part: Node; start: number }[] = [];
  let pos = from;
  for (const part of parts) {
    if (part.isTextblock) lines.push({ node: part, part, start: pos + 1 });
    else part.forEach((node, offset) => void lines.push({ node, part, start: pos + offset + 2 }));
    pos += part.nodeSize;
  }
  return lines;
}

function liftLines(tr: Transaction, lines: readonly Line[], type: string): Node[] {
  const belongTogether = (a: Line, b: Line) => !a.selected && !b.selected && a.part === b.part;
  return runsOf(lines, belongTogether).map((run) => {
    const [{ node, part, selected }] = run;
    if (selected) return nodeType(tr, type).create({ id: keyOf(part) }, node.content);
    return part.isTextblock
      ? part
      : part.type.create(
          part.attrs,
          run.map((line) => line.node),
        );
  });
}

function joinLines(tr: Transaction, lines: readonly Line[], ordered: boolean): Node[] {
  return runsOf(lines, (a, b) => a.selected && b.selected).map((run) => {
    const [{ part, selected }] = run;
    if (!selected) return part;
    const items = run.map(({ node }) => nodeType(tr, "listItem").create(node.attrs, node.content));
    return nodeType(tr, "list").create({ id: keyOf(part), ordered }, items);
  });
}

function runsOf(lines: readonly Line[], belongTogether: (a: Line, b: Line) => boolean) {
  const runs: [Line, ...Line[]][] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run && belongTogether(run[0], line)) run.push(line);
    else runs.push([line]);
  }
  return runs;
}
