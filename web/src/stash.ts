import type { Doc } from "./doc.js";
import { newId } from "./ids.js";
import { mirror } from "./mirror.js";
import { systemClock, Throttle } from "./time.js";

export type DraftStorage = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

/** What an editor stores. The binding gives these lists their meaning. */
interface Unsaved {
  drafts: unknown[];
  copies: unknown[];
}

export type Stashed<Backup> = Backup & {
  /** Whose locks covered the drafts. */
  session?: string;
  /** The page went away in good order, so there is no need to ask whether it is still there. */
  left?: boolean;
  /** Counts the writes, and so tells whether the storage or its mirror is ahead. */
  revision?: number;
};

export interface StashOptions<Backup> {
  doc: Doc;
  user: string;
  storage: DraftStorage | undefined;
  prefix: string;
  /** Returns nothing if everything is saved. */
  backUp(): Backup | undefined;
  onFailure(): void;
}

/** An entry of more characters than this is too slow to write at each keystroke. */
const LARGE_ENTRY = 50_000;
const WRITE_INTERVAL = 200;
/** How long another tab has to answer that it is still there. */
const ROLL_CALL = 1000;

/**
 * Keeps my unsaved text in storage. Each open editor writes an entry of its own, under a name that
 * a duplicated tab does not inherit, and takes up only the entries of editors that are gone.
 */
export class Stash<Backup extends Unsaved> {
  readonly #options: StashOptions<Backup>;
  readonly #family: string;
  readonly #name: string;
  readonly #mirror: typeof mirror | undefined;
  readonly #channel: BroadcastChannel;
  readonly #answered = new Set<string>();
  readonly #listening = new AbortController();
  readonly #writing = new Throttle(systemClock, () => {
    this.#write();
    return WRITE_INTERVAL;
  });
  #length = 0;
  #revision = 0;
  #left = false;
  #failing = false;

  constructor(options: StashOptions<Backup>) {
    this.#options = options;
    this.#family = JSON.stringify([options.prefix, options.user, options.doc.id]);
    this.#name = this.#family + newId();
    this.#mirror = options.storage ? undefined : mirror;
    this.#channel = new BroadcastChannel(this.#family);
    this.#channel.onmessage = ({ data }) => {
      if (data.calling === this.#name) this.#channel.postMessage({ present: this.#name });
      if (data.present) this.#answered.add(data.present);
    };
    const { signal } = this.#listening;
    addEventListener("pagehide", () => this.#setLeft(true), { signal });
    addEventListener("pageshow", () => this.#setLeft(false), { signal });
    // A hidden tab's timers are slow, and it may be discarded without a word.
    addEventListener("visibilitychange", () => this.#write(), { signal });
  }

  /** The entries of this user's other editors of this document, whether open or gone. */
  others(): Map<string, Stashed<Backup>> {
    const entries = new Map<string, Stashed<Backup>>();
    this.#attempt((storage) => {
      for (let index = 0; index < storage.length; index++) {
        const name = storage.key(index);
        if (!name?.startsWith(this.#family) || name === this.#name) continue;
        const entry = parse<Backup>(storage.getItem(name));
        if (entry) entries.set(name, entry);
      }
    });
    return entries;
  }

  /** Hands each abandoned entry to `take`, and replaces it by my own. */
  async adopt(take: (entry: Stashed<Backup>) => void): Promise<void> {
    // Only the entries of editors that crashed have to wait for the mirror.
    for (const [name, { left }] of this.others()) if (left) this.#takeOver(name, take);
    await this.repair();
    if (this.#listening.signal.aborted) return;
    for (const [name, entry] of this.others()) {
      if (entry.left) this.#takeOver(name, take);
      else this.#callRoll(name, entry, () => this.#takeOver(name, take));
    }
  }

  /** Puts back what the storage has lost in a crash of the browser. */
  async repair(): Promise<void> {
    const mirrored = (await this.#mirror?.startingWith(this.#family)) ?? [];
    const stored = this.others();
    for (const { name, value } of mirrored) {
      const isAhead = (parse(value)?.revision ?? 0) > (stored.get(name)?.revision ?? 0);
      if (isAhead && name !== this.#name) this.#attempt((storage) => storage.setItem(name, value));
    }
  }

  remove(name: string): void {
    this.#mirror?.remove(name);
    this.#attempt((storage) => storage.removeItem(name));
  }

  /** Removes my own entry, also after `close`. */
  discard(): void {
    this.remove(this.#name);
  }

  /** Writes at once, or very soon if there is much to write. */
  update(): void {
    if (this.#listening.signal.aborted) return;
    if (this.#length > LARGE_ENTRY) this.#writing.request();
    else this.#write();
  }

  /** Leaves my entry to the next editor. */
  close(): void {
    if (this.#listening.signal.aborted) return;
    this.#setLeft(true);
    this.#writing.reset();
    this.#listening.abort();
    this.#channel.close();
  }

  /** A tab that is offline still answers, and one that is frozen is still a member. */
  #callRoll(name: string, entry: Stashed<Backup>, onAbsence: () => void): void {
    this.#channel.postMessage({ calling: name });
    systemClock.after(ROLL_CALL, () => {
      if (this.#listening.signal.aborted || this.#answered.has(name)) return;
      const isMember = this.#options.doc.members.some(({ session }) => session === entry.session);
      if (isMember) this.#callRoll(name, entry, onAbsence);
      else onAbsence();
    });
  }

  #takeOver(name: string, take: (entry: Stashed<Backup>) => void): void {
    const entry = this.others().get(name);
    if (!entry) return;
    take(entry);
    // The storage may have no room for both.
    this.remove(name);
    if (!this.#write()) this.#attempt((storage) => storage.setItem(name, JSON.stringify(entry)));
  }

  #setLeft(left: boolean): void {
    this.#left = left;
    this.#write();
  }

  #write(): boolean {
    const { doc, backUp, onFailure } = this.#options;
    const backup = backUp();
    const entry: Stashed<Backup> | undefined = backup && {
      ...backup,
      session: doc.me?.session,
      left: this.#left,
      revision: ++this.#revision,
    };
    const json = entry ? JSON.stringify(entry) : "";
    if (entry) this.#mirror?.set(this.#name, json);
    else if (this.#length || this.#left) this.discard();
    this.#length = json.length;
    const written = !entry || this.#attempt((storage) => storage.setItem(this.#name, json));
    if (!written && !this.#failing) onFailure();
    this.#failing = !written;
    return written;
  }

  /** A storage may be full. If the browser blocks it, even naming `localStorage` throws. */
  #attempt(action: (storage: DraftStorage) => void): boolean {
    try {
      action(this.#options.storage ?? localStorage);
      return true;
    } catch {
      return false;
    }
  }
}

function parse<Backup>(json: string | null): Stashed<Backup> | undefined {
  try {
    const entry = JSON.parse(json ?? "");
    return Array.isArray(entry.drafts) && Array.isArray(entry.copies) ? entry : undefined;
  } catch {
    return undefined;
  }
}
