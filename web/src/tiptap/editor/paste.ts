import {
  type Attrs,
  DOMParser,
  Fragment,
  type Mark,
  type Node,
  type Schema,
  Slice,
} from "@tiptap/pm/model";
import { DEEPEST_INDENT, IMAGE_SIZES, isImageUrl } from "../model/allow-list.js";
import { marksIn, styleOf } from "./paste-styles.js";

const UNSEEN = /^(head|noscript|script|style|template|title|xml)$/;
const BLOCK =
  /^(address|article|aside|blockquote|caption|dd|details|div|dl|dt|fieldset|figcaption|figure|footer|h[1-6]|header|hr|li|main|nav|ol|p|pre|section|summary|table|tr|ul)$/;
/** An image no wider than this is an emoji, an icon or a counter. */
const ICON_WIDTH = 32;

/** What the surrounding elements make of the text in them. */
interface Context {
  type: string;
  marks: readonly Mark[];
  list?: { root: Element; ordered: boolean; indent: number };
  keepsSpaces?: boolean;
  /** Blocks in a table's row or in a caption become lines of one part. */
  onePart?: boolean;
}

/** Flattens any HTML into allowed parts without keys, and keeps all of its text. */
export class PasteParser extends DOMParser {
  constructor(schema: Schema) {
    super(schema, []);
  }

  override parseSlice(
    dom: HTMLElement,
    options?: { preserveWhitespace?: boolean | "full" },
  ): Slice {
    const isOurs = dom.querySelector("[pasted-data-pm-slice]") !== null;
    const keepsSpaces = isOurs || Boolean(options?.preserveWhitespace);
    const parts = new Flattener(this.schema).run(dom, {
      type: "paragraph",
      marks: [],
      keepsSpaces,
    });
    return Slice.maxOpen(Fragment.from(parts), false);
  }
}

class Flattener {
  readonly #schema: Schema;
  readonly #parts: Node[] = [];
  #line: Node[] = [];
  /** What goes before the next word, if another comes on this line. */
  #gap: Node | undefined;
  #listRoot: Element | undefined;

  constructor(schema: Schema) {
    this.#schema = schema;
  }

  run(root: Element, context: Context): Node[] {
    this.#children(root, context);
    this.#endLine(context);
    return this.#parts;
  }

  #children(element: Element, context: Context): void {
    for (const child of element.childNodes) {
      if (child.nodeType === child.TEXT_NODE) this.#text(child.nodeValue ?? "", context);
      else if (child.nodeType === child.ELEMENT_NODE) this.#element(child as Element, context);
    }
  }

  #element(element: Element, around: Context): void {
    const tag = element.localName;
    // Word writes out the bullets and numbers of its lists.
    if (UNSEEN.test(tag) || styleOf(element, "mso-list") === "ignore") return;
    const context = this.#contextIn(element, around);
    if (tag === "br") {
      if (this.#gap?.type.name === "hardBreak") this.#line.push(this.#gap);
      this.#gap = this.#schema.node("hardBreak");
    } else if (tag === "img") {
      this.#image(element, context);
    } else if (tag === "figure" && !context.onePart && isCaptionedImage(element)) {
      this.#endLine(around);
      this.#children(element, { ...context, type: "image", onePart: true });
      this.#addImage(
        element.querySelector("img"),
        this.#takeLine(),
        element.getAttribute("data-size"),
      );
    } else if (BLOCK.test(tag)) {
      this.#endLine(around);
      this.#children(element, context);
      this.#endLine({ ...context, onePart: around.onePart });
    } else {
      if (/^t[dh]$/.test(tag) && element.previousElementSibling) {
        this.#line.push(this.#schema.text(this.#line.length ? " | " : "| "));
        this.#gap = undefined;
      }
      this.#children(element, context);
    }
  }

  #contextIn(element: Element, around: Context): Context {
    const tag = element.localName;
    const context = { ...around, marks: marksIn(element, around.marks, this.#schema) };
    const wordLevel = styleOf(element, "mso-list")?.match(/level(\d+)/)?.[1];
    const level = Number(wordLevel ?? (tag === "li" && element.getAttribute("aria-level")));
    if (tag === "pre" || styleOf(element, "white-space")?.startsWith("pre-"))
      context.keepsSpaces = true;
    if (tag === "tr") context.onePart = true;
    if (tag === "blockquote") context.type = "quote";
    if (/^h[1-6]$/.test(tag)) context.type = tag === "h1" ? "headline" : "subheading";
    if (element.getAttribute("data-type") === "teaser") context.type = "teaser";
    if (tag === "ul" || tag === "ol") {
      const outer = around.list ?? { root: element, ordered: tag === "ol", indent: -1 };
      context.list = { ...outer, indent: outer.indent + 1 };
    } else if (wordLevel && !context.list) {
      const ordered = /^\s*\w+[.)]\s/.test(element.textContent);
      const goesOn = level > 1 || this.#parts.at(-1)?.attrs.ordered === ordered;
      context.list = { root: (goesOn && this.#listRoot) || element, ordered, indent: 0 };
    }
    if (context.list && level >= 1)
      context.list = { ...context.list, indent: Math.floor(level) - 1 };
    return context;
  }

  #text(text: string, { marks, keepsSpaces }: Context): void {
    const [separator, gap] = keepsSpaces
      ? [/\r?\n/, this.#schema.node("hardBreak")]
      : [/[ \t\r\n\f]+/, this.#schema.text(" ", marks)];
    for (const [index, words] of text.split(separator).entries()) {
      if (index > 0) this.#gap ??= gap;
      if (!words) continue;
      const startsCell = this.#line.at(-1)?.text?.endsWith("| ");
      if (this.#gap && this.#line.length && !startsCell) this.#line.push(this.#gap);
      this.#gap = undefined;
      this.#line.push(this.#schema.text(words, marks));
    }
  }

  #image(element: Element, context: Context): void {
    if (context.type === "image") return;
    if (Number.parseInt(element.getAttribute("width") ?? "", 10) <= ICON_WIDTH) {
      this.#text(element.getAttribute("alt") ?? "", context);
      return;
    }
    this.#endLine({ ...context, onePart: false });
    this.#addImage(element, []);
  }

  /** An image that is not on the web leaves an empty frame, to show where it was. */
  #addImage(image: Element | null, caption: Node[], size?: string | null): void {
    const src = image?.getAttribute("src");
    const attrs = {
      src: isImageUrl(src) ? src : "",
      alt: image?.getAttribute("alt") ?? "",
      size: IMAGE_SIZES.find((known) => known === size),
    };
    this.#addPart("image", attrs, caption);
  }

  #endLine({ type, list, onePart }: Context): void {
    if (onePart) {
      this.#gap = this.#schema.node("hardBreak");
      return;
    }
    const line = this.#takeLine();
    if (!line.some(({ text }) => text?.trim())) return;
    if (!list) {
      this.#addPart(type, null, line);
      return;
    }
    const item = this.#schema.node(
      "listItem",
      { indent: Math.min(list.indent, DEEPEST_INDENT) },
      line,
    );
    const begun = list.root === this.#listRoot ? this.#parts.pop() : undefined;
    this.#addPart("list", begun?.attrs ?? { ordered: list.ordered }, [
      ...(begun?.children ?? []),
      item,
    ]);
    this.#listRoot = list.root;
  }

  #takeLine(): Node[] {
    const line = this.#line;
    this.#line = [];
    this.#gap = undefined;
    return line;
  }

  #addPart(type: string, attrs: Attrs | null, content: Node[]): void {
    this.#parts.push(this.#schema.node(type, attrs, content));
    this.#listRoot = undefined;
  }
}

function isCaptionedImage(figure: Element): boolean {
  return (
    figure.querySelectorAll("img").length === 1 || figure.getAttribute("data-type") === "image"
  );
}
