import { t } from "../i18n/language.js";
import { type Action, button } from "./controls.js";
import { showDialog } from "./dialog.js";
import { type Child, h, setChildren, setText } from "./dom.js";
import { form } from "./form.js";

/** A dialog that follows long work from its progress to its outcome. Closing it ends the work. */
export class TaskDialog {
  readonly #closing = new AbortController();
  readonly #stage = h("div", { className: "stage", tabIndex: -1 });
  readonly #label = h("p", { role: "status" });
  readonly #bar = h("progress");
  readonly signal = this.#closing.signal;
  readonly closed: Promise<unknown>;
  readonly close: () => void;

  constructor(heading: string) {
    const { close, closed } = showDialog(heading, this.#stage);
    this.close = close;
    this.closed = closed.then(() => this.#closing.abort());
  }

  /** Without a `share` that is done, the bar only shows that the work goes on. */
  showProgress(label: string, share?: number): void {
    if (!this.#bar.isConnected) {
      const progress = h("div", { className: "progress" }, this.#label, this.#bar);
      this.#show(progress, h("div", { className: "buttons" }, this.#cancelButton()));
    }
    setText(this.#label, label);
    this.#bar.ariaLabel = label;
    if (share === undefined) this.#bar.removeAttribute("value");
    else this.#bar.value = share;
  }

  /** The hub writes its notes in English. */
  showNotes(summary: string, notes: readonly string[], next: Action, other?: Action): void {
    const list = h("ul", { lang: "en", tabIndex: 0 }, ...notes.map((note) => h("li", {}, note)));
    this.#show(
      h("p", {}, summary),
      h("div", { className: "notes" }, h("h3", {}, t.import.notes), list),
      h("div", { className: "buttons" }, other && button(other), button(next, "primary")),
    );
  }

  offerRetry(content: Child[], retry: () => void, submitLabel = t.tryAgain): void {
    const otherButtons = [this.#cancelButton()];
    this.#show(form({ content, otherButtons, submitLabel, submit: retry }));
  }

  /** What had the focus goes, so screen readers begin again at the top. */
  #show(...content: Child[]): void {
    setChildren(this.#stage, ...content);
    this.#stage.focus();
  }

  #cancelButton(): HTMLElement {
    return button({ label: t.cancel, run: this.close });
  }
}
