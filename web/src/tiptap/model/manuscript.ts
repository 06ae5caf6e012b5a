import type { Node } from "@tiptap/pm/model";
import { newId } from "../../ids.js";
import type { Op } from "../../protocol.js";
import type { Edit } from "./edit.js";
import { arrange, keyBefore, movedKeys, placeAfter } from "./order.js";
import { same, toValue } from "./parts.js";

export interface SavedPart {
  node: Node;
  pos: string;
}

/** My unsaved version of a part. */
export interface Draft {
  /** Undefined if I have deleted the part. */
  node: Node | undefined;
  /** The saved version that it grew from. Undefined if the part is new. */
  base: Node | undefined;
  /** The part is new, or I have moved it. */
  placed: boolean;
  /** The part that may have taken up the words of this deleted one. */
  mergedInto?: string;
  /** What the save that is on its way says about it. */
  sent?: { node: Node | undefined; placed: boolean };
}

export type CopyReason = "changed" | "deleted" | "locked" | "recovered" | "rolled-back";

/** A draft that had to give way. It stays until I resolve it. */
export interface Copy {
  id: string;
  key: string;
  node: Node | undefined;
  reason: CopyReason;
  /** Where it belongs while its part is not in the article. */
  after: string | null;
}

/** So light that all my moved parts together never outweigh one that I left alone. */
const FLOATING_WEIGHT = 1e-6;

/**
 * The article as I see it: the saved parts, with my drafts laid over them. A draft ends only by
 * being saved, by being changed back, or as a copy. This knows no socket, clock or page.
 */
export class Manuscript {
  readonly #saved = new Map<string, SavedPart>();
  readonly #drafts = new Map<string, Draft>();
  #copies: readonly Copy[] = [];
  #order: readonly string[] = [];

  get order(): readonly string[] {
    return this.#order;
  }

  get parts(): Node[] {
    return this.#order.map((key) => this.get(key) as Node);
  }

  /** The one that I edited last comes last. */
  get drafts(): ReadonlyMap<string, Readonly<Draft>> {
    return this.#drafts;
  }

  get copies(): readonly Copy[] {
    return this.#copies;
  }

  get(key: string): Node | undefined {
    return (this.#drafts.get(key) ?? this.#saved.get(key))?.node;
  }

  isSaved(key: string): boolean {
    return this.#saved.has(key);
  }

  edit({ parts, moved, order }: Edit): void {
    const survivor = [...parts].find(([, node]) => node)?.[0];
    for (const key of moved) this.#draftOf(key).placed = true;
    for (const [key, node] of parts) {
      const draft = this.#draftOf(key);
      draft.placed = node !== undefined && (draft.placed || !draft.node);
      draft.node = node;
      draft.mergedInto = node ? undefined : survivor;
    }
    if (!order) {
      this.#dropUnchanged(parts.keys());
      return;
    }
    for (const draft of this.#drafts.values()) {
      const heir = draft.mergedInto;
      if (heir && parts.has(heir) && !parts.get(heir)) draft.mergedInto = survivor;
    }
    this.#setOrder(order);
    this.#reorder();
  }

  /** Takes one change from the hub, `mine` if it is my save. `undefined` is a deletion. */
  receive(parts: ReadonlyMap<string, SavedPart | undefined>, mine = false): void {
    let reordered = false;
    for (const [key, part] of parts) {
      reordered ||= this.#saved.get(key)?.pos !== part?.pos;
      if (part) this.#saved.set(key, part);
      else this.#saved.delete(key);
    }
    const draftCount = this.#drafts.size;
    for (const key of parts.keys()) this.#rebase(key, mine);
    this.#copies = this.#copies.filter(
      ({ key, node }) => !parts.has(key) || !same(node, parts.get(key)?.node),
    );
    if (reordered || this.#drafts.size !== draftCount) this.#reorder();
    if (mine) this.endSave();
    else this.#dropUnchanged(parts.keys());
  }

  /** Takes a snapshot. */
  load(parts: ReadonlyMap<string, SavedPart>): void {
    const gone = [...this.#saved.keys()].map((key) => [key, undefined] as const);
    this.receive(new Map<string, SavedPart | undefined>([...gone, ...parts]));
  }

  /** Puts parts back to their saved state, and keeps my words as copies. */
  shelve(keys: readonly string[], reason: CopyReason): void {
    for (const key of keys) this.#shelve(key, reason);
    this.#reorder();
  }

  /** Returns the ops that store my drafts, except the `withheld`. They stay drafts meanwhile. */
  beginSave(withheld: (key: string) => boolean = () => false): Op[] {
    const ops: Op[] = [];
    for (const [key, draft] of this.#drafts) {
      // Deleting a merged part without saving its heir would drop its words from the article.
      if (withheld(key) || (draft.mergedInto && withheld(draft.mergedInto))) continue;
      draft.sent = { node: draft.node, placed: draft.placed };
      if (!draft.node) ops.push({ op: "delete", key });
    }
    let after: string | null = null;
    for (const key of this.#order) {
      const draft = this.#drafts.get(key);
      if (draft?.sent) ops.push(...opsOf(key, draft, after));
      if (draft?.sent || !draft?.placed) after = key;
    }
    return ops;
  }

  /** Says that the save has been answered, one way or the other. */
  endSave(): void {
    for (const draft of this.#drafts.values()) draft.sent = undefined;
    this.#dropUnchanged(this.#drafts.keys());
  }

  /** Takes up the drafts of an earlier visit, which come in the order of the article. */
  recover(drafts: readonly (Draft & { key: string; after: string | null })[]): void {
    const occupied = new Set(this.#drafts.keys());
    const taken = new Map<string, Draft>();
    for (const { key, after, ...draft } of drafts) {
      // Its words are in an heir that becomes a copy, so deleting it would take them from the article.
      if (draft.mergedInto && occupied.has(draft.mergedInto)) continue;
      if (occupied.has(key)) {
        if (draft.node)
          this.keep({ id: newId(), key, node: draft.node, after, reason: "recovered" });
        continue;
      }
      this.#drafts.set(key, draft);
      taken.set(key, draft);
      const needsPlace = draft.node && (draft.placed || !this.#order.includes(key));
      if (needsPlace) this.#order = placeAfter(this.#order, key, after);
    }
    for (const [key, draft] of taken) {
      this.#rebase(key, false);
      draft.sent = undefined;
    }
    this.#reorder();
  }

  /** Adds a copy, unless the article or another copy says the same. */
  keep(copy: Copy): void {
    const { key, node } = copy;
    const known = this.#copies.some((other) => other.key === key && same(other.node, node));
    if (!known && !same(node, this.get(key))) this.#copies = [...this.#copies, copy];
  }

  dropCopy(id: string): void {
    const [dropped, ...later] = this.#copies.slice(
      this.#copies.findIndex((copy) => copy.id === id),
    );
    // Parts that are put back one by one keep their order.
    if (dropped && this.get(dropped.key) && !this.isSaved(dropped.key)) {
      for (const copy of later) {
        if (copy.after === dropped.after && !this.get(copy.key)) copy.after = dropped.key;
      }
    }
    this.#copies = this.#copies.filter((copy) => copy.id !== id);
  }

  /** Returns the edit that puts a copy in the place of the current version. */
  editFrom({ key, node, after }: Copy): Edit {
    const edit = { parts: new Map([[key, node]]), moved: [] };
    if (!node) return { ...edit, order: this.#order.filter((other) => other !== key) };
    return this.get(key) ? edit : { ...edit, order: placeAfter(this.#order, key, after) };
  }

  discardAll(): void {
    this.#drafts.clear();
    this.#copies = [];
    this.#reorder();
  }

  #draftOf(key: string): Draft {
    const base = this.#saved.get(key)?.node;
    const draft = this.#drafts.get(key) ?? { node: base, base, placed: false };
    this.#drafts.delete(key);
    this.#drafts.set(key, draft);
    return draft;
  }

  /** Decides whether a draft can go on from the version that is now saved. */
  #rebase(key: string, mine: boolean): void {
    const draft = this.#drafts.get(key);
    const saved = this.#saved.get(key)?.node;
    if (!draft) return;
    const { node, base, sent } = draft;
    // The hub may have stored it in another form.
    if (mine && sent && node === sent.node) draft.node = saved;
    const expected = same(saved, base) || same(saved, node) || (sent && same(saved, sent.node));
    if (mine || expected) draft.base = saved;
    else this.#shelve(key, saved ? "changed" : "deleted");
  }

  #shelve(key: string, reason: CopyReason): void {
    const draft = this.#drafts.get(key);
    if (!draft) return;
    this.#drafts.delete(key);
    const { node, base } = draft;
    // A move has no words to keep. Nor has a deletion, but I must learn that the part lives on.
    if (node ? !same(node, base) || reason === "recovered" : reason === "changed") {
      const after = keyBefore(this.#order, this.#order.indexOf(key));
      this.keep({ id: newId(), key, node, reason, after });
    }
    for (const [other, { mergedInto }] of this.#drafts) {
      if (mergedInto === key) this.#drafts.delete(other);
    }
  }

  /** Lays my new and moved parts over the saved order, and notes which still differ from it. */
  #reorder(): void {
    const savedOrder = [...this.#saved]
      .sort(([, a], [, b]) => (a.pos < b.pos ? -1 : 1))
      .map(([key]) => key);
    const floating = new Set<string>();
    for (const [key, { node, placed, sent }] of this.#drafts) {
      if (node && (placed || sent?.placed || !this.#saved.has(key))) floating.add(key);
    }
    const fixed = savedOrder.filter((key) => this.get(key) && !floating.has(key));
    this.#setOrder(arrange(fixed, floating, this.#order));
    const weight = (key: string) => (floating.has(key) ? FLOATING_WEIGHT : 1);
    const moved = new Set(movedKeys(savedOrder, this.#order, weight));
    for (const [key, draft] of this.#drafts) {
      draft.placed = floating.has(key) && (moved.has(key) || !this.#saved.has(key));
    }
    this.#dropUnchanged(this.#drafts.keys());
  }

  #setOrder(order: readonly string[]): void {
    const previous = this.#order;
    const present = new Set(order);
    this.#order = order;
    for (const copy of this.#copies) {
      const own = previous.indexOf(copy.key);
      const index = own < 0 ? previous.indexOf(copy.after ?? "") + 1 : own;
      if (own >= 0 || index > 0) copy.after = keyBefore(previous, index, (key) => present.has(key));
    }
  }

  #dropUnchanged(keys: Iterable<string>): void {
    for (const key of keys) {
      const draft = this.#drafts.get(key);
      if (draft && !draft.sent && !draft.placed && same(draft.node, draft.base))
        this.#drafts.delete(key);
    }
  }
}

function opsOf(key: string, { node, base, placed }: Draft, after: string | null): Op[] {
  const value = toValue(node as Node);
  if (!base) return [{ op: "insert", key, after, value }];
  const ops: Op[] = same(node, base) ? [] : [{ op: "edit", key, value }];
  return placed ? [...ops, { op: "move", key, after }] : ops;
}
