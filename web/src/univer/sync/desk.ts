import type { Doc } from "../../doc.js";
import { type Change, EVERYTHING, type Lock } from "../../protocol.js";
import type { Result, WriteOptions } from "../../session.js";
import type { Update } from "../../updates.js";
import { Axis, type Run } from "../model/axis.js";
import { Book } from "../model/book.js";
import type { Extent } from "../model/extent.js";
import { cellName } from "../model/formula.js";
import { type Direction, History } from "../model/history.js";
import { type Keepsake, keepsakeOf } from "../model/keepsake.js";
import { ORDER_KEY, partKey } from "../model/keys.js";
import type { Layout } from "../model/layout.js";
import { type InsertOp, isContentOp, isRestructuring, type SheetOp } from "../model/ops.js";
import type { Notify } from "./notices.js";
import { shelveRolledBack } from "./rollback.js";
import type { Shelf } from "./shelf.js";

export type ReadOnlyReason = "loading" | "reader" | "exclusive" | "closed";

export interface DeskOptions {
  doc: Doc;
  shelf: Shelf;
  extent: Extent;
  notify: Notify;
  /** These parts may read differently in `book`, or without `keys` any may. */
  onChange(keys?: Iterable<string>): void;
}

export interface SendOptions extends WriteOptions {
  /** The content is new, so it is offered back if the write is refused. */
  precious?: boolean;
}

interface Unconfirmed {
  ops: readonly SheetOp[];
  precious: boolean;
  /** Where and when it was made. */
  layout: Layout;
  epoch: string | undefined;
  answer: Promise<Result>;
}

/** Storing more ops than this would hold up a write that is about to be confirmed anyway. */
const QUICK_TO_STORE = 1000;

/** Sends my changes to the hub, and sees each one through to its confirmation or its refusal. */
export class Desk {
  readonly doc: Doc;
  readonly shelf: Shelf;
  readonly notify: Notify;
  readonly extent: Extent;
  readonly book: Book;
  readonly history: History;
  readonly #onChange: DeskOptions["onChange"];
  readonly #unconfirmed = new Set<Unconfirmed>();
  /** My changes whose answers are still to come, by their `seq`. */
  readonly #echoes = new Map<number, Change>();
  readonly #unsubscribe: () => void;
  #epoch: string | undefined;
  #edits = 0;
  #closed = false;
  /** The client shows a write before it returns the promise of its answer. */
  #sending = false;

  constructor({ doc, shelf, extent, notify, onChange }: DeskOptions) {
    this.doc = doc;
    this.shelf = shelf;
    this.notify = notify;
    this.extent = extent;
    this.#onChange = onChange;
    this.#epoch = doc.epoch;
    this.book = new Book((key) => doc.get(key));
    this.history = new History(this.book.read, extent);
    this.#unsubscribe = doc.subscribe((update) => this.#receive(update));
  }

  get readOnly(): ReadOnlyReason | undefined {
    const { status, epoch, me } = this.doc;
    if (status === "closed") return "closed";
    if (epoch === undefined || !me) return "loading";
    if (me.role === "reader") return "reader";
    // No cell has this key, so only a lock on everything covers it.
    return this.rivalFor(ORDER_KEY)?.key === EVERYTHING ? "exclusive" : undefined;
  }

  get isSaving(): boolean {
    return this.#sending || this.#unconfirmed.size > 0;
  }

  /** The content that the hub has not confirmed. */
  get atRisk(): Keepsake[] {
    const isBrief = this.doc.status === "online" && !document.hidden && !this.#closed;
    return [...this.#unconfirmed]
      .filter(({ precious, ops }) => precious && !(isBrief && ops.length > QUICK_TO_STORE))
      .flatMap(({ ops, layout, epoch }) => keepsakeOf(ops, layout, epoch) ?? []);
  }

  /** Returns someone else's lock that covers a cell. */
  rivalFor(key: string): Lock | undefined {
    const { state, lock } = this.doc.lockOf(key);
    return state === "mine" ? undefined : lock;
  }

  /** Tells the user if someone else holds one of the cells. */
  isBlocked(includes: (key: string) => boolean): boolean {
    const lock = this.doc.locks.find(({ key }) => includes(key) && this.rivalFor(key));
    if (!lock) return false;
    const at = this.book.layout.locate(lock.key);
    const place = at && cellName(at.sheet, at.row, at.column);
    this.notify({ type: "blocked", name: lock.name, place });
    return true;
  }

  /** Makes one change that can be undone. Resolves to whether the hub took it. */
  async edit(ops: readonly SheetOp[], options?: SendOptions): Promise<boolean> {
    if (this.readOnly) return false;
    this.#edits++;
    const step = this.history.record(ops, this.doc.seq);
    const { ok } = await this.send(ops, options, ({ ok }) => ok || this.history.forget(step));
    return ok;
  }

  /** As `edit`, and resolves to the new ids. */
  async insert(op: InsertOp): Promise<Run | undefined> {
    if (this.readOnly) return undefined;
    this.#edits++;
    const step = this.history.record([op], this.doc.seq);
    const { sheet, axis, count } = op;
    let ids: Run | undefined;
    await this.send([op], {}, (result) => {
      const runs = result.ok && this.#echoes.get(result.seq)?.set?.[partKey(sheet, axis)];
      if (!runs) return this.history.forget(step);
      ids = [new Axis(runs as Run[]).next - count, count];
      step.ops = [{ op: "remove", sheet, axis, ids: [ids] }];
    });
    return ids;
  }

  /** Undoes or redoes one step, and resolves to the ops that it sent. */
  async travel(direction: Direction): Promise<readonly SheetOp[]> {
    const edits = this.#edits;
    // A step is judged against the structure, which shows only once it is confirmed.
    for (let write = this.#restructuring; write; write = this.#restructuring) await write.answer;
    if (this.readOnly || this.#closed || edits !== this.#edits) return [];
    const move = this.history.take(direction, this.doc.seq);
    if (!move) return [];
    const keys = new Set(move.ops.filter(isContentOp).map(({ key }) => key));
    if (this.isBlocked((key) => keys.has(key))) {
      move.cancel();
      return [];
    }
    if (move.partial) this.notify({ type: "undo-skipped" });
    if (move.ops.length) this.send(move.ops, {}, ({ ok }) => ok || move.cancel());
    else this.#onChange([]);
    return move.ops;
  }

  /** Writes without a step in the history. `onAnswer` runs before anyone hears of the outcome. */
  send(
    ops: readonly SheetOp[],
    { precious = false, ...options }: SendOptions = {},
    onAnswer?: (result: Result) => unknown,
  ): Promise<Result> {
    const { layout } = this.book;
    const { epoch } = this.doc;
    const anticipated = this.book.anticipate(ops);
    const answer = this.#write(ops, options).then((result) => {
      if (this.#closed) return result;
      onAnswer?.(result);
      this.#settle(write, result);
      return result;
    });
    const write = { ops, precious, layout, epoch, answer };
    this.#unconfirmed.add(write);
    this.shelf.backUp();
    this.#onChange(anticipated);
    return answer;
  }

  /** Resolves to whether the hub took all the writes that are on their way. */
  async settled(): Promise<boolean> {
    const results = await Promise.all([...this.#unconfirmed].map(({ answer }) => answer));
    return results.every(({ ok }) => ok);
  }

  close(): void {
    this.#closed = true;
    this.#unsubscribe();
  }

  #write(ops: readonly SheetOp[], options: WriteOptions): Promise<Result> {
    this.#sending = true;
    try {
      return this.doc.write(ops, options);
    } finally {
      this.#sending = false;
    }
  }

  get #restructuring(): Unconfirmed | undefined {
    return [...this.#unconfirmed].find(({ ops }) => ops.some(isRestructuring));
  }

  #settle(write: Unconfirmed, result: Result): void {
    this.#unconfirmed.delete(write);
    const keys = this.book.settle(write.ops);
    if (result.ok) this.#echoes.delete(result.seq);
    // Without a copy, a later write of mine stands in for this one.
    else if (result.copy) {
      const keepsake = write.precious && keepsakeOf(write.ops, write.layout, write.epoch);
      if (keepsake) this.shelf.add(keepsake);
      this.doc.discard(result.copy);
      const { code, locks } = result.error;
      this.notify({ type: "refused", code, name: locks?.[0]?.name, kept: !!keepsake });
    }
    if (!this.isSaving) this.#echoes.clear();
    this.shelf.backUp();
    this.#onChange(keys);
  }

  #receive({ keys, reloaded, changes }: Update): void {
    if (this.#epoch !== this.doc.epoch) this.history.clear();
    this.#epoch = this.doc.epoch;
    for (const change of changes) {
      const { set = {}, deleted = [], session, seq } = change;
      if (session !== this.doc.me?.session) {
        this.history.noteTheirs([...Object.keys(set), ...deleted], seq);
      } else if (this.isSaving) this.#echoes.set(seq, change);
    }
    if (this.isSaving && this.doc.status !== "online") this.shelf.backUp();
    const before = reloaded && this.book.layout;
    this.book.refresh(reloaded ? undefined : keys);
    this.#onChange(reloaded ? undefined : keys);
    if (before) shelveRolledBack(this, before);
  }
}
