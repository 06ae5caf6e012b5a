// A part is a top-level ProseMirror node, with its key in the attribute `id`.
import type { Node, Schema } from "@tiptap/pm/model";
import { isAllowed, isImageUrl, isLinkUrl, type Value } from "./allow-list.js";

export function keyOf(part: Node): string {
  return part.attrs.id;
}

/** Compares by meaning. `undefined` is a part that does not exist. */
export function same(a: Node | undefined, b: Node | undefined): boolean {
  return a && b ? a.eq(b) : a === b;
}

export function textOf(part: Node | undefined): string {
  return part?.textBetween(0, part.content.size, "\n", "\n") ?? "";
}

/** Returns nothing for a value that the allow-list refuses. */
export function readPart(schema: Schema, key: string, value: unknown): Node | undefined {
  if (!isAllowed(value)) return undefined;
  const read = ({ type, text, attrs, marks = [], content = [] }: Value): Node => {
    const markSet = marks.map((mark) => schema.mark(mark.type, mark.attrs));
    if (text) return schema.text(text, markSet);
    return schema.node(type, attrs, content.map(read), markSet);
  };
  return read({ ...value, attrs: { ...value.attrs, id: key } });
}

const values = new WeakMap<Node, Value>();

/** What the hub stores. An address that it would refuse is left out, so that the words get in. */
export function toValue(node: Node): Value {
  const known = values.get(node);
  if (known) return known;
  const value: Value = { type: node.type.name };
  const { id: _id, ...attrs }: NonNullable<Value["attrs"]> = node.attrs;
  if ("src" in attrs && !isImageUrl(attrs.src)) attrs.src = "";
  const marks = node.marks.filter(
    ({ type, attrs }) => type.name !== "link" || isLinkUrl(attrs.href),
  );
  if (node.text) value.text = node.text;
  if (Object.keys(attrs).length) value.attrs = attrs;
  if (marks.length) value.marks = marks.map((mark) => mark.toJSON());
  if (node.childCount) value.content = node.children.map(toValue);
  values.set(node, value);
  return value;
}
