import type { Json } from "../../protocol.js";
import { isLayoutKey, partKey, styleKey } from "./keys.js";
import { Layout, Sheet } from "./layout.js";
import {
  type Content,
  type MergeOp,
  type Props,
  patched,
  propsAt,
  type Read,
  type SheetOp,
} from "./ops.js";

/**
 * The workbook as I see it. The client shows my content before the hub confirms it, and this adds
 * my styles, merges and sheets' properties.
 */
export class Book {
  readonly #beneath: Read;
  /** For each part, my unconfirmed ops on it, in order. */
  readonly #pending = new Map<string, SheetOp[]>();
  #layout: Layout | undefined;

  constructor(beneath: Read) {
    this.#beneath = beneath;
  }

  readonly read: Read = (key) => {
    let value = this.#beneath(key);
    for (const op of this.#pending.get(key) ?? []) {
      if ("props" in op) value = patched((value as Props | undefined) ?? {}, op.props);
      else if ("range" in op) value = this.#mergesAfter(op, key, value);
    }
    return value;
  };

  /** It keeps its identity until it changes. */
  get layout(): Layout {
    this.#layout ??= new Layout(this.read);
    return this.#layout;
  }

  content(key: string): Content | undefined {
    return this.#beneath(key) as Content | undefined;
  }

  style(target: string): Props {
    return propsAt(this.read, styleKey(target));
  }

  /** Takes note that these parts have changed beneath, or without `keys` that any may have. */
  refresh(keys?: Iterable<string>): void {
    if (!keys) this.#layout = undefined;
    for (const key of keys ?? []) if (isLayoutKey(key)) this.#layout = undefined;
  }

  /** Shows a write until `settle`. Both return the parts that it changes. */
  anticipate(ops: readonly SheetOp[]): string[] {
    return this.#update(ops, (pending, op) => [...pending, op]);
  }

  settle(ops: readonly SheetOp[]): string[] {
    return this.#update(ops, (pending, op) => pending.filter((other) => other !== op));
  }

  #update(ops: readonly SheetOp[], change: (pending: SheetOp[], op: SheetOp) => SheetOp[]) {
    const keys: string[] = [];
    for (const op of ops) {
      for (const key of anticipatedKeys(op)) {
        const pending = change(this.#pending.get(key) ?? [], op);
        if (pending.length) this.#pending.set(key, pending);
        else this.#pending.delete(key);
        keys.push(key);
      }
    }
    this.refresh(keys);
    return keys;
  }

  #mergesAfter(op: MergeOp, key: string, merges: Json | undefined): Json {
    const read: Read = (other) => (other === key ? merges : this.#beneath(other));
    return new Sheet(op.sheet, read).mergesAfter(op);
  }
}

function anticipatedKeys(op: SheetOp): string[] {
  if (op.op === "style") return op.targets.map(styleKey);
  if (op.op === "setSheet") return [partKey(op.sheet, "sheet")];
  return "range" in op ? [partKey(op.sheet, "merges")] : [];
}
