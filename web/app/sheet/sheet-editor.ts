import { type Locale, mountWorkbook, type Workbook } from "../../src/univer/index.js";
import { historyItem } from "../history/history-dialog.js";
import { type Language, language, t } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import { type Banner, bannerView } from "../shell/banner.js";
import type { Editor, EditorContext, OpenEditor, SaveStatus } from "../shell/editor.js";
import { releaseLocksItem } from "../shell/release-locks.js";
import { updateAll, type View } from "../shell/view.js";
import { STORAGE_PREFIX } from "../storage.js";
import { h } from "../ui/dom.js";
import type { MenuGroup, MenuItem } from "../ui/popover.js";
import { dismissToasts, toast } from "../ui/toast.js";
import { exportAs, type Format } from "./export-dialog.js";
import { loadUniverLocale, strings } from "./i18n/strings.js";
import { KEPT, tell } from "./notices.js";
import { pastOf } from "./past.js";
import { unsavedView } from "./unsaved-list.js";

const darkness = matchMedia("(prefers-color-scheme: dark)");

/** Fetches the language first, so that the grid never shows in another. */
export async function prepareSheetEditor(): Promise<OpenEditor> {
  const gridLanguage = language;
  const locale = await loadUniverLocale(gridLanguage);
  return (context) => new SheetEditor(context, gridLanguage, locale);
}

/** The Univer binding, with the messages around it. */
class SheetEditor implements Editor {
  readonly tools = h("div");
  readonly content = h("main", { className: "sheet", tabIndex: -1 });
  readonly #context: EditorContext;
  readonly #workbook: Workbook;
  readonly #closing = new AbortController();
  readonly #subscriptions: (() => void)[];
  #views: View[] = [];
  #gridLanguage: Language;

  constructor(context: EditorContext, gridLanguage: Language, locale: Locale | undefined) {
    const { doc, account } = context;
    this.#context = context;
    this.#gridLanguage = gridLanguage;
    this.#workbook = mountWorkbook({
      doc,
      element: this.content,
      user: account.user,
      storagePrefix: STORAGE_PREFIX,
      labels: strings().labels,
      locale,
      darkMode: darkness.matches,
      onNotice: (notice) => doc.status === "closed" || tell(doc, notice),
    });
    const update = () => this.#update();
    this.#subscriptions = [this.#workbook.subscribe(update), doc.subscribe(update)];
    const followSystem = () => this.#workbook.setDarkMode(darkness.matches);
    const { signal } = this.#closing;
    darkness.addEventListener("change", followSystem, { signal });
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
  }

  get saveStatus(): SaveStatus {
    return this.#workbook.saveStatus;
  }

  get unsavedText(): string {
    const entries = this.#workbook.unsaved.map(({ place, text }) =>
      place ? `${place}\n${text}` : text,
    );
    return entries.join("\n\n");
  }

  get skipLabel(): string {
    return strings().skip;
  }

  draw(): void {
    this.#views = [bannerView(() => this.#banner()), unsavedView(this.#workbook)];
    this.tools.replaceChildren(...this.#views.map(({ element }) => element));
    this.#update();
    this.#translateGrid();
  }

  menuItems(): MenuGroup {
    const exportItem = (format: Format): MenuItem => ({
      label: strings().export[format],
      icon: "download",
      run: () => exportAs(format, this.#context, this.#workbook),
    });
    const history = historyItem(this.#context, () => pastOf(this.#workbook));
    return [history, exportItem("xlsx"), exportItem("csv"), releaseLocksItem(this.#context.doc)];
  }

  arrive(): void {
    this.focus();
  }

  focus(): void {
    this.#workbook.focus();
  }

  save(): Promise<boolean> {
    return this.#workbook.save();
  }

  discardUnsaved(): void {
    this.#workbook.discard();
  }

  destroy(): void {
    this.#closing.abort();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#workbook.destroy();
  }

  async #translateGrid(): Promise<void> {
    const wanted = language;
    if (wanted === this.#gridLanguage) return;
    try {
      const locale = await loadUniverLocale(wanted);
      if (wanted !== language || this.#closing.signal.aborted) return;
      this.#gridLanguage = wanted;
      this.#workbook.setLabels(strings().labels, locale);
    } catch {
      toast(t.errors.unavailable, { problem: true });
    }
  }

  /** Whoever presses Ctrl+S out of habit does not want the browser to save the page. */
  #onKey(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
    event.preventDefault();
    this.save();
  }

  #banner(): Banner | undefined {
    const { readOnly } = this.#workbook;
    if (readOnly === "reader") return { icon: "eye", text: strings().reader };
    const lock = readOnly === "exclusive" && this.#context.doc.lockOf("*").lock;
    return lock ? { icon: "lock", text: strings().exclusive(nameOf(lock)) } : undefined;
  }

  #update(): void {
    const { doc, onChange } = this.#context;
    if (doc.status === "closed") return;
    updateAll(this.#views);
    if (this.#workbook.unsaved.length === 0) dismissToasts(KEPT);
    onChange();
  }
}
