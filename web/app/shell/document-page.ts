import { connect, type Doc, type ErrorCode } from "../../src/index.js";
import { type Account, isGuest } from "../account.js";
import { t } from "../i18n/language.js";
import type { App, Page } from "../page.js";
import { reloadsFor } from "../policy.js";
import { exampleHref } from "../routes.js";
import { browserMemory } from "../storage.js";
import { closeDialogs } from "../ui/dialog.js";
import { h, setText } from "../ui/dom.js";
import { dismissToasts } from "../ui/toast.js";
import { documentHeader } from "./document-header.js";
import type { Editor, EditorContext } from "./editor.js";
import { EDITORS } from "./editors.js";
import { askToLeave } from "./leaving.js";
import { rescue } from "./rescue.js";
import { drawLoading, drawScreen, type Screen } from "./screens.js";
import type { View } from "./view.js";

/** Opens a document of any kind: connects, loads its editor, and says so when access ends. */
export class DocumentPage implements Page {
  readonly element = h("div", { className: "document" });
  readonly #app: App;
  readonly #account: Account;
  #open: { context: EditorContext; editor: Editor } | undefined;
  #header: View | undefined;
  #screen: Screen | undefined;
  #doc: Doc | undefined;
  #closed = false;

  constructor(app: App, account: Account, id: string) {
    this.#app = app;
    this.#account = account;
    // What it was last time spares a connection that would only learn of the need to reload.
    if (browserMemory.get(`kind:${id}`) === "sheet" && this.#reloadsFor("sheet", id)) return;
    try {
      this.#doc = connect({ url: ".", doc: id, token: account.token });
      this.#load(id, this.#doc);
    } catch {
      this.#screen = "unsupported";
    }
  }

  draw(): void {
    const account = this.#account;
    if (this.#screen) {
      const extra = this.#open && rescue(this.#open.editor, () => this.draw());
      drawScreen(this.element, this.#app, this.#screen, { account, extra });
    } else if (this.#open) {
      this.#drawEditor(this.#open.context, this.#open.editor);
    } else {
      drawLoading(this.element, this.#app, account);
    }
  }

  async mayLeave(): Promise<boolean> {
    const editor = this.#open?.editor;
    if (!editor || this.#screen || editor.saveStatus === "saved") return true;
    return askToLeave(editor);
  }

  close(): void {
    this.#closed = true;
    this.#open?.editor.destroy();
    this.#doc?.close();
  }

  async #load(id: string, doc: Doc): Promise<void> {
    await this.#greeting(doc);
    if (this.#closed) return;
    if (doc.kind === "plain") return location.replace(exampleHref(this.#account.token, id));
    // If the hub refuses the document, only its editor can find the text that was left unsaved.
    const kind = doc.kind ?? browserMemory.get(`kind:${id}`) ?? "";
    const loadEditor = EDITORS.get(kind);
    if (!loadEditor) return this.#end(this.#screenFor(doc.error?.code));
    browserMemory.set(`kind:${id}`, kind);
    if (this.#reloadsFor(kind, id)) return this.close();

    // The editor loads while the content arrives. If that fails, the reason is in `doc.error`.
    const loading = loadEditor().catch(() => undefined);
    await doc.ready.catch(() => {});
    const openEditor = await loading;
    if (this.#closed) return;
    if (!openEditor) return this.#end("unavailable");
    const context = { id, doc, account: this.#account, onChange: () => this.#header?.update() };
    const editor = openEditor(context);
    this.#open = { context, editor };
    doc.subscribe(() => this.#follow(doc));
    this.#follow(doc);
    if (this.#screen) return;
    this.draw();
    editor.arrive();
  }

  /** Resolves when the hub has named the document's kind, or refused it. */
  #greeting(doc: Doc): Promise<void> {
    return new Promise((resolve) => {
      const stop = doc.subscribe(() => {
        // The client keeps trying by itself, so this lasts only until the hub answers.
        if (doc.error?.code === "unavailable") this.#sayUnreachable();
        if (doc.kind !== undefined) resolve();
      });
      doc.ready
        .catch(() => {})
        .then(stop)
        .then(resolve);
    });
  }

  #reloadsFor(kind: string, doc: string): boolean {
    return reloadsFor(kind, { page: "document", doc }, this.#account);
  }

  #sayUnreachable(): void {
    const note = this.element.querySelector(".loading");
    if (note) setText(note, t.shell.unreachable);
  }

  #follow(doc: Doc): void {
    if (this.#closed || this.#screen) return;
    if (doc.status === "closed") this.#end(this.#screenFor(doc.error?.code));
    else this.#header?.update();
  }

  #drawEditor(context: EditorContext, editor: Editor): void {
    const previous = this.#header;
    editor.draw();
    this.#header = documentHeader(this.#app, context, editor);
    this.#header.update();
    // The content stays where it is, and so keeps its selection.
    if (previous) previous.element.replaceWith(this.#header.element);
    else this.element.replaceChildren(this.#header.element, editor.content);
  }

  #end(screen: Screen): void {
    this.#screen = screen;
    this.#doc?.close();
    closeDialogs();
    dismissToasts();
    this.draw();
  }

  #screenFor(code: ErrorCode | undefined): Screen {
    const guest = isGuest(this.#account.user);
    if (code === "deleted") return "deleted";
    if (code === "unauthorized") return guest ? "invitationExpired" : "expired";
    if (code === "forbidden") return guest ? "invitationEnded" : "forbidden";
    return "unsupported";
  }
}
