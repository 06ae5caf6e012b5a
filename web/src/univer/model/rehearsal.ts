import type { Json } from "../../protocol.js";
import { idsOf, runsOf } from "./axis.js";
import { type Extent, targetsOfLine, targetsOfSheet } from "./extent.js";
import { isLayoutKey, ORDER_KEY, partKey, styleKey } from "./keys.js";
import { Layout, type Sheet } from "./layout.js";
import {
  type Area,
  cellsOf,
  contentOp,
  difference,
  type LinesOp,
  type MergeOp,
  type Patch,
  type Props,
  patchBetween,
  patched,
  propsAt,
  type Read,
  type SheetOp,
  same,
  styleOps,
} from "./ops.js";

/** Plays a write through as the hub will, to learn what it leaves and what would undo it. */
export class Rehearsal {
  /** The parts as the ops so far leave them. */
  readonly left = new Map<string, Json | undefined>();
  readonly #before: Read;
  readonly #extent: Extent;
  readonly #inverses: SheetOp[][] = [];
  #layout: Layout | undefined;

  constructor(before: Read, extent: Extent) {
    this.#before = before;
    this.#extent = extent;
  }

  readonly read: Read = (key) => (this.left.has(key) ? this.left.get(key) : this.#before(key));

  get layout(): Layout {
    this.#layout ??= new Layout(this.read);
    return this.#layout;
  }

  /** The ops that lead back to the start. An insert has none until the hub gives out its ids. */
  get inverse(): SheetOp[] {
    return [...this.#inverses].reverse().flat();
  }

  play(op: SheetOp): void {
    this.#inverses.push(this.#apply(op));
  }

  /** Returns the keys of the content that a merge of this area would delete. */
  contentUnder(sheet: Sheet, area: Area): string[] {
    const keys = [...cellsOf(area)].slice(1).map(([row, column]) => sheet.keyAt(row, column));
    return keys.filter((key) => this.read(key) !== undefined);
  }

  #apply(op: SheetOp): SheetOp[] {
    if (op.op === "set" || op.op === "delete") {
      const inverse = contentOp(op.key, this.read(op.key));
      this.left.set(op.key, op.op === "set" ? op.value : undefined);
      return [inverse];
    }
    if (op.op === "style") {
      return styleOps(
        op.targets.map((target) => [target, this.#patch(styleKey(target), op.props)]),
      );
    }
    if (op.op === "addSheet") {
      this.#place(op.sheet, op.after);
      this.#patch(partKey(op.sheet, "sheet"), op.props);
      return [{ op: "removeSheet", sheet: op.sheet }];
    }
    const sheet = this.layout.sheets.get(op.sheet);
    if (!sheet) return [];
    switch (op.op) {
      case "insert":
        return [];
      case "remove":
        return this.#removeLines(sheet, op);
      case "restore":
        return this.#restoreLines(sheet, op);
      case "merge":
      case "unmerge":
        return this.#changeMerge(sheet, op);
      case "setSheet":
        return [{ ...op, props: this.#patch(partKey(op.sheet, "sheet"), op.props) }];
      case "moveSheet": {
        const after = this.layout.before(op.sheet);
        this.#place(op.sheet, op.after);
        return [{ ...op, after }];
      }
      case "removeSheet":
        return this.#removeSheet(sheet);
    }
  }

  #put(key: string, value: Json | undefined): void {
    this.left.set(key, value);
    if (isLayoutKey(key)) this.#layout = undefined;
  }

  /** Returns the patch that undoes it. */
  #patch(key: string, patch: Patch): Patch {
    const before = propsAt(this.read, key);
    const after = patched(before, patch);
    this.#put(key, after);
    return patchBetween(after ?? {}, before);
  }

  /** Deletes content and styles, and returns the ops that bring them back. */
  #erase(targets: Iterable<string>): SheetOp[] {
    const contents: SheetOp[] = [];
    const styles: [string, Props][] = [];
    for (const target of targets) {
      const content = this.read(target);
      const style = this.read(styleKey(target));
      if (content !== undefined) {
        contents.push(contentOp(target, content));
        this.left.set(target, undefined);
      }
      if (style) {
        styles.push([target, style as Props]);
        this.left.set(styleKey(target), undefined);
      }
    }
    return [...contents, ...styleOps(styles)];
  }

  #removeLines(sheet: Sheet, op: LinesOp): SheetOp[] {
    const axis = sheet[op.axis];
    const ids = idsOf(op.ids).filter((id) => axis.indexOf(id) !== undefined);
    const cells = this.#erase(ids.flatMap((id) => targetsOfLine(sheet, op.axis, id, this.#extent)));
    this.#put(partKey(sheet.id, op.axis), [...axis.marked(op.ids, false).runs]);

    // The hub moves the corners of merges to what is left, and forgets those that are too small.
    const after = this.layout.sheets.get(sheet.id) ?? sheet;
    const kept = after.merges.map((area) => after.rangeOf(area));
    const before = sheet.merges.map((area) => sheet.rangeOf(area));
    this.#put(partKey(sheet.id, "merges"), kept);
    const mergeOps = (op: MergeOp["op"], ranges: Area[]) =>
      ranges.map((range): MergeOp => ({ op, sheet: sheet.id, range }));
    return [
      ...mergeOps("unmerge", difference(kept, before)),
      { ...op, op: "restore", ids: runsOf(ids) },
      ...cells,
      ...mergeOps("merge", difference(before, kept)),
    ];
  }

  #restoreLines(sheet: Sheet, op: LinesOp): SheetOp[] {
    this.#put(partKey(sheet.id, op.axis), [...sheet[op.axis].marked(op.ids, true).runs]);
    return [{ ...op, op: "remove" }];
  }

  #changeMerge(sheet: Sheet, op: MergeOp): SheetOp[] {
    const area = sheet.areaOf(op.range);
    const isMerged = sheet.merges.some((merge) => same(merge, area));
    if (!area || isMerged === (op.op === "merge")) return [];
    this.#put(partKey(sheet.id, "merges"), sheet.mergesAfter(op));
    if (op.op === "unmerge") return [{ ...op, op: "merge" }];
    const covered = this.contentUnder(sheet, area);
    const contents = covered.map((key) => contentOp(key, this.read(key)));
    for (const key of covered) this.left.set(key, undefined);
    return [{ ...op, op: "unmerge" }, ...contents];
  }

  #place(sheet: string, after: string | null): void {
    const order = this.layout.order.filter((id) => id !== sheet);
    order.splice(after === null ? 0 : order.indexOf(after) + 1 || order.length, 0, sheet);
    this.#put(ORDER_KEY, order);
  }

  #removeSheet(sheet: Sheet): SheetOp[] {
    const { id, props } = sheet;
    const inverse: SheetOp[] = [
      { op: "addSheet", sheet: id, after: this.layout.before(id), props },
      ...this.#erase(targetsOfSheet(sheet, this.#extent)),
      ...sheet.merges.map(
        (area): MergeOp => ({ op: "merge", sheet: id, range: sheet.rangeOf(area) }),
      ),
    ];
    this.#put(
      ORDER_KEY,
      this.layout.order.filter((other) => other !== id),
    );
    this.#put(partKey(id, "sheet"), undefined);
    this.#put(partKey(id, "merges"), undefined);
    return inverse;
  }
}
