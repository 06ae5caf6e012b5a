import { rememberGuest } from "../account.js";
import { failedWith, Hub, type InvitationPreview } from "../hub.js";
import { Refusal } from "../i18n/explain.js";
import { t } from "../i18n/language.js";
import { titleOf } from "../i18n/names.js";
import { type App, type Page, setWindowTitle } from "../page.js";
import { drawLoading, drawScreen, type Screen } from "../shell/screens.js";
import { siteHeader } from "../shell/site-header.js";
import { field } from "../ui/controls.js";
import { h, setChildren } from "../ui/dom.js";
import { form } from "../ui/form.js";
import { icon } from "../ui/icons.js";

/** However it is written, a name of this length fits the hub's 256 bytes. */
const LONGEST_NAME = 40;

/** Where an invited person gives their name. */
export class JoinPage implements Page {
  readonly element = h("div");
  readonly #app: App;
  readonly #code: string;
  readonly #hub = new Hub();
  readonly #name = h("input", { maxLength: LONGEST_NAME, autocomplete: "name", required: true });
  #invitation: InvitationPreview | undefined;
  #screen: Screen | undefined;

  constructor(app: App, code: string) {
    this.#app = app;
    this.#code = code;
    this.#load();
  }

  draw(): void {
    if (!this.element.isConnected) return;
    if (this.#screen) drawScreen(this.element, this.#app, this.#screen);
    else if (this.#invitation) this.#drawForm(this.#invitation);
    else drawLoading(this.element, this.#app);
  }

  async #load(): Promise<void> {
    try {
      this.#invitation = await this.#hub.preview(this.#code);
    } catch (error) {
      this.#screen = failedWith(error, "forbidden", "invalid") ? "invitationEnded" : "unavailable";
    }
    this.draw();
  }

  #drawForm({ title, role, by }: InvitationPreview): void {
    const card = h(
      "main",
      { className: "card" },
      h("div", { className: "emblem" }, icon("article")),
      h("p", {}, t.join.invites[role](by)),
      h("h1", {}, titleOf(title)),
      form({
        content: [field(t.join.name, this.#name, t.join.nameHint)],
        submitLabel: t.join.submit,
        submit: () => this.#join(),
      }),
    );
    setChildren(this.element, siteHeader(this.#app), card);
    setWindowTitle(titleOf(title));
    this.#name.focus();
  }

  async #join(): Promise<void> {
    const name = this.#name.value.trim();
    if (!name) throw new Refusal(t.join.nameMissing);
    try {
      const { doc, token } = await this.#hub.accept(this.#code, name);
      rememberGuest(this.#code, doc, token);
    } catch (error) {
      // Opening the page afresh then says that the invitation has ended.
      if (!failedWith(error, "forbidden")) throw error;
    }
    if (this.element.isConnected) this.#app.reopen();
  }
}
