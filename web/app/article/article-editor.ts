import { type Article, mountArticle } from "../../src/tiptap/index.js";
import { locale } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import { mayEdit } from "../roles.js";
import { bannerView } from "../shell/banner.js";
import type { Editor, EditorContext, SaveStatus } from "../shell/editor.js";
import { updateAll, type View } from "../shell/view.js";
import { STORAGE_PREFIX } from "../storage.js";
import { h } from "../ui/dom.js";
import type { MenuGroup } from "../ui/popover.js";
import { ExclusiveEditing } from "./exclusive.js";
import { strings } from "./i18n/strings.js";
import { editLink } from "./link-dialog.js";
import { menuItems } from "./menu-items.js";
import { Notices } from "./notices.js";
import { autosaveSwitch, saveButton, wantsAutosave } from "./save-controls.js";
import { toolbarView } from "./toolbar.js";

/** The Tiptap binding, with the controls and messages around it. */
export class ArticleEditor implements Editor {
  readonly tools = h("div");
  readonly content = h("main", { className: "article", tabIndex: -1 });
  readonly #controls = h("div", { className: "controls" });
  readonly #context: EditorContext;
  readonly #article: Article;
  readonly #exclusive: ExclusiveEditing;
  readonly #notices: Notices;
  readonly #subscriptions: (() => void)[];
  #views: View[] = [];

  constructor(context: EditorContext) {
    const { doc, account } = context;
    this.#context = context;
    this.#article = mountArticle({
      doc,
      element: this.content.appendChild(h("div")),
      user: account.user,
      storagePrefix: STORAGE_PREFIX,
      autosave: wantsAutosave(),
      labels: strings().labels,
      locale: locale(),
      nameOf,
      // A notice can come before this constructor has returned.
      onNotice: (notice) =>
        queueMicrotask(() => doc.status === "closed" || this.#notices.tell(notice)),
    });
    this.#exclusive = new ExclusiveEditing(doc, this.#article);
    this.#notices = new Notices(this.#article, this.#exclusive);
    const update = () => this.#update();
    this.#subscriptions = [this.#article.subscribe(update), doc.subscribe(update)];
    this.content.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get saveStatus(): SaveStatus {
    return this.#article.saveStatus;
  }

  get unsavedText(): string {
    return this.#article.unsaved
      .map(({ text }) => text)
      .filter((text) => text)
      .join("\n\n");
  }

  draw(): void {
    const article = this.#article;
    article.setLabels(strings().labels, locale());
    const toolbar = toolbarView(article);
    const banner = bannerView(() => this.#exclusive.banner);
    this.#views = [toolbar, banner];
    const scroller = h("div", { className: "scroller" }, toolbar.element, autosaveSwitch(article));
    this.#controls.replaceChildren(scroller, saveButton(article));
    this.tools.replaceChildren(this.#controls, banner.element);
    this.#update();
  }

  menuItems(): MenuGroup {
    return menuItems(this.#context, this.#article, this.#exclusive);
  }

  /** Only a new article gets the caret: in any other, a stray key would lock the headline. */
  arrive(): void {
    const { editor, readOnly } = this.#article;
    const { childCount, lastChild } = editor.state.doc;
    const isNew = childCount <= 2 && lastChild?.content.size === 0;
    if (isNew && !readOnly) editor.commands.focus("end");
    else this.content.focus({ focusVisible: false });
  }

  focus(): void {
    if (this.#article.readOnly) this.content.focus();
    else this.#article.editor.commands.focus();
  }

  save(): Promise<boolean> {
    return this.#article.save();
  }

  discardUnsaved(): void {
    this.#article.discardUnsaved();
  }

  destroy(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#article.destroy();
  }

  #update(): void {
    const { doc, onChange } = this.#context;
    if (doc.status === "closed") return;
    this.#controls.hidden = !mayEdit(doc.me?.role);
    // Without a caret, the keyboard scrolls the text through its container.
    const tabIndex = this.#article.readOnly ? 0 : -1;
    if (this.content.tabIndex !== tabIndex) this.content.tabIndex = tabIndex;
    updateAll(this.#views);
    this.#exclusive.update();
    this.#notices.update();
    onChange();
  }

  #onKey(event: KeyboardEvent): void {
    const wantsLink = (event.ctrlKey || event.metaKey) && event.key === "k";
    if (!wantsLink || !this.#article.current?.editable) return;
    event.preventDefault();
    editLink(this.#article);
  }
}
