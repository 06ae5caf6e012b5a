import type { FUniver } from "@univerjs/presets";
import { colorOf as avatarColor } from "../avatars/avatar.js";
import type { Doc } from "../doc.js";
import type { Json } from "../protocol.js";
import type { DraftStorage } from "../stash.js";
import type { Appearance, Locale } from "./grid/engine.js";
import { Grid } from "./grid/grid.js";
import { ENGLISH, type Labels } from "./labels.js";
import { cellName } from "./model/formula.js";
import { homeOf, restoringOps } from "./model/keepsake.js";
import type { Mark } from "./model/marks.js";
import { contentOp, isContentOp, same } from "./model/ops.js";
import { describeKey, type KeyDescription, versionText } from "./model/versions.js";
import { Desk, type ReadOnlyReason } from "./sync/desk.js";
import type { Notify } from "./sync/notices.js";
import { Shelf } from "./sync/shelf.js";

export interface WorkbookOptions extends Appearance {
  doc: Doc;
  element: HTMLElement;
  onNotice?: Notify;
  labels?: Partial<Labels>;
  /** Returns the CSS colour of a user's selection. White text must be legible on it. */
  colorOf?: (user: string) => string;
  /** Keeps unsaved text. By default it is `localStorage`. */
  storage?: DraftStorage;
  /** Keeps two hubs on one origin apart. */
  storagePrefix?: string;
  /** Whose stored text to offer if the hub refuses the document before saying who I am. */
  user?: string;
}

export type WorkbookSaveStatus = "conflict" | "unsaved" | "saving" | "saved";

/** An edit that could not be saved. */
export interface Unsaved {
  id: string;
  /** Tabs part its cells, and line breaks its rows. */
  text: string;
  /** Where it begins, such as `Costs!B2`, unless its cells have gone. */
  place: string | undefined;
  cells: number;
  restorable: boolean;
}

/** An editor for one workbook. */
export class Workbook {
  readonly #options: WorkbookOptions;
  readonly #desk: Desk;
  readonly #shelf: Shelf;
  readonly #dom = document.createElement("div");
  readonly #listeners = new Set<() => void>();
  readonly #mounted = new AbortController();
  #labels: Labels = ENGLISH;
  #grid: Grid | undefined;
  #unsaved: { inputs: unknown[]; list: Unsaved[] } | undefined;

  constructor(options: WorkbookOptions) {
    const { doc, element, onNotice, labels, locale } = options;
    const { signal } = this.#mounted;
    // In a microtask, the handler sees the outcome, and cannot interrupt the editor.
    const notify: Notify = (notice) => queueMicrotask(() => signal.aborted || onNotice?.(notice));
    this.#options = { ...options };
    this.#shelf = new Shelf({
      ...options,
      atRisk: () => [...this.#desk.atRisk, this.#grid?.typist.keepsake ?? []].flat(),
      onChange: () => this.#publish(),
      onFailure: () => notify({ type: "storage-failed" }),
    });
    this.#desk = new Desk({
      doc,
      notify,
      shelf: this.#shelf,
      extent: (sheet, axis) => this.#grid?.extent(sheet, axis) ?? 0,
      onChange: (keys) => this.#draw(keys),
    });
    this.#dom.className = "collabhub-workbook";
    this.#dom.role = "region";
    element.append(this.#dom);
    this.setLabels(labels ?? {}, locale);
    const askFirst = (event: Event) => this.saveStatus === "saved" || event.preventDefault();
    addEventListener("beforeunload", askFirst, { signal });
    this.#draw([]);
  }

  /** Calls `listener` after a property may have changed. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** Univer's own API, once the document has loaded. */
  get univer(): FUniver | undefined {
    return this.#grid?.engine.api;
  }

  get saveStatus(): WorkbookSaveStatus {
    if (this.#shelf.keepsakes.length) return "conflict";
    if (this.#grid?.typist.draft) return "unsaved";
    return this.#desk.isSaving ? "saving" : "saved";
  }

  /** Why nothing can be edited, if that is so. */
  get readOnly(): ReadOnlyReason | undefined {
    return this.#desk.readOnly;
  }

  /** The id of the sheet on screen. */
  get activeSheet(): string | undefined {
    return this.#grid?.engine.activeSheet.getSheetId();
  }

  /** The key of the selected cell. */
  get activeCell(): string | undefined {
    const at = this.#grid?.activeCell;
    return at?.sheet.keyAt(at.row, at.column);
  }

  /** It keeps its identity until it may have changed. */
  get unsaved(): readonly Unsaved[] {
    const { book, doc, readOnly } = this.#desk;
    const { keepsakes } = this.#shelf;
    const inputs = [keepsakes, book.layout, readOnly];
    if (this.#unsaved?.inputs.every((input, index) => input === inputs[index]))
      return this.#unsaved.list;
    const list = keepsakes.map((keepsake) => {
      const { id, text, cells } = keepsake;
      const home = homeOf(keepsake, book.layout, doc.epoch);
      const place = home && cellName(home.sheet, home.row, home.column);
      return { id, text, place, cells: cells.length, restorable: !readOnly };
    });
    this.#unsaved = { inputs, list };
    return list;
  }

  /** Ends the edit of a cell, and resolves to whether everything is stored. */
  async save(): Promise<boolean> {
    this.#grid?.finish();
    // A formula that ends on another sheet is written only when Univer has gone back to its own.
    await new Promise((resolve) => setTimeout(resolve));
    return (await this.#desk.settled()) && this.saveStatus === "saved";
  }

  /** Writes an entry of `unsaved` over the current values. Resolves to whether it did. */
  async restore(id: string): Promise<boolean> {
    const desk = this.#desk;
    const keepsake = this.#shelf.keepsakes.find((other) => other.id === id);
    if (!keepsake || desk.readOnly) return false;
    this.#grid?.finish();
    const isHome = homeOf(keepsake, desk.book.layout, desk.doc.epoch);
    const ops = restoringOps(keepsake, isHome ? undefined : this.#grid?.activeCell);
    const keys = new Set(ops.filter(isContentOp).map(({ key }) => key));
    if (desk.isBlocked((key) => keys.has(key))) return false;
    // If it is refused again, it comes back as a new entry.
    const written = desk.edit(ops, { precious: true });
    this.#shelf.remove(id);
    return written;
  }

  /** Says what a key stands for. */
  describe(key: string): KeyDescription {
    return describeKey(key, this.#desk.book);
  }

  /** Reads a value that a key has had. Only a cell's content has a text. */
  readVersion(key: string, value: Json): { text: string | undefined; restorable: boolean } {
    const { book, readOnly } = this.#desk;
    const text = versionText(key, value, book);
    const isOpen = text !== undefined && !readOnly && book.layout.isWritable(key);
    return { text, restorable: isOpen && !same(value, book.content(key)) };
  }

  /** Writes such a value as a new change. Resolves to whether it did. */
  async restoreVersion(key: string, value: Json): Promise<boolean> {
    this.#grid?.finish();
    if (this.#desk.isBlocked((other) => other === key)) return false;
    return this.#desk.edit([contentOp(key, value)]);
  }

  /** Forgets an entry of `unsaved`, or all of them. */
  discard(id?: string): void {
    this.#shelf.remove(id);
  }

  focus(): void {
    this.#grid?.focus();
  }

  setLabels(labels: Partial<Labels>, locale?: Locale): void {
    this.#labels = { ...ENGLISH, ...labels };
    this.#options.locale = locale;
    this.#dom.ariaLabel = this.#labels.workbook;
    this.#grid?.engine.setLocale(locale);
    this.#grid?.drawMarks();
  }

  setDarkMode(on: boolean): void {
    this.#options.darkMode = on;
    this.#grid?.engine.api.toggleDarkMode(on);
  }

  /** Removes the editor. Unsaved text stays in storage, and the document stays open. */
  destroy(): void {
    if (this.#mounted.signal.aborted) return;
    this.#mounted.abort();
    this.#listeners.clear();
    this.#desk.close();
    this.#shelf.close();
    this.#grid?.destroy();
    this.#grid = undefined;
    this.#dom.remove();
  }

  #draw(keys?: Iterable<string>): void {
    const { doc, book } = this.#desk;
    if (this.#grid) this.#grid.draw(keys);
    else if (book.layout.order.length) this.#grid = this.#createGrid();
    if (doc.status === "online" || doc.status === "closed") this.#shelf.open();
    this.#publish();
  }

  #createGrid(): Grid {
    const { locale, darkMode, colorOf = avatarColor } = this.#options;
    return new Grid({
      locale,
      darkMode,
      container: this.#dom,
      desk: this.#desk,
      legend: { colorOf, textOf: (mark) => this.#caption(mark) },
      signal: this.#mounted.signal,
      onChange: () => this.#publish(),
    });
  }

  #caption({ type, user, name }: Mark): string | undefined {
    if (type === "selection" || name === undefined) return name;
    return user === this.#desk.doc.me?.user ? this.#labels.otherTab : this.#labels.editing(name);
  }

  #publish(): void {
    for (const listener of [...this.#listeners]) listener();
  }
}

/** Turns an element into an editor for a document of the `sheet` kind. */
export function mountWorkbook(options: WorkbookOptions): Workbook {
  return new Workbook(options);
}
