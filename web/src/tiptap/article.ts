import type { Editor } from "@tiptap/core";
import type { Doc } from "../doc.js";
import type { Ask, Json } from "../protocol.js";
import type { DraftStorage } from "../stash.js";
import { type Commands, commandsOf, type ImageOptions, linkAt } from "./editor/commands.js";
import { findPart, partAt } from "./editor/positions.js";
import { type PartType, typeOf } from "./editor/structure.js";
import { Surface } from "./editor/surface.js";
import { ENGLISH, type Labels, type NameOf } from "./labels.js";
import type { CopyReason } from "./model/manuscript.js";
import { keyOf, readPart, same, textOf } from "./model/parts.js";
import { Desk, type ReadOnlyReason } from "./sync/desk.js";
import { LiveDrafts } from "./sync/live-drafts.js";
import type { Notify } from "./sync/notices.js";
import { Frame } from "./view/frame.js";
import { Margin, marginPlugin } from "./view/margin.js";
import type { Stage } from "./view/stage.js";

export interface ArticleOptions {
  doc: Doc;
  element: HTMLElement;
  onNotice?: Notify;
  autosave?: boolean;
  labels?: Partial<Labels>;
  /** What to call a person, wherever one is named. By default it is their `name`. */
  nameOf?: NameOf;
  /** The language in which times are shown. */
  locale?: string;
  /** Keeps drafts and copies. By default it is `localStorage`. */
  storage?: DraftStorage;
  /** Keeps two hubs on one origin apart. */
  storagePrefix?: string;
  /** Whose stored text to offer if the hub refuses the document before saying who I am. */
  user?: string;
}

export type ArticleSaveStatus = "conflict" | "saving" | "unsaved" | "saved";

export interface Conflict {
  id: string;
  key: string;
  reason: CopyReason;
  text: string;
}

export interface CurrentPart {
  key: string;
  type: PartType;
  editable: boolean;
  image?: ImageOptions;
  link?: string;
}

/** Any of these in the article keeps my locks. */
const ACTIVITY = ["keydown", "pointerdown", "wheel", "beforeinput", "compositionupdate"];

/** An editor for one article. */
export class Article {
  readonly editor: Editor;
  readonly commands: Commands;

  readonly #desk: Desk;
  readonly #surface: Surface;
  readonly #live: LiveDrafts;
  readonly #stage: Stage;
  readonly #margin: Margin;
  readonly #frame: Frame;
  readonly #listeners = new Set<() => void>();
  readonly #mounted = new AbortController();
  #drawing = false;

  constructor({ element, onNotice, autosave = false, labels, locale, ...options }: ArticleOptions) {
    this.#surface = new Surface(() => this.#desk, [marginPlugin()]);
    this.editor = this.#surface.editor;
    const { schema } = this.editor;
    const desk = new Desk({
      ...options,
      schema,
      // In a microtask, the handler sees the outcome, and cannot interrupt the editor.
      notify: (notice) => queueMicrotask(() => this.#mounted.signal.aborted || onNotice?.(notice)),
      isComposing: () => this.editor.view.composing,
      onChange: () => {
        this.#surface.readSelection();
        this.#draw();
      },
    });
    this.#desk = desk;
    this.commands = commandsOf(this.editor, desk);
    this.#live = new LiveDrafts(desk.doc, schema);
    this.#stage = {
      desk,
      labels: { ...ENGLISH, ...labels },
      locale,
      focusText: (key) => this.#focusText(key),
    };
    this.#margin = new Margin(this.#stage);
    this.#frame = new Frame(this.#stage, this.editor, this.#margin.details.dom);
    element.append(this.#frame.dom);
    this.#listen();
    desk.autosave = autosave;
    desk.open();
  }

  /** Calls `listener` after a property or the selection may have changed. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  get saveStatus(): ArticleSaveStatus {
    const { manuscript, saver } = this.#desk;
    if (manuscript.copies.length) return "conflict";
    if (saver.busy) return "saving";
    return manuscript.drafts.size ? "unsaved" : "saved";
  }

  get autosave(): boolean {
    return this.#desk.autosave;
  }

  set autosave(on: boolean) {
    this.#desk.autosave = on;
    this.#draw();
  }

  /** Why nothing can be edited, if that is so. */
  get readOnly(): ReadOnlyReason | undefined {
    return this.#desk.readOnly;
  }

  get conflicts(): Conflict[] {
    return this.#desk.manuscript.copies.map(({ id, key, reason, node }) => ({
      id,
      key,
      reason,
      text: textOf(node),
    }));
  }

  /** Who is waiting for a lock of mine, first in line first. */
  get asks(): Ask[] {
    const { doc } = this.#desk;
    return doc.asks.filter(({ key }) => doc.lockOf(key).state === "mine");
  }

  /** The text of my drafts and copies. It outlasts the document. */
  get unsaved(): { key: string; text: string }[] {
    return this.#desk.unsaved;
  }

  get current(): CurrentPart {
    const { state } = this.editor;
    const { node } = partAt(state.selection.$from);
    const { src, alt, size } = node.attrs;
    const [key, type] = [keyOf(node), typeOf(node)];
    const editable = !this.readOnly && !this.#desk.locks.foreign(key);
    const image = type === "image" ? { src, alt, size } : undefined;
    return { key, type, editable, image, link: linkAt(state)?.href };
  }

  /** Stores my parts and releases my locks, except `*`. A notice says why, if it could not. */
  save(): Promise<boolean> {
    return this.#desk.saver.saveAll();
  }

  /** Saves, and releases `key` to the first who asked for it. */
  handOver(key: string): Promise<boolean> {
    return this.#desk.saver.handOver(key);
  }

  /** The type of a part, unless it is not in the article. */
  typeOf(key: string): PartType | undefined {
    const part = this.#desk.manuscript.get(key);
    return part && typeOf(part);
  }

  /** Reads a value that a part has had. */
  readVersion(key: string, value: Json): { text: string; restorable: boolean } {
    const part = readPart(this.editor.schema, key, value);
    const differs = !!part && !same(part, this.#desk.manuscript.get(key));
    const text = [part?.attrs.src, textOf(part)].filter(Boolean).join("\n");
    return { text, restorable: differs && !this.readOnly };
  }

  /** Saves such a value as a new change. A notice says why, if it could not. */
  restoreVersion(key: string, value: Json): Promise<boolean> {
    return this.#desk.restoreVersion(key, value);
  }

  /** Scrolls to a part, and focuses its conflict if it has one. */
  reveal(key: string): void {
    const conflict = this.#margin.conflictOf(key);
    const part = findPart(this.editor.state.doc, key);
    if (conflict) conflict.focus({ preventScroll: true });
    else this.#focusText(key);
    const target = conflict ?? (part && this.editor.view.nodeDOM(part.from));
    if (target instanceof Element) target.scrollIntoView({ block: "center" });
  }

  discardUnsaved(): void {
    this.#desk.discardUnsaved();
  }

  setLabels(labels: Partial<Labels>, locale?: string): void {
    Object.assign(this.#stage, { labels: { ...ENGLISH, ...labels }, locale });
    this.#draw();
  }

  /** Removes the editor. Unsaved text stays in storage, and the document stays open. */
  destroy(): void {
    if (this.#mounted.signal.aborted) return;
    this.#mounted.abort();
    this.#desk.close();
    this.#margin.details.close(false);
    this.editor.destroy();
    this.#frame.dom.remove();
  }

  #listen(): void {
    const { signal } = this.#mounted;
    const { dom } = this.#frame;
    this.editor.on("transaction", () => this.#draw());
    for (const type of ACTIVITY) {
      dom.addEventListener(type, () => this.#desk.doc.touch(), {
        signal,
        capture: true,
        passive: true,
      });
    }
    const openDetails = (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !event.altKey) return;
      if (this.#margin.openDetails(this.current.key)) event.preventDefault();
    };
    const save = (event: KeyboardEvent) => {
      const isSaveKey =
        event.key?.toLowerCase() === "s" &&
        (event.ctrlKey || event.metaKey) &&
        !event.altKey &&
        !event.shiftKey;
      if (!isSaveKey || event.defaultPrevented) return;
      event.preventDefault();
      if (!this.readOnly) this.save();
    };
    dom.addEventListener("keydown", openDetails, { signal, capture: true });
    addEventListener("keydown", save, { signal });
    addEventListener("beforeunload", (event) => this.#desk.hasUnsaved && event.preventDefault(), {
      signal,
    });
  }

  #draw(): void {
    if (this.#drawing || this.#mounted.signal.aborted) return;
    this.#drawing = true;
    try {
      const { manuscript } = this.#desk;
      const live = this.#live.current();
      // Where I have lost a lock, my own draft stays in sight.
      for (const key of live.keys()) if (manuscript.drafts.has(key)) live.delete(key);
      const parts = manuscript.parts.map((part) => live.get(keyOf(part))?.node ?? part);
      this.#surface.show(parts, (state, tr) => this.#margin.update(state, tr, live));
      this.#margin.details.update();
      this.#frame.update();
    } finally {
      this.#drawing = false;
    }
    for (const listener of [...this.#listeners]) {
      try {
        listener();
      } catch (error) {
        reportError(error);
      }
    }
  }

  #focusText(key?: string): void {
    if (key && key !== this.current.key) this.#surface.goTo({ key, offset: Infinity });
    this.editor.view.focus();
  }
}

/** Mounts an editor for `doc` in `element`. It is read-only until the document has loaded. */
export function mountArticle(options: ArticleOptions): Article {
  return new Article(options);
}
