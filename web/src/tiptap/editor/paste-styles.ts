// Reads the inline formatting of pasted HTML.
import type { Mark, Schema } from "@tiptap/pm/model";
import { isLinkUrl } from "../model/allow-list.js";

/**
 * Runs before pasted HTML is parsed, because a strict CSP drops styles and reports each of them.
 * Renaming ProseMirror's own attribute keeps it from trusting the nodes that are named there.
 */
export function defuse(html: string): string {
  return html
    .replace(/<(style|script)\b[\s\S]*?<\/\1\s*>|<(base|link|meta)\b[^>]*>/gi, "")
    .replace(/<[a-z](?:"[^"<]*"|'[^'<]*'|[^<>"'])*>/gi, (tag) =>
      tag.replace(/\s(style|data-pm-slice)\s*=/gi, " pasted-$1="),
    );
}

export function styleOf(element: Element, property: string): string | undefined {
  const declarations = element.getAttribute("pasted-style")?.toLowerCase().split(";") ?? [];
  const found = declarations.find((declaration) => declaration.split(":")[0]?.trim() === property);
  return found?.slice(found.indexOf(":") + 1).trim();
}

/** A style overrides the tag: Google Docs wraps everything in a `b` of normal weight. */
const FORMATS = [
  { mark: "bold", tag: /^(b|strong|th)$/, property: "font-weight", style: /bold|[6-9]00/ },
  { mark: "italic", tag: /^(i|em)$/, property: "font-style", style: /italic|oblique/ },
  { mark: "underline", tag: /^u$/, property: "text-decoration", style: /underline/ },
  { mark: "strike", tag: /^(s|del|strike)$/, property: "text-decoration", style: /line-through/ },
  { mark: "code", tag: /^(code|kbd|pre|samp|tt)$/ },
];

/** Returns the marks of the text in `element`, given those around it. */
export function marksIn(
  element: Element,
  around: readonly Mark[],
  schema: Schema,
): readonly Mark[] {
  let marks = around;
  const href = element.localName === "a" && element.getAttribute("href")?.trim();
  if (isLinkUrl(href)) marks = schema.mark("link", { href }).addToSet(marks);
  for (const { mark: name, tag, property, style } of FORMATS) {
    const mark = schema.mark(name);
    const declared = property && styleOf(element, property);
    // A link's underline is not emphasis, and a decoration is not undone from within.
    if (declared && name === "underline" && element.closest("a")) continue;
    if (declared ? style.test(declared) : tag.test(element.localName)) marks = mark.addToSet(marks);
    else if (declared && property !== "text-decoration") marks = mark.removeFromSet(marks);
  }
  return marks;
}
