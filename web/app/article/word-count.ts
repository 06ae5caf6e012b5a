import type { Article } from "../../src/tiptap/index.js";
import { locale } from "../i18n/language.js";
import { showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { strings } from "./i18n/strings.js";

/** Counts what is on the screen, drafts included. */
export function showWordCount({ editor }: Article): void {
  const { menu: text } = strings();
  const { doc } = editor.state;
  const content = doc.textBetween(0, doc.content.size, "\n", "\n");
  // Chinese has no spaces to split at, and one character can be several code points.
  const words = segments(content, "word").filter(({ isWordLike }) => isWordLike);
  const characters = segments(content.replaceAll("\n", ""), "grapheme");
  const counts = new Map([
    [text.words, words.length],
    [text.characters, characters.length],
    [text.charactersWithoutSpaces, characters.filter(({ segment }) => segment.trim()).length],
  ]);
  const rows = [...counts].map(([name, count]) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, count.toLocaleString(locale()))),
  );
  showDialog(text.wordCount, h("dl", { className: "counts" }, ...rows));
}

function segments(text: string, granularity: "word" | "grapheme"): Intl.SegmentData[] {
  return [...new Intl.Segmenter(locale(), { granularity }).segment(text)];
}
