import type { Doc } from "../../doc.js";
import { EVERYTHING, type Problem } from "../../protocol.js";
import type { Manuscript } from "../model/manuscript.js";
import type { LockKeeper } from "./lock-keeper.js";
import type { Notify } from "./notices.js";

/** How often a save is tried while the article keeps changing beneath it. */
const ATTEMPTS = 8;

export interface SaverOptions {
  doc: Doc;
  manuscript: Manuscript;
  locks: LockKeeper;
  notify: Notify;
  onChange(): void;
}

/** Sends my drafts to the hub, one save after another. */
export class Saver {
  readonly #options: SaverOptions;
  #last: Promise<unknown> = Promise.resolve();
  #queued = 0;

  constructor(options: SaverOptions) {
    this.#options = options;
  }

  get busy(): boolean {
    return this.#queued > 0;
  }

  /** Stores all my drafts and releases my parts, or does neither. */
  saveAll(): Promise<boolean> {
    const { doc, manuscript, locks, notify } = this.#options;
    return this.#enqueue(async () => {
      const exclusive = locks.held.includes(EVERYTHING);
      const saved = await this.#retrying(() => {
        const [copy] = manuscript.copies;
        if (!copy) return this.#write({ unlock: !exclusive });
        notify({ type: "save-failed", code: "open_conflict", key: copy.key });
        return undefined;
      });
      if (!saved) return false;
      if (exclusive) await doc.unlock(locks.held.filter((key) => key !== EVERYTHING));
      // What I typed meanwhile has just lost its lock.
      locks.claim([...manuscript.drafts.keys()]);
      return true;
    });
  }

  /** Stores the drafts that nobody's lock is in the way of, and keeps my locks. */
  saveWhatICan(): Promise<boolean> {
    return this.#enqueue(() => this.#writeUnlocked());
  }

  /** Stores the draft of one part, and releases it. */
  saveOne(key: string): Promise<boolean> {
    const { doc, manuscript } = this.#options;
    return this.#enqueue(async () => {
      const saved = await this.#retrying(() => this.#write({ withheld: (other) => other !== key }));
      if (saved && !manuscript.drafts.has(key)) await doc.unlock(key);
      return saved;
    });
  }

  handOver(key: string): Promise<boolean> {
    const { doc, manuscript, locks } = this.#options;
    return this.#enqueue(async () => {
      const unsaved = () =>
        [...manuscript.drafts.keys()].filter((other) => key === EVERYTHING || other === key);
      let saved = await this.#writeUnlocked();
      // I may have typed on while the save was on its way.
      for (let attempt = 1; saved && unsaved().length && attempt < ATTEMPTS; attempt++) {
        saved = await this.#writeUnlocked();
      }
      if (!saved) return false;
      const { ok } = await doc.unlock(key === EVERYTHING ? undefined : key);
      // What I typed since needs its lock back, or else becomes a copy.
      locks.claim(unsaved());
      return ok;
    });
  }

  #enqueue(save: () => Promise<boolean>): Promise<boolean> {
    const { onChange } = this.#options;
    const result = this.#last.then(save).finally(() => {
      this.#queued--;
      onChange();
    });
    this.#last = result.catch(() => {}); // The caller gets the error, and the next save its turn.
    this.#queued++;
    onChange();
    return result;
  }

  #writeUnlocked(): Promise<boolean> {
    const withheld = (key: string) => this.#options.locks.foreign(key) !== undefined;
    return this.#retrying(() => this.#write({ withheld }));
  }

  /** `write` returns nothing if it has declined, and said why. */
  async #retrying(write: () => Promise<Problem | "saved"> | undefined): Promise<boolean> {
    const { doc, manuscript, notify } = this.#options;
    for (let attempt = 1; ; attempt++) {
      const outcome = await write();
      if (!outcome || outcome === "saved") return outcome === "saved";
      const { code, locks = [], parts = [] } = outcome;
      if (code !== "conflict" || attempt === ATTEMPTS) {
        const key = [...locks, ...parts].find(({ key }) => manuscript.drafts.has(key))?.key;
        // A part that I deleted has no symbol at which to give it up, and would stop every save.
        const hidden = locks.map(({ key }) => key).filter((key) => !manuscript.get(key));
        manuscript.shelve(hidden, "locked");
        notify({ type: "save-failed", code, key });
        return false;
      }
      // Once the change is here, it is a conflict for me to resolve, or merely a new neighbour.
      await arrival(doc, Math.max(...parts.map(({ version }) => version)));
    }
  }

  async #write({
    unlock,
    withheld,
  }: {
    unlock?: boolean;
    withheld?: (key: string) => boolean;
  }): Promise<Problem | "saved"> {
    const { doc, manuscript, onChange } = this.#options;
    // Every draft grew from what is saved now, or it would have become a copy.
    const answer = doc.write(manuscript.beginSave(withheld), { unlock, base: doc.seq });
    onChange();
    const result = await answer;
    manuscript.endSave();
    if (result.ok) return "saved";
    // The words are still in my drafts.
    if (result.copy) doc.discard(result.copy);
    return result.error;
  }
}

/** Waits until the change `seq` has arrived, or never will. */
function arrival(doc: Doc, seq: number): Promise<void> {
  const { epoch } = doc;
  return new Promise((resolve) => {
    const check = () => {
      if (doc.seq < seq && doc.epoch === epoch && doc.status !== "closed") return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = doc.subscribe(check);
    check();
  });
}
