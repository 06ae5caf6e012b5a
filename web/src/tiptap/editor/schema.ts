// The nodes and marks of an article. `paste.ts` reads HTML, so most have no parse rules.
import { type Attribute, Mark, Node } from "@tiptap/core";
import { isImageUrl, isLinkUrl } from "../model/allow-list.js";

const attribute = (fallback: unknown): Attribute => ({ default: fallback, rendered: false });
const id = attribute(null);

function textPart(name: string, tag: string): Node {
  return Node.create({
    name,
    group: "part",
    content: "inline*",
    defining: name !== "paragraph",
    addAttributes: () => ({ id }),
    renderHTML: ({ node }) => [tag, { "data-part": node.attrs.id, "data-type": name }, 0],
  });
}

const list = Node.create({
  name: "list",
  group: "part",
  content: "listItem+",
  addAttributes: () => ({ id, ordered: attribute(false) }),
  renderHTML: ({ node: { attrs } }) => [
    attrs.ordered ? "ol" : "ul",
    { "data-part": attrs.id, "data-type": "list" },
    0,
  ],
});

const listItem = Node.create({
  name: "listItem",
  content: "inline*",
  defining: true,
  addAttributes: () => ({ indent: attribute(0) }),
  renderHTML: ({ node }) => ["li", { "aria-level": node.attrs.indent + 1 }, 0],
});

const image = Node.create({
  name: "image",
  group: "part",
  content: "inline*",
  isolating: true,
  addAttributes: () => ({ id, src: attribute(""), alt: attribute(""), size: attribute("normal") }),
  renderHTML({ node }) {
    const { id, src, alt, size } = node.attrs;
    const frame = { class: "collabhub-picture", contenteditable: "false" };
    const picture = ["img", { src, alt, draggable: "false", referrerpolicy: "no-referrer" }];
    return [
      "figure",
      { "data-part": id, "data-type": "image", "data-size": size },
      isImageUrl(src) ? ["div", frame, picture] : ["div", frame],
      ["figcaption", 0],
    ];
  },
});

const hardBreak = Node.create({
  name: "hardBreak",
  group: "inline",
  inline: true,
  selectable: false,
  parseHTML: () => [{ tag: "br" }],
  renderHTML: () => ["br"],
  renderText: () => "\n",
});

function plainMark(name: string, tag: string, shortcut: string): Mark {
  return Mark.create({
    name,
    parseHTML: () => [{ tag }],
    renderHTML: () => [tag, 0],
    addKeyboardShortcuts: () => ({ [shortcut]: ({ editor }) => editor.commands.toggleMark(name) }),
  });
}

const link = Mark.create({
  name: "link",
  inclusive: false,
  addAttributes: () => ({ href: attribute(null) }),
  renderHTML({ mark }) {
    const href = isLinkUrl(mark.attrs.href) ? mark.attrs.href : null;
    return ["a", { href, target: "_blank", rel: "noopener noreferrer" }, 0];
  },
});

export const ARTICLE_SCHEMA = [
  Node.create({ name: "doc", topNode: true, content: "part+" }),
  // The first is what ProseMirror falls back on.
  textPart("paragraph", "p"),
  textPart("headline", "h1"),
  textPart("teaser", "p"),
  textPart("subheading", "h2"),
  textPart("quote", "blockquote"),
  list,
  listItem,
  image,
  Node.create({ name: "text", group: "inline" }),
  hardBreak,
  link,
  plainMark("bold", "strong", "Mod-b"),
  plainMark("italic", "em", "Mod-i"),
  plainMark("underline", "u", "Mod-u"),
  plainMark("strike", "s", "Mod-Shift-x"),
  plainMark("code", "code", "Mod-e"),
];
