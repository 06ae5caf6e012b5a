import { type Author, type Change, EVERYTHING, type Lock, type UnlockReason } from "./protocol.js";

/** Why a lock went that I did not release. */
export interface Loss {
  /** `disconnected`: it went while I was away, and the hub could not say how. */
  reason: Exclude<UnlockReason, "released"> | "disconnected";
  /** Who forced it or took it over. */
  by?: { user: string; name: string };
}

export type LockStatus =
  | { state: "none"; lock?: undefined; loss?: undefined }
  | { state: "mine" | "theirs"; lock: Lock; loss?: undefined }
  | { state: "lost-free"; lock?: undefined; loss: Loss }
  | { state: "lost-theirs"; lock: Lock; loss: Loss };

const NONE: LockStatus = { state: "none" };

/** One owner's locks. A renewal is noted once here, so it costs the same however many there are. */
interface Holding {
  keys: Set<string>;
  renewedAt: number;
}

/** The document's locks as the hub announced them, and those that I lost. */
export class Locks {
  readonly #locks = new Map<string, Lock>();
  readonly #holdings = new Map<string, Holding>();
  /** A key with `undefined` is exempt from a loss of `*`. */
  readonly #losses = new Map<string, Loss | undefined>();
  readonly #statuses = new Map<string, LockStatus>();
  #list: Lock[] | undefined;
  #session: string | undefined;

  get all(): readonly Lock[] {
    this.#list ??= [...this.#locks.values()].map((lock) => this.#withRenewal(lock));
    return this.#list;
  }

  get mine(): Lock[] {
    return this.all.filter((lock) => this.#isMine(lock));
  }

  statusOf(key: string): LockStatus {
    const status = this.#statuses.get(key) ?? this.#findStatus(key);
    if (status !== NONE) this.#statuses.set(key, status);
    return status;
  }

  /** Says which session is mine. The locks of an earlier one are lost. */
  identify(session: string): void {
    if (session === this.#session) return;
    this.#loseMine({ reason: "disconnected" });
    this.#session = session;
    this.#invalidate();
  }

  /** Replaces the table. Those of my locks that are not in it are lost, for `reason`. */
  load(locks: readonly Lock[], reason: Loss["reason"] = "disconnected"): void {
    this.#loseMine({ reason });
    this.#locks.clear();
    this.#holdings.clear();
    for (const lock of locks) this.#add(lock);
    this.#invalidate();
  }

  apply(change: Change): void {
    const { unlocked, locked, renewed, user } = change;
    if (!unlocked && !locked && !renewed) return;
    for (const { key, reason } of unlocked ?? []) {
      if (this.#isMine(this.#remove(key)) && reason !== "released") {
        // My own session is the author when a lesser role costs me my locks.
        const byOther = user !== undefined && change.session !== this.#session;
        const seized = byOther && (reason === "forced" || reason === "taken");
        const loss = seized ? { reason, by: { user, name: change.name ?? user } } : { reason };
        this.#losses.set(key, loss);
      }
    }
    for (const lock of locked ?? []) this.#add(lock);
    const holding = renewed && this.#holdings.get(ownerOf(change));
    if (holding) holding.renewedAt = change.at;
    this.#invalidate();
  }

  /** Forgets that these keys were lost; without `keys`, that any were. */
  forgetLosses(keys: readonly string[] = [EVERYTHING]): void {
    for (const key of keys) this.#forgetLoss(key);
    this.#statuses.clear();
  }

  #forgetLoss(key: string): void {
    if (key === EVERYTHING) this.#losses.clear();
    else if (this.#losses.has(EVERYTHING)) this.#losses.set(key, undefined);
    else this.#losses.delete(key);
  }

  #findStatus(key: string): LockStatus {
    const covering = this.#covering(key);
    const lock = covering && this.#withRenewal(covering);
    if (lock && this.#isMine(lock)) return { state: "mine", lock };
    const loss = this.#losses.get(this.#losses.has(key) ? key : EVERYTHING);
    if (lock) return loss ? { state: "lost-theirs", lock, loss } : { state: "theirs", lock };
    return loss ? { state: "lost-free", loss } : NONE;
  }

  #covering(key: string): Lock | undefined {
    const lock = this.#locks.get(key) ?? this.#locks.get(EVERYTHING);
    if (lock || key !== EVERYTHING) return lock;
    return this.all.find((other) => !this.#isMine(other));
  }

  #isMine(lock: Lock | undefined): boolean {
    return lock?.session !== undefined && lock.session === this.#session;
  }

  #withRenewal(lock: Lock): Lock {
    const expires = (this.#holdings.get(ownerOf(lock))?.renewedAt ?? -Infinity) + lock.ttl;
    return expires > lock.expires ? { ...lock, expires } : lock;
  }

  #add(lock: Lock): void {
    this.#remove(lock.key);
    this.#locks.set(lock.key, lock);
    const owner = ownerOf(lock);
    const holding = this.#holdings.get(owner) ?? { keys: new Set(), renewedAt: -Infinity };
    holding.keys.add(lock.key);
    this.#holdings.set(owner, holding);
    if (this.#isMine(lock)) this.#forgetLoss(lock.key);
  }

  #remove(key: string): Lock | undefined {
    const lock = this.#locks.get(key);
    if (!lock) return undefined;
    this.#locks.delete(key);
    const owner = ownerOf(lock);
    const keys = this.#holdings.get(owner)?.keys;
    keys?.delete(key);
    if (!keys?.size) this.#holdings.delete(owner);
    return lock;
  }

  #loseMine(loss: Loss): void {
    for (const { key } of this.mine) this.#losses.set(key, loss);
  }

  #invalidate(): void {
    this.#list = undefined;
    this.#statuses.clear();
  }
}

function ownerOf({ user, session, owner }: Author): string {
  return JSON.stringify([user, session, owner]);
}
