import { Authorship } from "./authorship.js";
import { Locks } from "./locks.js";
import { Presence } from "./presence.js";
import type { Ask, Change, Part, Welcome } from "./protocol.js";
import type { Updates } from "./updates.js";

/**
 * The document as the hub has confirmed it, always at one `seq`. A snapshot is gathered aside and
 * replaces the state only when it is whole, so a connection may break at any message.
 */
export class Replica {
  readonly presence = new Presence();
  readonly locks = new Locks();
  readonly authorship = new Authorship();
  parts = new Map<string, Part>();
  /** First in line first. */
  asks: readonly Ask[] = [];
  /** Undefined until the first snapshot is whole. */
  epoch: string | undefined;
  seq = 0;
  title = "";
  unlisted = 0;

  readonly #updates: Updates;
  #snapshot: { welcome: Welcome; parts: Map<string, Part> } | undefined;
  /** No key was deleted after this `seq`. It stands in for tombstones, which would only grow. */
  #lastDeletion = 0;
  #session: string | undefined;

  constructor(updates: Updates) {
    this.#updates = updates;
  }

  get awaitsSnapshot(): boolean {
    return this.#snapshot !== undefined;
  }

  /** May say yes for an absent key that did not change, but never no for a key that did. */
  mayHaveChanged(key: string, since: number): boolean {
    return (this.parts.get(key)?.version ?? this.#lastDeletion) > since;
  }

  greet(welcome: Welcome): void {
    this.#snapshot = welcome.snapshot ? { welcome, parts: new Map() } : undefined;
    this.title = welcome.title ?? "";
    this.unlisted = welcome.unlisted ?? 0;
    this.#session = welcome.session;
    this.locks.identify(welcome.session);
    this.presence.clearCursors();
    this.#updates.note();
  }

  addPage(parts: readonly Part[]): void {
    for (const part of parts) this.#snapshot?.parts.set(part.key, part);
  }

  /** Switches to the gathered snapshot, if there is one. */
  finishSnapshot(): void {
    if (!this.#snapshot) return;
    const { welcome, parts } = this.#snapshot;
    this.#snapshot = undefined;
    this.parts = parts;
    this.epoch = welcome.epoch;
    this.seq = this.#lastDeletion = welcome.seq;
    this.presence.load(welcome.members ?? []);
    this.locks.load(welcome.locks ?? []);
    this.asks = requeue([], { asked: welcome.asks });
    Object.assign(this.#updates.note(), { reloaded: true, changes: [] });
  }

  /** Applies the next change, ignores a repeated one, and throws at a gap. */
  apply(change: Change): void {
    const { seq } = change;
    if (seq <= this.seq) return;
    if (seq !== this.seq + 1) throw new Error(`change ${seq} does not follow ${this.seq}`);
    const update = this.#updates.note();
    for (const key of change.deleted ?? []) {
      this.parts.delete(key);
      this.authorship.disclaim(key);
      this.#lastDeletion = seq;
      update.keys.add(key);
    }
    const { set = {} } = change;
    // On a large object, `Object.entries` takes twice as long.
    for (const key of Object.keys(set)) {
      const part = { key, version: seq, value: set[key] };
      this.parts.set(key, part);
      if (change.session === this.#session) this.authorship.claim(part);
      else this.authorship.disclaim(key);
      update.keys.add(key);
    }
    this.locks.apply(change);
    this.presence.apply(change);
    if (change.asked || change.unasked) this.asks = requeue(this.asks, change);
    this.title = change.title ?? this.title;
    this.unlisted = change.unlisted ?? this.unlisted;
    this.seq = seq;
    update.changes.push(change);
  }
}

function requeue(asks: readonly Ask[], { asked = [], unasked = [] }: Partial<Change>): Ask[] {
  const ended = [...unasked, ...asked];
  return asks
    .filter((ask) => !ended.some(({ key, session }) => key === ask.key && session === ask.session))
    .concat(asked)
    .sort((a, b) => a.order - b.order);
}
