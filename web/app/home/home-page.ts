import type { Account } from "../account.js";
import { failedWith, type Listing } from "../hub.js";
import { t } from "../i18n/language.js";
import { type App, type Page, setWindowTitle } from "../page.js";
import { isOperator, mayManage, ownedPrefix, roleIn } from "../roles.js";
import { hrefOf, navigate } from "../routes.js";
import { drawLoading, drawScreen, type Screen } from "../shell/screens.js";
import { siteHeader } from "../shell/site-header.js";
import { button } from "../ui/controls.js";
import { h, setChildren, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { askForArticle, askForWorkbook } from "./dialogs.js";
import { documentRow, matching } from "./document-list.js";
import { acceptDroppedFiles, chooseFile } from "./file-sources.js";
import { IMPORTED_EXTENSIONS, importFile } from "./import-dialog.js";
import { SAMPLE, secondPersonOffer } from "./second-person.js";

/** A list that is shorter than this can be taken in at a glance. */
const SEARCHABLE = 8;

/** The list of my documents. */
export class HomePage implements Page {
  readonly element = h("div");
  readonly #app: App;
  readonly #account: Account;
  readonly #heading = h("h1", { tabIndex: -1 });
  readonly #tip = h("div", { className: "tip" });
  readonly #search = h("input", { type: "search", oninput: () => this.#drawList() });
  readonly #list = h("ul", { className: "documents" });
  readonly #note = h("p", { className: "empty", role: "status" });
  readonly #closing = new AbortController();
  #documents: Listing[] | undefined;
  /** Where I may create documents. */
  #prefix: string | undefined;
  #operator = false;
  #screen: Screen | undefined;

  constructor(app: App, account: Account) {
    this.#app = app;
    this.#account = account;
    const { signal } = this.#closing;
    const refreshIfSeen = () => document.hidden || this.#refresh();
    document.addEventListener("visibilitychange", refreshIfSeen, { signal });
    this.#load();
  }

  draw(): void {
    const account = this.#account;
    if (this.#closing.signal.aborted) return;
    if (this.#screen) drawScreen(this.element, this.#app, this.#screen, { account });
    else if (this.#documents) this.#drawPage();
    else drawLoading(this.element, this.#app, account);
  }

  close(): void {
    this.#closing.abort();
  }

  async #load(): Promise<void> {
    const { hub } = this.#account;
    try {
      let [grants, documents] = await Promise.all([hub.grants(), hub.documents()]);
      if (documents.length === 0 && mayManage(roleIn(grants, SAMPLE))) {
        const { createSamples } = await import("./sample.js");
        await createSamples(hub, grants);
        documents = await hub.documents();
      }
      this.#prefix = ownedPrefix(grants);
      this.#operator = isOperator(grants);
      this.#documents = documents;
      if (this.#prefix !== undefined) this.#acceptDrops(this.#prefix);
    } catch (error) {
      this.#screen = failedWith(error, "unauthorized", "forbidden") ? "expired" : "unavailable";
    }
    this.draw();
  }

  /** If the hub cannot be reached, the list stays as it was. */
  async #refresh(): Promise<void> {
    if (!this.#documents) return;
    const documents = await this.#account.hub.documents().catch(() => this.#documents);
    if (JSON.stringify(documents) === JSON.stringify(this.#documents)) return;
    const focused = document.activeElement?.closest<HTMLElement>("[data-id]")?.dataset.id;
    this.#documents = documents;
    this.#drawList();
    if (focused === undefined) return;
    const link = this.#list.querySelector<HTMLElement>(`[data-id="${CSS.escape(focused)}"] a`);
    (link ?? this.#heading).focus();
  }

  #acceptDrops(prefix: string): void {
    acceptDroppedFiles(this.element, this.#closing.signal, (file) => this.#import(prefix, file));
  }

  async #import(prefix: string, file: File): Promise<void> {
    await importFile(this.#account.hub, prefix, file);
    this.#refresh();
  }

  #creators(prefix: string): HTMLElement {
    const { hub } = this.#account;
    const { newArticle, newSheet } = t.home;
    const pick = () => chooseFile(IMPORTED_EXTENSIONS, (file) => this.#import(prefix, file));
    return h(
      "div",
      { className: "buttons" },
      button({ label: newArticle, icon: "plus", run: () => askForArticle(hub, prefix) }, "primary"),
      button({ label: newSheet, icon: "plus", run: () => askForWorkbook(hub, prefix) }, "primary"),
      button({ label: t.import.open, icon: "upload", run: pick }),
      this.#operator &&
        h(
          "a",
          { className: "button", href: hrefOf({ page: "admin" }) },
          icon("key"),
          t.administration,
        ),
    );
  }

  #drawPage(): void {
    const { hub } = this.#account;
    const create = this.#prefix !== undefined && this.#creators(this.#prefix);
    const offer = secondPersonOffer(hub, () => navigate({ page: "document", doc: SAMPLE }));
    setChildren(this.#tip, h("p", {}, t.secondPerson.hint), button({ ...offer, icon: "people" }));
    this.#heading.textContent = this.#list.ariaLabel = t.home.heading;
    this.#search.placeholder = this.#search.ariaLabel = t.home.search;
    this.#drawList();

    const top = h("div", { className: "top" }, this.#heading, create);
    const main = h(
      "main",
      { className: "home" },
      top,
      this.#search,
      this.#list,
      this.#note,
      this.#tip,
    );
    setChildren(this.element, siteHeader(this.#app, this.#account), main);
    setWindowTitle(t.home.heading);
    this.#heading.focus();
  }

  #drawList(): void {
    const all = this.#documents ?? [];
    const shown = matching(all, this.#search.value);
    const row = (listing: Listing) =>
      documentRow(this.#account.hub, listing, () => this.#refresh());
    this.#list.replaceChildren(...shown.map(row));
    this.#search.hidden = all.length < SEARCHABLE && !this.#search.value;
    this.#tip.hidden = !all.some(({ id, role }) => id === SAMPLE && mayManage(role));
    const noDocuments = this.#prefix === undefined ? t.home.nothingShared : t.home.empty;
    const noRows = all.length > 0 ? t.home.noMatch : noDocuments;
    setText(this.#note, shown.length > 0 ? "" : noRows);
  }
}
