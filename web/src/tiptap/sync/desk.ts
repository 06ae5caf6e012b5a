import type { Node, Schema } from "@tiptap/pm/model";
import type { Doc } from "../../doc.js";
import type { LocalCopy } from "../../edits.js";
import { newId } from "../../ids.js";
import { EVERYTHING, type Json, type Lock } from "../../protocol.js";
import { type DraftStorage, Stash, type Stashed } from "../../stash.js";
import { systemClock, Timer } from "../../time.js";
import type { Update } from "../../updates.js";
import type { NameOf } from "../labels.js";
import type { Value } from "../model/allow-list.js";
import { type Backup, backUp, restore } from "../model/backup.js";
import { type Edit, touchedKeys } from "../model/edit.js";
import { type Caret, type Direction, History } from "../model/history.js";
import { type Copy, Manuscript, type SavedPart } from "../model/manuscript.js";
import { keyBefore } from "../model/order.js";
import { readPart, same, textOf } from "../model/parts.js";
import { draftsToShare } from "./live-drafts.js";
import { LockKeeper } from "./lock-keeper.js";
import type { Notify } from "./notices.js";
import { Saver } from "./saver.js";

export type ReadOnlyReason = "loading" | "reader" | "exclusive" | "closed";

export interface DeskOptions {
  doc: Doc;
  schema: Schema;
  storage?: DraftStorage;
  storagePrefix?: string;
  user?: string;
  nameOf?: NameOf;
  notify: Notify;
  /** Whether the last word is still being composed, and so not yet worth saving. */
  isComposing(): boolean;
  onChange(): void;
}

const AUTOSAVE_DELAY = 1500;

/** Connects my manuscript to the hub and to storage. It draws nothing. */
export class Desk {
  readonly doc: Doc;
  readonly manuscript = new Manuscript();
  readonly history = new History(this.manuscript);
  readonly locks: LockKeeper;
  readonly saver: Saver;
  readonly nameOf: NameOf;

  readonly #options: DeskOptions;
  readonly #autosaving = new Timer(systemClock);
  #autosave = false;
  #epoch: string | undefined;
  /** The session that loaded the last snapshot. */
  #session: string | undefined;
  #stash: Stash<Backup> | undefined;
  #shared = "[]";
  #unsubscribe: (() => void) | undefined;

  constructor(options: DeskOptions) {
    const { doc, notify, nameOf = ({ name }) => name } = options;
    const { manuscript } = this;
    this.doc = doc;
    this.#options = options;
    this.nameOf = nameOf;
    this.locks = new LockKeeper(doc, notify, nameOf, (keys, lock) => this.#refused(keys, lock));
    this.saver = new Saver({
      doc,
      manuscript,
      locks: this.locks,
      notify,
      onChange: () => this.#changed(),
    });
  }

  open(): void {
    this.#unsubscribe = this.doc.subscribe((update) => this.#hear(update));
    this.#hear({ reloaded: this.doc.epoch !== undefined, changes: [], keys: new Set() });
  }

  close(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    this.autosave = false;
    this.#stash?.close();
    this.doc.setCursor(null);
    for (const { key, session } of this.doc.asks) {
      if (session === this.doc.me?.session && key !== EVERYTHING) this.doc.withdraw(key);
    }
    this.doc.unlock(this.locks.held.filter((key) => key !== EVERYTHING));
  }

  get readOnly(): ReadOnlyReason | undefined {
    const { status, me } = this.doc;
    if (status === "closed") return "closed";
    if (this.#epoch === undefined) return "loading";
    if (me?.role === "reader") return "reader";
    return this.locks.foreign(EVERYTHING)?.key === EVERYTHING ? "exclusive" : undefined;
  }

  get autosave(): boolean {
    return this.#autosave;
  }

  set autosave(on: boolean) {
    this.#autosave = on;
    if (on) this.#planAutosave();
    else this.#autosaving.stop();
  }

  get hasUnsaved(): boolean {
    return this.manuscript.drafts.size > 0 || this.manuscript.copies.length > 0;
  }

  get unsaved(): { key: string; text: string }[] {
    const { order, drafts, copies } = this.manuscript;
    const stored = [...this.#stranded().values()].flatMap((entry) => [
      ...entry.drafts,
      ...entry.copies,
    ]);
    const entries: { key: string; node: Node | undefined }[] = [
      ...order.map((key) => ({ key, node: drafts.get(key)?.node })),
      ...copies,
      ...stored.map(({ key, value }) => ({
        key,
        node: readPart(this.#options.schema, key, value),
      })),
    ];
    return entries.map(({ key, node }) => ({ key, text: textOf(node) })).filter(({ text }) => text);
  }

  /** Says whether I may change these parts, and tells the user if a lock is in the way. */
  permits(keys: readonly string[]): boolean {
    if (this.readOnly) return false;
    const key = keys.find(this.locks.foreign);
    const lock = key && this.locks.foreign(key);
    if (lock) this.#options.notify({ type: "blocked", key, name: this.nameOf(lock) });
    return !key;
  }

  /** Takes an edit that the editor is making, and so shows already. */
  record(edit: Edit, caret: Caret | undefined, time?: number): void {
    this.history.do(edit, caret, time);
    this.#edited(edit);
  }

  /** Undoes or redoes, and returns where the caret belongs. */
  travel(direction: Direction, caret: Caret | undefined): Caret | undefined {
    const edit = this.history.peek(direction);
    if (!edit || !this.permits(touchedKeys(edit))) return undefined;
    const destination = this.history.travel(direction, caret);
    this.#edited(edit);
    this.#changed();
    return destination;
  }

  /** Ends a conflict in favour of the current version, or of my copy. */
  resolve(copy: Copy, winner: "current" | "mine"): void {
    if (winner === "mine") {
      if (!this.permits([copy.key])) return;
      const typedSince = this.manuscript.drafts.get(copy.key)?.node;
      this.record(this.manuscript.editFrom(copy), undefined);
      if (typedSince) {
        this.manuscript.keep({ ...copy, id: newId(), node: typedSince, reason: "recovered" });
      }
    } else if (this.doc.lockOf(copy.key).loss) {
      this.doc.unlock(copy.key); // The lost lock is not missed any more.
    }
    this.manuscript.dropCopy(copy.id);
    this.#changed();
  }

  /** Saves an earlier value of a part, and none of my other drafts. */
  async restoreVersion(key: string, value: Json): Promise<boolean> {
    const { doc, manuscript } = this;
    const part = this.#read(key, value);
    if (!part || !this.permits([key])) return false;
    const stoodBefore = (other: string) => {
      const pos = (doc.confirmed.get(other)?.value as Value | undefined)?.pos;
      return pos !== undefined && pos <= part.pos;
    };
    const after = keyBefore(manuscript.order, manuscript.order.length, stoodBefore);
    this.resolve({ id: newId(), key, node: part.node, after, reason: "recovered" }, "mine");
    // If it gave way to someone else's change, there was nothing left to save.
    const saved = await this.saver.saveOne(key);
    return saved && same(part.node, this.#read(key, doc.confirmed.get(key)?.value)?.node);
  }

  /** Gives up a part that someone else now holds, so that the rest can be saved. */
  setAside(key: string): void {
    this.manuscript.shelve([key], "locked");
    this.#changed();
  }

  discardUnsaved(): void {
    for (const name of this.#stranded().keys()) this.#stash?.remove(name);
    this.#stash?.discard();
    this.manuscript.discardAll();
    this.#changed();
  }

  /** What is in storage for a document that closed before it could be loaded. */
  #stranded(): Map<string, Stashed<Backup>> {
    return (this.#epoch === undefined && this.#stash?.others()) || new Map();
  }

  #hear({ reloaded, changes }: Update): void {
    const { doc, manuscript } = this;
    const known = new Set(manuscript.copies);
    const edits = changes.filter(({ set, deleted }) => set || deleted);
    const { order } = manuscript;
    const lost = reloaded ? doc.copies.filter(({ error }) => error.code === "rolled_back") : [];
    // The snapshot is read after the changes that follow it, so it includes them.
    if (reloaded) this.#load();
    for (const copy of lost) this.#keepLost(copy, order, known);
    for (const { set = {}, deleted = [], session } of reloaded ? [] : edits) {
      const parts = new Map<string, SavedPart | undefined>(deleted.map((key) => [key, undefined]));
      for (const [key, value] of Object.entries(set)) parts.set(key, this.#read(key, value));
      const mine = session === doc.me?.session;
      manuscript.receive(parts, mine);
      if (!mine) this.history.forgetMoves((key) => parts.has(key));
    }
    this.locks.review(changes);
    if (!this.#stash && (reloaded || doc.status === "closed")) this.#openStash();
    // Nothing can be saved from here any more, but it can from the tab that a new link opens.
    if (doc.status === "closed") this.#stash?.close();
    const fresh = manuscript.copies.filter((copy) => !known.has(copy));
    const rolledBack = fresh.find(({ reason }) => reason === "rolled-back");
    if (rolledBack) this.#options.notify({ type: "rolled-back", key: rolledBack.key });
    else if (fresh[0]) this.#options.notify({ type: "conflict", key: fresh[0].key });
    if (reloaded || changes.some(({ unlocked }) => unlocked)) this.#planAutosave();
    if (reloaded || edits.length) this.#changed();
    else this.#options.onChange();
    for (const copy of lost) doc.discard(copy);
  }

  /** Offers back my saved parts that the hub has lost, which stood in `order`. */
  #keepLost({ ops }: LocalCopy, order: readonly string[], known: ReadonlySet<Copy>): void {
    const { manuscript } = this;
    const values = new Map(ops.map((op) => [op.key, "value" in op ? op.value : undefined]));
    // A draft that grew from a lost version has just become a copy, and stands in for it.
    for (const copy of manuscript.copies) if (!known.has(copy)) values.delete(copy.key);
    for (const key of new Set([...order, ...values.keys()])) {
      const node = key && readPart(this.#options.schema, key, values.get(key));
      if (!node) continue;
      const after = keyBefore(order, order.indexOf(key), (other) => !!manuscript.get(other));
      manuscript.keep({ id: newId(), key, node, after, reason: "rolled-back" });
    }
  }

  #load(): void {
    const { doc, manuscript } = this;
    const parts = new Map<string, SavedPart>();
    for (const { key, value } of doc.confirmed.values()) {
      const part = this.#read(key, value);
      if (part) parts.set(key, part);
    }
    const forked = this.#epoch !== doc.epoch && this.#session !== doc.me?.session;
    const outdated = forked && this.#epoch && backUp(manuscript, this.#epoch);
    if (outdated) manuscript.discardAll();
    this.#epoch = doc.epoch;
    this.#session = doc.me?.session;
    manuscript.load(parts);
    if (outdated) restore(manuscript, outdated, this.#options.schema, doc.epoch ?? "");
  }

  #read(key: string, value: Json | undefined): SavedPart | undefined {
    const node = readPart(this.#options.schema, key, value);
    return node && { node, pos: (value as Value).pos ?? "" };
  }

  #openStash(): void {
    const { doc, storage, storagePrefix: prefix = "collabhub", notify } = this.#options;
    const user = doc.me?.user ?? this.#options.user;
    if (user === undefined) return;
    this.#stash = new Stash({
      doc,
      user,
      storage,
      prefix,
      backUp: () =>
        this.#epoch && this.hasUnsaved ? backUp(this.manuscript, this.#epoch) : undefined,
      onFailure: () => notify({ type: "storage-failed" }),
    });
    if (this.#epoch !== undefined) this.#stash.adopt((entry) => this.#recover(entry));
    else this.#stash.repair().then(() => this.#changed());
  }

  #recover(entry: Stashed<Backup>): void {
    const { manuscript, locks } = this;
    restore(manuscript, entry, this.#options.schema, this.#epoch ?? "");
    const keys = entry.drafts.map(({ key }) => key).filter((key) => manuscript.drafts.has(key));
    // After a crash, the hub keeps the old session's locks for a while.
    const isLeftOver = (key: string) => locks.foreign(key)?.session === (entry.session ?? null);
    locks.claim(keys.filter(isLeftOver), true);
    if (!this.readOnly) locks.claim(keys);
    this.#planAutosave();
    this.#changed();
  }

  #edited(edit: Edit): void {
    const { doc, manuscript } = this;
    const touched = touchedKeys(edit);
    const lost = [...manuscript.drafts.keys()].filter(
      (key) => doc.lockOf(key).state === "lost-free",
    );
    // If there are too many, the saved parts matter most: nobody else can edit a new one.
    this.locks.claim([...touched.filter((key) => manuscript.isSaved(key)), ...touched, ...lost]);
    doc.touch();
    this.#planAutosave();
    this.#publishDrafts();
  }

  #refused(keys: string[], lock: Lock): void {
    const key = keys.find((key) => this.manuscript.drafts.has(key));
    if (!key) return;
    this.manuscript.shelve(keys, "locked");
    this.#options.notify({ type: "lock-refused", key, name: this.nameOf(lock) });
    this.#changed();
  }

  #planAutosave(): void {
    if (!this.#autosave || this.#autosaving.running || !this.manuscript.drafts.size) return;
    this.#autosaving.start(AUTOSAVE_DELAY, () => {
      if (this.saver.busy || this.#options.isComposing()) this.#planAutosave();
      else if (!this.readOnly) this.saver.saveWhatICan();
    });
  }

  #changed(): void {
    // A save or a lock may be answered after the editor has gone.
    if (!this.#unsubscribe) return;
    this.#publishDrafts();
    this.#options.onChange();
  }

  #publishDrafts(): void {
    this.#stash?.update();
    const drafts = draftsToShare(this.manuscript, this.doc.limits?.cursor ?? 0);
    const shared = JSON.stringify(drafts);
    if (shared !== this.#shared) this.doc.setCursor(drafts.length ? { drafts } : null);
    this.#shared = shared;
  }
}
