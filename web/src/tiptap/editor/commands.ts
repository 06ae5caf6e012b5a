import { type Editor, getMarkRange } from "@tiptap/core";
import type { MarkType } from "@tiptap/pm/model";
import type { EditorState, Transaction } from "@tiptap/pm/state";
import { IMAGE_SIZES, isImageUrl, isLinkUrl } from "../model/allow-list.js";
import { keyOf } from "../model/parts.js";
import type { Desk } from "../sync/desk.js";
import { partAt } from "./positions.js";
import { deletePart, insertPart, movePart, setType, type TextType } from "./structure.js";

export type ImageSize = (typeof IMAGE_SIZES)[number];

export interface ImageOptions {
  src: string;
  alt: string;
  size: ImageSize;
}

/** Each acts on the selection, focuses the editor, and returns whether it could be done. */
export interface Commands {
  setType(type: TextType): boolean;
  insertImage(options: Partial<ImageOptions>): boolean;
  setImage(options: Partial<ImageOptions>): boolean;
  setLink(href: string | null): boolean;
  insertParagraph(side: "above" | "below"): boolean;
  move(direction: "up" | "down"): boolean;
  deletePart(): boolean;
}

export function commandsOf(editor: Editor, desk: Desk): Commands {
  const run = (change: (tr: Transaction) => boolean) => {
    const { tr } = editor.state;
    const applies = !desk.readOnly && change(tr);
    if (applies) editor.view.dispatch(tr.scrollIntoView());
    editor.view.focus();
    return applies && editor.state.doc.eq(tr.doc);
  };
  const mayChange = (tr: Transaction) => desk.permits([keyOf(partAt(tr.selection.$from).node)]);
  return {
    setType: (type) => run((tr) => setType(tr, type)),
    insertImage: (options) =>
      run((tr) => isImage(options) && insertPart(tr, "below", "image", options)),
    setImage: (options) => run((tr) => isImage(options) && setImage(tr, options)),
    setLink: (href) => run((tr) => (href === null || isLinkUrl(href)) && setLink(tr, href)),
    insertParagraph: (side) => run((tr) => insertPart(tr, side)),
    // Moving a locked part up would otherwise pass for moving its neighbour down.
    move: (direction) => run((tr) => mayChange(tr) && movePart(tr, direction)),
    deletePart: () => run((tr) => deletePart(tr)),
  };
}

/** The link that the selection starts in, or that the caret touches. */
export function linkAt({ selection, doc }: Pick<EditorState, "selection" | "doc">) {
  const type = doc.type.schema.marks.link as MarkType;
  const range = getMarkRange(selection.$from, type);
  if (!range || (!selection.empty && range.to === selection.from)) return undefined;
  const href: string = type.isInSet(doc.nodeAt(range.from)?.marks ?? [])?.attrs.href;
  return { ...range, href };
}

function isImage({ src, size }: Partial<ImageOptions>): boolean {
  return (!src || isImageUrl(src)) && (!size || IMAGE_SIZES.includes(size));
}

function setImage(tr: Transaction, options: Partial<ImageOptions>): boolean {
  const { node, from } = partAt(tr.selection.$from);
  if (node.type.name !== "image") return false;
  for (const name of ["src", "alt", "size"] as const) {
    if (options[name] !== undefined) tr.setNodeAttribute(from, name, options[name]);
  }
  return true;
}

function setLink(tr: Transaction, href: string | null): boolean {
  const { schema } = tr.doc.type;
  const { from, to } = (tr.selection.empty && linkAt(tr)) || tr.selection;
  if (href === null) tr.removeMark(from, to, schema.marks.link);
  else if (from === to) tr.insert(from, schema.text(href, [schema.mark("link", { href })]));
  else tr.addMark(from, to, schema.mark("link", { href }));
  return true;
}
