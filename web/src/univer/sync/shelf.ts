import type { Doc } from "../../doc.js";
import { type DraftStorage, Stash } from "../../stash.js";
import type { Keepsake } from "../model/keepsake.js";
import { same } from "../model/ops.js";

export interface ShelfOptions {
  doc: Doc;
  storage?: DraftStorage;
  storagePrefix?: string;
  user?: string;
  /** Returns what I am typing, and what the hub has not confirmed. */
  atRisk(): Keepsake[];
  onChange(): void;
  onFailure(): void;
}

/** My text that could not be saved. Its storage also has what a crash would lose. */
export class Shelf {
  #keepsakes: readonly Keepsake[] = [];
  readonly #options: ShelfOptions;
  #stash: Stash<{ drafts: Keepsake[]; copies: Keepsake[] }> | undefined;

  constructor(options: ShelfOptions) {
    this.#options = options;
  }

  get keepsakes(): readonly Keepsake[] {
    return this.#keepsakes;
  }

  /** Takes up what earlier pages left. Call it once the hub has sent the document, or refused. */
  open(): void {
    const { doc, storage, storagePrefix = "collabhub", atRisk, onFailure } = this.#options;
    const user = doc.me?.user ?? this.#options.user;
    if (this.#stash || user === undefined) return;
    const backUp = () => {
      const backup = { drafts: atRisk(), copies: [...this.#keepsakes] };
      return backup.drafts.length || backup.copies.length ? backup : undefined;
    };
    this.#stash = new Stash({ doc, user, storage, prefix: storagePrefix, backUp, onFailure });
    this.#stash.adopt(({ drafts, copies }) => {
      const lost = drafts.filter((draft) => !this.#isStored(draft));
      this.#set([...this.#keepsakes, ...copies, ...lost]);
    });
  }

  add(keepsake: Keepsake): void {
    this.#set([...this.#keepsakes, keepsake]);
  }

  /** Either may be absent. */
  replace(earlier: Keepsake | undefined, later: Keepsake | undefined): void {
    this.#set(this.#keepsakes.filter((other) => other !== earlier).concat(later ?? []));
  }

  /** Without an id, it removes all. */
  remove(id?: string): void {
    this.#set(this.#keepsakes.filter((keepsake) => id !== undefined && keepsake.id !== id));
  }

  /** Says that what is at risk has changed. */
  backUp(): void {
    this.#stash?.update();
  }

  close(): void {
    this.#stash?.close();
  }

  #set(keepsakes: readonly Keepsake[]): void {
    this.#keepsakes = keepsakes;
    this.backUp();
    this.#options.onChange();
  }

  /** A write that was on its way when the page closed has usually arrived. */
  #isStored({ epoch, cells }: Keepsake): boolean {
    const { doc } = this.#options;
    return epoch === doc.epoch && cells.every(({ key, content }) => same(doc.get(key), content));
  }
}
