import { isPlain, type Json, type Op, type PlainOp, type Problem } from "./protocol.js";
import type { Replica } from "./replica.js";
import type { Updates } from "./updates.js";

/** A value that is being edited and has not been sent. */
export interface Draft {
  key: string;
  /** Undefined if the key has no value. */
  value: Json | undefined;
  /** The `seq` that had been seen when the edit began. */
  base: number;
}

/** An edit that was refused or lost, or whose fate is unknown. It is plain JSON. */
export interface LocalCopy {
  ops: readonly Op[];
  error: Problem;
}

/** A write that the hub has not answered yet. */
export interface Write {
  ops: readonly Op[];
  base: number;
  /** A restored copy has covered it. That text did not grow out of this one, so cannot stand in. */
  irreplaceable?: boolean;
}

export type SaveStatus = "saved" | "saving" | "unsaved" | "refused";

/**
 * My edits, laid over the replica. Each is a draft, then a pending write, and then either
 * confirmed or a local copy. Only the application ends one otherwise, by replacing or dropping it.
 */
export class Edits {
  readonly #replica: Replica;
  readonly #updates: Updates;
  readonly #drafts = new Map<string, Draft>();
  readonly #pending = new Set<Write>();
  #copies = new Set<LocalCopy>();
  /** Per key, the latest pending write that names it. The next edit inherits its base. */
  readonly #latest = new Map<string, Write>();
  /** Per key, the latest pending set or deletion. */
  readonly #optimistic = new Map<string, { write: Write; value: Json | undefined }>();
  #draftList: Draft[] | undefined;
  #copyList: LocalCopy[] | undefined;

  constructor(replica: Replica, updates: Updates) {
    this.#replica = replica;
    this.#updates = updates;
  }

  get drafts(): readonly Draft[] {
    this.#draftList ??= [...this.#drafts.values()];
    return this.#draftList;
  }

  get copies(): readonly LocalCopy[] {
    this.#copyList ??= [...this.#copies];
    return this.#copyList;
  }

  get status(): SaveStatus {
    if (this.#copies.size) return "refused";
    if (this.#drafts.size) return "unsaved";
    return this.saving ? "saving" : "saved";
  }

  get saving(): boolean {
    return this.#pending.size > 0;
  }

  get(key: string): Json | undefined {
    const top = this.#drafts.get(key) ?? this.#optimistic.get(key) ?? this.#replica.parts.get(key);
    return top?.value;
  }

  *entries(): Generator<[string, Json]> {
    const { parts } = this.#replica;
    const edited = new Set([...this.#optimistic.keys(), ...this.#drafts.keys()]);
    const added = [...edited].filter((key) => !parts.has(key));
    for (const keys of [parts.keys(), added]) {
      for (const key of keys) {
        const value = this.get(key);
        if (value !== undefined) yield [key, value];
      }
    }
  }

  setDraft(key: string, value: Json | undefined): void {
    this.#putDraft({ key, value, base: this.#baseOf(key) });
  }

  dropDraft(key: string): void {
    if (!this.#drafts.delete(key)) return;
    this.#draftList = undefined;
    this.#updates.note().keys.add(key);
  }

  /** Turns every draft into a local copy, for when its base has lost its meaning. */
  shelveDrafts(error: Problem): void {
    for (const draft of this.drafts) this.keep([opOf(draft)], error);
  }

  /** Makes `ops` a pending write, in place of the drafts that they replace. */
  begin(ops: readonly Op[], seen = Infinity): Write {
    const write = { ops, base: Math.min(seen, this.#commonBase(ops)) };
    const { keys } = this.#updates.note();
    this.#pending.add(write);
    for (const op of ops) {
      if (op.key !== undefined) this.#latest.set(op.key, write);
      if (!isPlain(op)) continue;
      this.dropDraft(op.key);
      this.#optimistic.set(op.key, { write, value: op.op === "set" ? op.value : undefined });
      keys.add(op.key);
    }
    return write;
  }

  confirm(write: Write, seq: number): void {
    this.#retire(write);
    for (const op of write.ops) {
      // The change itself does not come if a snapshot has brought it.
      const part = op.key !== undefined && this.#replica.parts.get(op.key);
      if (part && part.version === seq) this.#replica.authorship.claim(part);
      // A draft on top of this write has seen it, even if another session of mine saves the draft.
      const draft = isPlain(op) && this.#drafts.get(op.key);
      if (draft && draft.base < seq) this.#putDraft({ ...draft, base: seq });
    }
  }

  /** Keeps the write as a local copy, unless later writes of mine have replaced all of it. */
  refuse(write: Write, error: Problem): LocalCopy | undefined {
    const replaced = write.ops.every(
      (op) => isPlain(op) && this.#optimistic.get(op.key)?.write !== write,
    );
    this.#retire(write);
    return replaced && !write.irreplaceable ? undefined : this.#addCopy({ ops: write.ops, error });
  }

  /** Makes sure that the latest pending writes of these ops' keys leave a copy if refused. */
  protect(ops: readonly Op[]): void {
    for (const op of ops) {
      const pending = isPlain(op) && this.#optimistic.get(op.key);
      if (pending) pending.write.irreplaceable = true;
    }
  }

  /** Keeps `ops` that cannot be sent as a local copy, in place of the drafts that they replace. */
  keep(ops: readonly Op[], error: Problem): LocalCopy {
    for (const op of ops) if (isPlain(op)) this.dropDraft(op.key);
    return this.#addCopy({ ops, error });
  }

  /** Keeps confirmed writes that the hub has lost. They are older than what it never confirmed. */
  keepLost(ops: readonly Op[], error: Problem): void {
    const copy = { ops, error };
    this.#copies = new Set([copy, ...this.#copies]);
    this.#addCopy(copy);
  }

  dropCopy(copy: LocalCopy): void {
    if (!this.#copies.delete(copy)) return;
    this.#copyList = undefined;
    this.#updates.note();
  }

  #baseOf(key: string): number {
    return (this.#drafts.get(key) ?? this.#latest.get(key))?.base ?? this.#replica.seq;
  }

  /**
   * A write has one base for all of its keys. An old base would make the others conflict with
   * changes that were seen, so it is used only if its own key has changed since.
   */
  #commonBase(ops: readonly Op[]): number {
    let newest = 0;
    let oldestOutdated = Infinity;
    for (const { key } of ops) {
      const base = key === undefined ? this.#replica.seq : this.#baseOf(key);
      newest = Math.max(newest, base);
      if (key !== undefined && this.#replica.mayHaveChanged(key, base)) {
        oldestOutdated = Math.min(oldestOutdated, base);
      }
    }
    return Math.min(newest, oldestOutdated);
  }

  #putDraft(draft: Draft): void {
    this.#drafts.set(draft.key, draft);
    this.#draftList = undefined;
    this.#updates.note().keys.add(draft.key);
  }

  #addCopy(copy: LocalCopy): LocalCopy {
    this.#copies.add(copy);
    this.#copyList = undefined;
    this.#updates.note();
    return copy;
  }

  #retire(write: Write): void {
    const { keys } = this.#updates.note();
    this.#pending.delete(write);
    for (const { key } of write.ops) {
      if (key === undefined) continue;
      if (this.#latest.get(key) === write) this.#latest.delete(key);
      if (this.#optimistic.get(key)?.write !== write) continue;
      this.#optimistic.delete(key);
      keys.add(key);
    }
  }
}

export function opOf({ key, value }: { key: string; value: Json | undefined }): PlainOp {
  return value === undefined ? { op: "delete", key } : { op: "set", key, value };
}
