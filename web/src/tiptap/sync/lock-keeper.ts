import type { Doc } from "../../doc.js";
import type { Loss } from "../../locks.js";
import { type Change, EVERYTHING, type Lock } from "../../protocol.js";
import type { NameOf } from "../labels.js";
import type { Notify } from "./notices.js";

/**
 * By default the hub grants an owner 1,000 keys. A long paste stops short of that, to leave room
 * for the parts that I go on to type in. A save needs no locks.
 */
const BULK_LIMIT = 900;
const SMALL_EDIT = 10;

/** Gets the locks for my edits without making them wait, and tells what becomes of them. */
export class LockKeeper {
  readonly #doc: Doc;
  readonly #notify: Notify;
  readonly #nameOf: NameOf;
  readonly #onRefusal: (keys: string[], lock: Lock) => void;
  readonly #requested = new Set<string>();
  #held: string[] = [];
  #lost: string[] = [];

  constructor(
    doc: Doc,
    notify: Notify,
    nameOf: NameOf,
    onRefusal: (keys: string[], lock: Lock) => void,
  ) {
    this.#doc = doc;
    this.#notify = notify;
    this.#nameOf = nameOf;
    this.#onRefusal = onRefusal;
  }

  /** The keys of my locks. */
  get held(): readonly string[] {
    return this.#held;
  }

  /** The keys whose locks went without my releasing them. */
  get lost(): readonly string[] {
    return this.#lost;
  }

  /** Someone else's lock on a part. My other tab is someone else. */
  readonly foreign = (key: string): Lock | undefined => {
    const { state, lock } = this.#doc.lockOf(key);
    return state === "mine" ? undefined : lock;
  };

  /** Requests those of `keys` that are not mine yet, the first ones first. */
  async claim(keys: readonly string[], takeover?: boolean): Promise<void> {
    const room = Math.max(BULK_LIMIT - this.#held.length - this.#requested.size, SMALL_EDIT);
    const wanted = [...new Set(keys)]
      .filter((key) => !this.#requested.has(key) && this.#doc.lockOf(key).state !== "mine")
      .slice(0, room);
    if (!wanted.length) return;
    for (const key of wanted) this.#requested.add(key);
    const result = await this.#doc.lock(wanted, { takeover });
    for (const key of wanted) this.#requested.delete(key);
    const obstacles = (!result.ok && result.error.locks) || [];
    const [first] = obstacles;
    if (!first) return;
    const isRefused = (key: string) =>
      obstacles.some((lock) => lock.key === key || lock.key === EVERYTHING);
    this.#onRefusal(wanted.filter(isRefused), first);
    // A request is all or none, so the others were not granted either.
    await this.claim(
      wanted.filter((key) => !isRefused(key)),
      takeover,
    );
  }

  /** Call it after each update of the document. */
  review(changes: readonly Change[]): void {
    const doc = this.#doc;
    const session = doc.me?.session;
    const losses = new Map<string, Loss & { keys: string[] }>();
    for (const key of this.#held) {
      const { loss } = doc.lockOf(key);
      if (!loss) continue;
      const cause = JSON.stringify(loss);
      if (!losses.has(cause)) losses.set(cause, { ...loss, keys: [] });
      losses.get(cause)?.keys.push(key);
    }
    this.#lost = [...this.#lost, ...this.#held].filter((key) => doc.lockOf(key).loss);
    this.#held = doc.locks
      .filter((lock) => session && lock.session === session)
      .map(({ key }) => key);
    if (doc.status === "closed") return;
    for (const loss of losses.values()) {
      if (loss.by) loss.by = { ...loss.by, name: this.#nameOf(loss.by) };
      this.#notify({ type: "lock-lost", ...loss });
    }
    for (const ask of changes.flatMap(({ unasked = [] }) => unasked)) {
      const granted = ask.session === session && this.#held.includes(ask.key);
      if (granted) this.#notify({ type: "granted", key: ask.key });
    }
  }
}
