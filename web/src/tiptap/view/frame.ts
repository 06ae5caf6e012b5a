import type { Editor } from "@tiptap/core";
import { Selection } from "@tiptap/pm/state";
import { partAt } from "../editor/positions.js";
import { insertPart } from "../editor/structure.js";
import { keyOf } from "../model/parts.js";
import { button, element, setText } from "./dom.js";
import { describeLock } from "./lock-look.js";
import type { Stage } from "./stage.js";

/** The stylesheet shows these in empty parts. */
const PLACEHOLDERS = [
  "headline",
  "teaser",
  "subheading",
  "paragraph",
  "quote",
  "caption",
  "noImage",
] as const;

/** What surrounds the text: its name, its placeholders, and a way to add to its end. */
export class Frame {
  readonly dom = element("div", { class: "collabhub-article" });
  readonly #stage: Stage;
  readonly #editor: Editor;
  readonly #append = button(() => this.#appendParagraph(), { class: "collabhub-append" });
  readonly #announcement = element("div", { class: "collabhub-unseen", "aria-live": "polite" });
  #drawn: { labels: object; editable: boolean } | undefined;

  constructor(stage: Stage, editor: Editor, details: HTMLElement) {
    this.#stage = stage;
    this.#editor = editor;
    editor.mount(this.dom);
    this.dom.append(this.#append, details, this.#announcement);
  }

  update(): void {
    const { desk, labels } = this.#stage;
    const editor = this.#editor;
    // A screen reader does not see the padlock of the part that the caret has entered.
    const status = desk.doc.lockOf(keyOf(partAt(editor.state.selection.$from).node));
    setText(this.#announcement, status.state === "mine" ? "" : describeLock(status, this.#stage));

    const editable = !desk.readOnly;
    if (this.#drawn?.labels === labels && this.#drawn.editable === editable) return;
    this.#drawn = { labels, editable };
    for (const name of PLACEHOLDERS)
      this.dom.style.setProperty(`--collabhub-label-${name}`, JSON.stringify(labels[name]));
    this.#append.textContent = labels.addParagraph;
    this.#append.hidden = !editable;
    const attributes = {
      "aria-label": labels.article,
      "aria-multiline": "true",
      "aria-readonly": String(!editable),
    };
    editor.setOptions({ editable, editorProps: { ...editor.options.editorProps, attributes } });
  }

  #appendParagraph(): void {
    const { view } = this.#editor;
    const { tr, doc } = view.state;
    const last = doc.child(doc.childCount - 1);
    const isReady =
      last.type.name === "paragraph" &&
      !last.content.size &&
      !this.#stage.desk.locks.foreign(keyOf(last));
    tr.setSelection(Selection.atEnd(doc));
    if (!isReady) insertPart(tr, "below");
    view.dispatch(tr.scrollIntoView());
    view.focus();
  }
}
