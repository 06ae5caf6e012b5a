import type { Hub } from "../hub.js";
import { kindName } from "../i18n/names.js";
import { button } from "../ui/controls.js";
import { type Child, h } from "../ui/dom.js";
import { type LiveDocument, type LivePage, liveDocuments } from "./calls.js";
import { showDocument } from "./document-dialog.js";
import { strings } from "./i18n/strings.js";
import { Panel } from "./panel.js";
import { count, named, table } from "./table.js";

/** A place in the list: the id after which each page so far begins. */
interface Place {
  prefix: string;
  trail: string[];
}

/** The live documents of all replicas, a page at a time. */
export class LiveDocuments {
  readonly #input = h("input", {
    type: "search",
    oninput: () => this.#input.value || this.#find(),
  });
  readonly #submit = h("button", { className: "button plain" });
  readonly #hub: Hub;
  readonly #panel: Panel<LivePage & Place>;
  readonly element: HTMLElement;
  #place: Place = { prefix: "", trail: [] };

  constructor(hub: Hub, closed: AbortSignal) {
    this.#hub = hub;
    const load = async () => {
      const place = this.#place;
      return { ...place, ...(await liveDocuments(hub, place.prefix, place.trail.at(-1))) };
    };
    this.#panel = new Panel(load, (page) => this.#render(page), closed);
    // Each search has the hub look through its whole store, so it waits for Enter.
    const onsubmit = (event: SubmitEvent) => {
      event.preventDefault();
      this.#find();
    };
    const search = h("form", { role: "search", onsubmit }, this.#input, this.#submit);
    this.element = h("div", {}, search, this.#panel.element);
  }

  draw(): void {
    const { search, find } = strings().documents;
    this.#input.placeholder = this.#input.ariaLabel = search;
    this.#submit.textContent = find;
    this.#panel.draw();
  }

  #find(): void {
    this.#go({ prefix: this.#input.value, trail: [] });
  }

  #go(place: Place): void {
    this.#place = place;
    this.#panel.refresh();
  }

  #render({ docs, next, prefix, trail }: LivePage & Place): Child[] {
    const { documents, members, locks, columns } = strings();
    const none = prefix || trail.length > 0 ? documents.noMatch : documents.none;
    const turn = (id: "previous" | "next", to: string[] | false) => {
      const control = button({
        label: documents[id],
        run: () => to && this.#go({ prefix, trail: to }),
      });
      control.disabled = !to;
      control.dataset.id = `*${id}`; // no document's id has a star
      return control;
    };
    const back = trail.length > 0 && trail.slice(0, -1);
    const on = next !== undefined && [...trail, next];
    return [
      table({ ...documents, none }, docs, [
        [columns.document, (doc) => this.#opener(doc)],
        [columns.kind, ({ kind }) => (kind ? kindName(kind) : documents.unavailable)],
        [members.heading, (doc) => !doc.unavailable && count(doc.members)],
        [locks.heading, (doc) => !doc.unavailable && count(doc.locks)],
      ]),
      (back || on) && h("div", { className: "buttons" }, turn("previous", back), turn("next", on)),
    ];
  }

  #opener(doc: LiveDocument): HTMLElement {
    const { id, title } = doc;
    const onclick = () => showDocument(this.#hub, doc).then(() => this.#panel.refresh());
    const label = title?.trim() ? named(title, id) : id;
    return h(
      "button",
      { className: "opener", "aria-haspopup": "dialog", "data-id": id, onclick },
      label,
    );
  }
}
