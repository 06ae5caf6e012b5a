import { Connection, type ConnectionStatus } from "./connection.js";
import { type Draft, type LocalCopy, opOf, type SaveStatus } from "./edits.js";
import type { LockStatus } from "./locks.js";
import { followPage } from "./page.js";
import type { Cursor, User } from "./presence.js";
import {
  type Ask,
  checkSize,
  type Json,
  type Limits,
  type Lock,
  type Member,
  type Op,
  type Part,
  type Problem,
} from "./protocol.js";
import { type Me, type Result, Session, type WriteOptions } from "./session.js";
import { type SocketClass, socketUrl } from "./socket.js";
import { type Clock, systemClock, Throttle } from "./time.js";
import { type TokenSource, Tokens } from "./tokens.js";
import type { Update } from "./updates.js";

const CURSOR_INTERVAL = 50;
const RENEWALS_PER_TTL = 4;

export interface Options {
  /** Where the hub is mounted: an http(s) or ws(s) address, or one relative to the page. */
  url: string | URL;
  /** The document's id. */
  doc: string;
  token: TokenSource;
  /** Hears of problems that answer no call, such as a failed token refresh. */
  onError?: (problem: Problem) => void;
  /** Needed where there is no global one, as in Node 20. */
  WebSocket?: SocketClass;
  /** Replaces the system's timers, for tests. */
  clock?: Clock;
}

export interface LockOptions {
  /** Milliseconds of inactivity after which the lock expires. */
  ttl?: number;
  /** Takes the keys from my own other tabs. */
  takeover?: boolean;
}

type Key<Parts> = keyof Parts & string;

/**
 * One open document. Whatever it returns keeps its identity until it changes, and is not to be
 * modified. `Parts` maps keys to the types of their values.
 */
export class Doc<Parts extends object = Record<string, Json>, CursorState = Json> {
  readonly id: string;
  /** Fulfils when the document has first loaded. Rejects if it is closed before that. */
  readonly ready: Promise<void>;

  readonly #session: Session;
  readonly #connection: Connection;
  readonly #report: (problem: Problem) => void;
  readonly #renewal: Throttle;
  readonly #cursorSending: Throttle;
  /** The keys whose locks `edit` has asked for since my last release, and is waiting for. */
  #asking = new Set<string>();
  /** How many of my requests that release locks are unanswered. */
  #releasing = 0;
  #cursor: string | undefined;

  constructor({ url, doc, token, onError, clock = systemClock, ...options }: Options) {
    const address = socketUrl(url, doc);
    const Socket: SocketClass | undefined = options.WebSocket ?? globalThis.WebSocket;
    if (!Socket) throw new TypeError("there is no global WebSocket: pass one as an option");
    this.id = doc;
    // In a microtask, the handler can neither interrupt the client nor break it by throwing.
    this.#report = (problem) => queueMicrotask(() => onError?.(problem));
    this.#renewal = new Throttle(clock, () => this.#renew());
    this.#cursorSending = new Throttle(clock, () => this.#sendCursor());
    this.#session = new Session(clock);
    this.#connection = new Connection({
      session: this.#session,
      tokens: new Tokens(token, clock),
      clock,
      dial: () => new Socket(address),
      onStatus: () => this.#statusChanged(),
      onError: this.#report,
    });
    const leavePage = followPage(this.#connection);
    this.ready = new Promise((resolve, reject) => {
      this.subscribe(({ changes }) => {
        // A lock that was handed over may need renewing sooner than my others do.
        if (changes.some(({ unasked }) => unasked)) this.#renewal.reset();
        if (this.status === "online") resolve();
        if (this.status !== "closed") return;
        leavePage();
        reject(Object.assign(new Error(), this.error));
      });
    });
    this.ready.catch(() => {}); // Awaiting it is optional.
    this.#connection.connect();
  }

  /** Calls `listener` after anything has changed. Returns a function that stops it. */
  readonly subscribe = (listener: (update: Update) => void): (() => void) =>
    this.#session.updates.subscribe(listener);

  get status(): ConnectionStatus {
    return this.#connection.status;
  }

  /** Why the document is not online, if that is known. */
  get error(): Problem | undefined {
    return this.#connection.error;
  }

  get saveStatus(): SaveStatus {
    return this.#session.edits.status;
  }

  /** Whether writes are waiting for the hub, whatever else `saveStatus` has to say. */
  get saving(): boolean {
    return this.#session.edits.saving;
  }

  get kind(): string | undefined {
    return this.#session.welcome?.kind;
  }

  get title(): string {
    return this.#session.replica.title;
  }

  get epoch(): string | undefined {
    return this.#session.replica.epoch;
  }

  /** The number of the last change that has arrived. */
  get seq(): number {
    return this.#session.replica.seq;
  }

  get me(): Me | undefined {
    return this.#session.me;
  }

  /** One entry per session, mine included. */
  get members(): readonly Member[] {
    return this.#session.replica.presence.members;
  }

  /** One entry per person. */
  get users(): readonly User[] {
    return this.#session.replica.presence.users;
  }

  /** How many further readers are counted but not listed. */
  get unlisted(): number {
    return this.#session.replica.unlisted;
  }

  /** The other members' cursors. */
  get cursors(): readonly Cursor<CursorState>[] {
    return this.#session.replica.presence.cursors as readonly Cursor<CursorState>[];
  }

  get locks(): readonly Lock[] {
    return this.#session.replica.locks.all;
  }

  /** Everyone's requests for a lock, first in line first. */
  get asks(): readonly Ask[] {
    return this.#session.replica.asks;
  }

  /** The parts as the hub has confirmed them, without my edits. The map changes in place. */
  get confirmed(): ReadonlyMap<string, Part> {
    return this.#session.replica.parts;
  }

  get limits(): Limits | undefined {
    return this.#session.welcome?.limits;
  }

  get drafts(): readonly Draft[] {
    return this.#session.edits.drafts;
  }

  /** The edits that were refused or whose fate is unknown, until each is restored or discarded. */
  get copies(): readonly LocalCopy[] {
    return this.#session.edits.copies;
  }

  /** The hub's time, against which a lock's `since` and `expires` are to be read. */
  now(): number {
    return this.#connection.now();
  }

  /** Returns my draft, or else my pending write, or else the confirmed value. */
  get<K extends Key<Parts>>(key: K): Parts[K] | undefined {
    return this.#session.edits.get(key) as Parts[K] | undefined;
  }

  /** Iterates over every key and its value, as `get` returns it. */
  entries(): IterableIterator<[string, Json]> {
    return this.#session.edits.entries();
  }

  /**
   * Holds `value` as a draft until `save`, and asks for the key's lock without waiting. Call it
   * when editing starts and at each keystroke: the first call fixes what the user has seen.
   */
  edit<K extends Key<Parts>>(key: K, value: Parts[K] | undefined = this.get(key)): void {
    this.#session.edits.setDraft(key, value as Json | undefined);
    this.#askForLock(key);
    this.touch();
    this.#session.updates.publish();
  }

  /** Writes all drafts, or those of `keys`, as one change. */
  save({ keys, unlock }: { keys?: readonly Key<Parts>[]; unlock?: boolean } = {}): Promise<Result> {
    const chosen = keys && new Set<string>(keys);
    const drafts = this.drafts.filter(({ key }) => chosen?.has(key) ?? true);
    return this.write(drafts.map(opOf), { unlock });
  }

  /** Drops a draft. Its lock stays. */
  revert(key: Key<Parts>): void {
    this.#session.edits.dropDraft(key);
    this.#session.updates.publish();
  }

  set<K extends Key<Parts>>(key: K, value: Parts[K], options?: WriteOptions): Promise<Result> {
    return this.write([{ op: "set", key, value }], options);
  }

  delete(key: Key<Parts>, options?: WriteOptions): Promise<Result> {
    return this.write([{ op: "delete", key }], options);
  }

  /** Applies all of `ops` or none. */
  write(ops: readonly Op[], options?: WriteOptions): Promise<Result> {
    const result = this.#session.write(ops, options);
    if (options?.unlock) this.#noteRelease(result);
    return this.#published(result);
  }

  /** Writes a local copy again, on top of the current values. */
  restore(copy: LocalCopy): Promise<Result> {
    this.#session.edits.protect(copy.ops);
    const result = this.#session.write(copy.ops);
    this.discard(copy);
    return this.#published(result);
  }

  discard(copy: LocalCopy): void {
    this.#session.edits.dropCopy(copy);
    this.#session.updates.publish();
  }

  /** Tells who holds the lock that covers `key`, and whether I lost it. */
  lockOf(key: string): LockStatus {
    return this.#session.replica.locks.statusOf(key);
  }

  /** Takes all of `keys` or none. `*` is the whole document. */
  async lock(keys: string | readonly string[], options: LockOptions = {}): Promise<Result> {
    const { ttl, takeover } = options;
    const result = await this.#session.lock([keys].flat(), ttl && Math.round(ttl), takeover);
    // The grant renewed my other locks, and this one may need renewing sooner than they do.
    if (result.ok) this.#renewal.reset();
    return result;
  }

  /** Releases `keys`, or all my locks. With `force`, an admin releases anyone's. */
  unlock(keys?: string | readonly string[], options: { force?: boolean } = {}): Promise<Result> {
    const list = keys === undefined ? undefined : [keys].flat();
    const result = this.#session.unlock(list, options.force);
    this.#noteRelease(result);
    return this.#published(result);
  }

  /** Gets in line for a lock. The change that frees it grants it to the first in line. */
  ask(key: string, { ttl }: Pick<LockOptions, "ttl"> = {}): Promise<Result> {
    return this.#session.ask(key, ttl && Math.round(ttl));
  }

  /** Leaves the line for `key`, or every line. */
  withdraw(key?: string): Promise<Result> {
    return this.#session.withdraw(key);
  }

  /** Says that the user is active, which keeps my locks. It is cheap enough for every event. */
  touch(): void {
    if (this.status === "online") this.#renewal.request();
  }

  /** Shows the others where I am. `null` clears it. */
  setCursor(state: CursorState | null): void {
    this.#cursor = JSON.stringify(state ?? null);
    if (this.status === "online") this.#cursorSending.request();
  }

  /** Leaves for good. Edits that are not confirmed by now become local copies. */
  close(): void {
    this.#connection.close({ code: "closed", message: "the document was closed" });
  }

  /** Tells subscribers before returning, as a controlled input needs if it is to keep its caret. */
  #published(result: Promise<Result>): Promise<Result> {
    this.#session.updates.publish();
    return result;
  }

  #askForLock(key: string): void {
    const { state, lock } = this.lockOf(key);
    const asking = this.#asking;
    // A lock that still shows as mine may be gone by the time the hub has caught up with me.
    const needed = state === "mine" ? this.#releasing > 0 : !lock;
    if (!needed || asking.has(key)) return;
    asking.add(key);
    this.lock(key).then(() => asking.delete(key));
  }

  #noteRelease(answer: Promise<Result>): void {
    this.#asking = new Set();
    this.#releasing++;
    answer.then(() => this.#releasing--);
  }

  #statusChanged(): void {
    this.#renewal.reset();
    this.#cursorSending.reset();
    if (this.status === "online" && this.#cursor) this.#cursorSending.request();
  }

  #renew(): number {
    const ttls = this.#session.replica.locks.mine.map(({ ttl }) => ttl);
    if (!ttls.length) return 0;
    this.#session.renew();
    return Math.min(...ttls) / RENEWALS_PER_TTL;
  }

  #sendCursor(): number {
    const state = this.#cursor ?? "null";
    const tooLarge = checkSize("cursor", state, this.limits?.cursor);
    if (tooLarge) this.#report(tooLarge);
    else this.#connection.send(`{"type":"cursor","state":${state}}`);
    return CURSOR_INTERVAL;
  }
}

/** Opens a document. It can be used at once; `ready` says when it has loaded. */
export function connect<Parts extends object = Record<string, Json>, CursorState = Json>(
  options: Options,
): Doc<Parts, CursorState> {
  return new Doc(options);
}
