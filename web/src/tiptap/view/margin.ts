import type { Node } from "@tiptap/pm/model";
import { type EditorState, Plugin, PluginKey, type Transaction } from "@tiptap/pm/state";
import { Decoration, DecorationSet } from "@tiptap/pm/view";
import { newId } from "../../ids.js";
import type { Copy } from "../model/manuscript.js";
import { keyOf } from "../model/parts.js";
import type { LiveDraft } from "../sync/live-drafts.js";
import { ConflictBox } from "./conflict-box.js";
import { LockDetails } from "./lock-details.js";
import { LockMark } from "./lock-mark.js";
import type { Stage } from "./stage.js";

const decorations = new PluginKey<DecorationSet>("collabhubMargin");

/** Holds what a `Margin` has placed between the parts. */
export function marginPlugin(): Plugin<DecorationSet> {
  return new Plugin({
    key: decorations,
    state: {
      init: () => DecorationSet.empty,
      apply: (tr, set) => tr.getMeta(decorations) ?? set.map(tr.mapping, tr.doc),
    },
    props: { decorations: (state) => decorations.getState(state) },
  });
}

/** What stands between the parts: lock marks, other people's new parts, and conflicts. */
export class Margin {
  readonly details: LockDetails;
  readonly #stage: Stage;
  #marks = new Map<string, LockMark>();
  #boxes = new Map<Copy, ConflictBox>();

  constructor(stage: Stage) {
    this.#stage = stage;
    this.details = new LockDetails(stage);
  }

  /** Brings the elements up to date, and says whether it had to move any by way of `tr`. */
  update(state: EditorState, tr: Transaction, live: ReadonlyMap<string, LiveDraft>): boolean {
    this.#renew(live);
    const widgets = this.#layOut(tr.doc, live);
    const old =
      decorations
        .getState(state)
        ?.find()
        .sort((a, b) => a.spec.side - b.spec.side) ?? [];
    const isInPlace = ({ pos, dom }: Widget, index: number) =>
      old[index]?.from === pos && old[index].spec.dom === dom;
    if (!tr.docChanged && old.length === widgets.length && widgets.every(isInPlace)) return false;
    tr.setMeta(decorations, DecorationSet.create(tr.doc, widgets.map(decorate)));
    return true;
  }

  /** Returns whether the part has a lock to tell about. */
  openDetails(key: string): boolean {
    const mark = this.#marks.get(key);
    if (mark) this.details.toggle(key, mark.symbol);
    return mark !== undefined;
  }

  conflictOf(key: string): HTMLElement | undefined {
    return [...this.#boxes].find(([copy]) => copy.key === key)?.[1].dom;
  }

  #renew(live: ReadonlyMap<string, LiveDraft>): void {
    const stage = this.#stage;
    const { doc, manuscript, locks } = stage.desk;
    const marks = new Map<string, LockMark>();
    // Under a lock on everything, only the parts that are being changed get a symbol.
    const keys = [
      ...doc.locks.map(({ key }) => key),
      ...live.keys(),
      ...manuscript.drafts.keys(),
      ...locks.lost,
    ];
    for (const key of new Set(keys)) {
      const isShown = manuscript.get(key) ?? live.get(key)?.node;
      if (!isShown || doc.lockOf(key).state === "none") continue;
      const mark = this.#marks.get(key) ?? new LockMark(stage, key, () => this.openDetails(key));
      mark.update(live.get(key));
      marks.set(key, mark);
    }
    this.#marks = marks;
    this.#boxes = new Map(
      manuscript.copies.map((copy) => [
        copy,
        this.#boxes.get(copy) ?? new ConflictBox(stage, copy),
      ]),
    );
    for (const box of this.#boxes.values()) box.update();
  }

  #layOut(doc: Node, live: ReadonlyMap<string, LiveDraft>): Widget[] {
    const { manuscript } = this.#stage.desk;
    // By the key of the part that they follow, which may itself be someone's new part.
    const followers = new Map<string | null, { key?: string; dom: HTMLElement }[]>();
    const follow = (after: string | null, dom: HTMLElement, key?: string) =>
      followers.set(after, [...(followers.get(after) ?? []), { key, dom }]);
    for (const [{ key, after }, { dom }] of this.#boxes)
      follow(manuscript.get(key) ? key : after, dom);
    for (const [key, { dom }] of this.#marks) {
      if (!manuscript.get(key)) follow(live.get(key)?.after ?? null, dom, key);
    }

    const widgets: Widget[] = [];
    const placeFollowers = (after: string | null, pos: number) => {
      const waiting = followers.get(after) ?? [];
      followers.delete(after);
      for (const { key, dom } of waiting) {
        widgets.push({ pos, dom });
        if (key) placeFollowers(key, pos);
      }
    };
    placeFollowers(null, 0);
    doc.forEach((part, pos) => {
      const mark = this.#marks.get(keyOf(part));
      if (mark) widgets.push({ pos, dom: mark.dom });
      placeFollowers(keyOf(part), pos + part.nodeSize);
    });
    for (const after of followers.keys()) placeFollowers(after, doc.content.size);
    return widgets;
  }
}

interface Widget {
  pos: number;
  dom: HTMLElement;
}

/** The key keeps an element in the page, with its focus, while others come and go around it. */
function decorate({ pos, dom }: Widget, side: number): Decoration {
  dom.dataset.widget ??= newId();
  const key = dom.dataset.widget;
  return Decoration.widget(pos, dom, {
    key,
    dom,
    side,
    ignoreSelection: true,
    stopEvent: () => true,
  });
}
