// Drafts travel in the cursor, so that the others see them as they are typed.
import type { Node, Schema } from "@tiptap/pm/model";
import type { Doc } from "../../doc.js";
import type { Value } from "../model/allow-list.js";
import type { Manuscript } from "../model/manuscript.js";
import { keyBefore } from "../model/order.js";
import { readPart, toValue } from "../model/parts.js";

type SharedDraft = { key: string; value?: Value; after?: string | null };

/** Someone else's draft. */
export interface LiveDraft {
  /** Undefined if they have deleted the part. */
  node: Node | undefined;
  after: string | null;
}

/** What a draft takes in the cursor beside its value: two keys and the punctuation. */
const OVERHEAD = 120;

/** Returns as many of my drafts as fit into `limit` bytes, preferring those that I edited last. */
export function draftsToShare(manuscript: Manuscript, limit: number): SharedDraft[] {
  const chosen = new Map<string, SharedDraft>();
  let room = limit - OVERHEAD;
  for (const [key, { node }] of [...manuscript.drafts].reverse()) {
    const value = node && toValue(node);
    room -= OVERHEAD + new TextEncoder().encode(JSON.stringify(value)).length;
    if (room < 0) break;
    chosen.set(key, { key, value });
  }
  const { order } = manuscript;
  const isVisible = (key: string) => chosen.has(key) || manuscript.isSaved(key);
  for (const [key, draft] of chosen) {
    if (manuscript.drafts.get(key)?.placed)
      draft.after = keyBefore(order, order.indexOf(key), isVisible);
  }
  return [...chosen.values()];
}

/** Reads the others' cursors, each state once. */
export class LiveDrafts {
  readonly #doc: Doc;
  readonly #schema: Schema;
  readonly #read = new WeakMap<object, Map<string, LiveDraft>>();

  constructor(doc: Doc, schema: Schema) {
    this.#doc = doc;
    this.#schema = schema;
  }

  /** Only a part's holder gets to show a draft of it. */
  current(): Map<string, LiveDraft> {
    const drafts = new Map<string, LiveDraft>();
    for (const { member, state } of this.#doc.cursors) {
      if (typeof state !== "object" || state === null) continue;
      const theirs = this.#read.get(state) ?? this.#parse(state);
      this.#read.set(state, theirs);
      for (const [key, draft] of theirs) {
        const { state, lock } = this.#doc.lockOf(key);
        if (state !== "mine" && lock?.session === member.session) drafts.set(key, draft);
      }
    }
    return drafts;
  }

  #parse(state: object): Map<string, LiveDraft> {
    const drafts = new Map<string, LiveDraft>();
    for (const entry of "drafts" in state && Array.isArray(state.drafts) ? state.drafts : []) {
      const { key, value, after } = entry ?? {};
      if (typeof key !== "string") continue;
      const node = readPart(this.#schema, key, value);
      if (node || value === undefined)
        drafts.set(key, { node, after: typeof after === "string" ? after : null });
    }
    return drafts;
  }
}
