import type { Account } from "../account.js";
import { failedWith } from "../hub.js";
import { t } from "../i18n/language.js";
import { type App, type Page, setWindowTitle } from "../page.js";
import { isOperator } from "../roles.js";
import { HOME, hrefOf } from "../routes.js";
import { drawLoading, drawScreen, type Screen } from "../shell/screens.js";
import { siteHeader } from "../shell/site-header.js";
import { h, loadStyles, setChildren } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** What goes on in the whole hub. Its sections are fetched only by those who may see them. */
export class AdminPage implements Page {
  readonly element = h("div");
  readonly #app: App;
  readonly #account: Account;
  readonly #closing = new AbortController();
  #drawSections: (() => HTMLElement[]) | undefined;
  #screen: Screen | undefined;

  constructor(app: App, account: Account) {
    this.#app = app;
    this.#account = account;
    this.#load();
  }

  draw(): void {
    const account = this.#account;
    if (this.#closing.signal.aborted) return;
    if (this.#screen) drawScreen(this.element, this.#app, this.#screen, { account });
    else if (this.#drawSections) this.#drawPage(this.#drawSections());
    else drawLoading(this.element, this.#app, account);
  }

  close(): void {
    this.#closing.abort();
  }

  async #load(): Promise<void> {
    const { hub } = this.#account;
    try {
      if (isOperator(await hub.grants())) {
        const [code] = await Promise.all([import("./overview.js"), loadStyles("admin.css")]);
        this.#drawSections = code.startOverview(hub, this.#closing.signal);
      } else this.#screen = "notOperator";
    } catch (error) {
      this.#screen = failedWith(error, "unauthorized", "forbidden") ? "expired" : "unavailable";
    }
    this.draw();
  }

  #drawPage(sections: HTMLElement[]): void {
    const heading = h("h1", { tabIndex: -1 }, t.administration);
    const home = h("a", { className: "button", href: hrefOf(HOME) }, icon("back"), t.home.heading);
    const top = h("div", { className: "top" }, heading, home);
    const main = h("main", { className: "home admin" }, top, ...sections);
    setChildren(this.element, siteHeader(this.#app, this.#account), main);
    setWindowTitle(t.administration);
    heading.focus();
  }
}
