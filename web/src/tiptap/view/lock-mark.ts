import type { Node } from "@tiptap/pm/model";
import type { LiveDraft } from "../sync/live-drafts.js";
import { button, element, setText } from "./dom.js";
import { describeLock, lockIcon } from "./lock-look.js";
import { drawPart, type Stage } from "./stage.js";

/**
 * The pen or padlock of one part. It stands before the part, which the stylesheet marks from here.
 * Someone else's new part is not in my editor's content, so it is drawn within.
 */
export class LockMark {
  readonly dom: HTMLElement;
  readonly symbol: HTMLButtonElement;
  readonly #stage: Stage;
  readonly #key: string;
  readonly #tag = element("span", { class: "collabhub-tag", "aria-hidden": "true" });
  readonly #preview = element("div", { class: "collabhub-preview" });
  #previewed: Node | undefined;

  constructor(stage: Stage, key: string, onClick: () => void) {
    this.#stage = stage;
    this.#key = key;
    this.symbol = button(onClick, {
      class: "collabhub-symbol",
      "aria-haspopup": "dialog",
      "aria-expanded": "false",
    });
    this.dom = element(
      "div",
      { class: "collabhub-mark", "data-lock": key },
      this.symbol,
      this.#tag,
      this.#preview,
    );
  }

  update(live: LiveDraft | undefined): void {
    const { desk, labels } = this.#stage;
    const status = desk.doc.lockOf(this.#key);
    const { state, lock } = status;
    if (state === "none") return;
    if (this.dom.dataset.state !== state) {
      this.dom.dataset.state = state;
      this.symbol.replaceChildren(lockIcon(state));
    }
    const deleting = live !== undefined && !live.node;
    const description =
      deleting && lock ? labels.deletedDraft(desk.nameOf(lock)) : describeLock(status, this.#stage);
    if (this.symbol.ariaLabel !== description)
      this.symbol.ariaLabel = this.symbol.title = description;
    const askers = desk.doc.asks
      .filter(({ key }) => key === this.#key)
      .map((ask) => desk.nameOf(ask));
    const waiting = askers.length ? `${labels.waiting}: ${askers.join(", ")}` : "";
    setText(this.#tag, state === "mine" ? waiting : description);
    this.dom.toggleAttribute("data-deleting", deleting);

    const preview = desk.manuscript.get(this.#key) ? undefined : live?.node;
    if (preview === this.#previewed) return;
    this.#previewed = preview;
    this.dom.toggleAttribute("data-new", preview !== undefined);
    this.#preview.replaceChildren(...(preview ? [drawPart(preview)] : []));
  }
}
