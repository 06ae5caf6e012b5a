import type { Node } from "@tiptap/pm/model";
import type { Labels } from "../labels.js";
import { difference } from "../model/difference.js";
import type { Copy } from "../model/manuscript.js";
import { same, textOf } from "../model/parts.js";
import { button, element } from "./dom.js";
import { drawPart, type Stage } from "./stage.js";

const VIEWS = ["myCopy", "currentVersion", "difference"] as const;

const EXPLANATIONS = {
  changed: "conflictChanged",
  deleted: "conflictDeleted",
  locked: "conflictLocked",
  recovered: "conflictRecovered",
  "rolled-back": "conflictRolledBack",
} as const;

/** A local copy beside its part: it can be read, compared and copied from, but not edited. */
export class ConflictBox {
  readonly dom: HTMLElement;
  readonly #stage: Stage;
  readonly #copy: Copy;
  readonly #heading = element("p", { class: "collabhub-conflict-heading" });
  readonly #panel = element("div", { class: "collabhub-version", role: "group", tabindex: "0" });
  readonly #switches = VIEWS.map((view) => ({ view, control: button(() => this.#switchTo(view)) }));
  readonly #accept = button(() => this.#resolve("current"));
  readonly #useMine = button(() => this.#resolve("mine"));
  #view: (typeof VIEWS)[number] = "myCopy";
  #current: Node | undefined;
  #labels: Labels | undefined;

  constructor(stage: Stage, copy: Copy) {
    this.#stage = stage;
    this.#copy = copy;
    this.dom = element(
      "div",
      { class: "collabhub-conflict", role: "group", tabindex: "-1", "data-conflict": copy.key },
      this.#heading,
      element(
        "div",
        { class: "collabhub-switch" },
        ...this.#switches.map(({ control }) => control),
      ),
      this.#panel,
      element("div", { class: "collabhub-actions" }, this.#accept, this.#useMine),
    );
  }

  update(): void {
    const { desk, labels } = this.#stage;
    const { key, reason } = this.#copy;
    const current = desk.manuscript.get(key);
    this.#useMine.disabled = Boolean(desk.readOnly || desk.locks.foreign(key));
    const translated = labels !== this.#labels;
    const changed = !same(current, this.#current);
    this.#labels = labels;
    this.#current = current;
    if (translated) {
      this.dom.ariaLabel = labels.conflict;
      this.#heading.replaceChildren(
        element("strong", {}, labels.conflict),
        " ",
        labels[EXPLANATIONS[reason]],
      );
      for (const { view, control } of this.#switches) control.textContent = labels[view];
      this.#accept.textContent = labels.accept;
      this.#useMine.textContent = labels.useMine;
    }
    // Redrawing my copy for no reason would drop the selection that I am making in it.
    if (translated || (changed && this.#view !== "myCopy")) this.#switchTo(this.#view);
  }

  #switchTo(chosen: (typeof VIEWS)[number]): void {
    const { labels } = this.#stage;
    this.#view = chosen;
    for (const { view, control } of this.#switches) control.ariaPressed = String(view === chosen);
    this.#panel.ariaLabel = labels[chosen];
    const part = chosen === "myCopy" ? this.#copy.node : this.#current;
    if (chosen === "difference") this.#panel.replaceChildren(...this.#drawDifference());
    else this.#panel.replaceChildren(part ? drawPart(part) : note(labels.partDeleted));
  }

  #drawDifference(): HTMLElement[] {
    const { labels } = this.#stage;
    const pieces = difference(textOf(this.#current), textOf(this.#copy.node));
    if (pieces.every(({ side }) => side === "both")) return [note(labels.sameText)];
    const marked = (side: "mine" | "current", text: string) =>
      element(side === "mine" ? "ins" : "del", {}, text);
    return [
      element(
        "p",
        {},
        ...pieces.map(({ side, text }) => (side === "both" ? text : marked(side, text))),
      ),
      note(marked("mine", labels.onlyMine), " ", marked("current", labels.onlyCurrent)),
    ];
  }

  #resolve(winner: "current" | "mine"): void {
    this.#stage.desk.resolve(this.#copy, winner);
    this.#stage.focusText(this.#copy.key);
  }
}

function note(...children: (HTMLElement | string)[]): HTMLElement {
  return element("p", { class: "collabhub-note" }, ...children);
}
