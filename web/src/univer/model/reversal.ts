import { idsOf, runsOf } from "./axis.js";
import { type Extent, targetsOfLine, targetsOfSheet } from "./extent.js";
import type { Step } from "./history.js";
import { ORDER_KEY, partKey, styleKey } from "./keys.js";
import type { Sheet } from "./layout.js";
import {
  isContentOp,
  isEmpty,
  type LinesOp,
  type MergeOp,
  overlap,
  type Patch,
  propsAt,
  type Read,
  type SheetOp,
  same,
  styleOps,
} from "./ops.js";
import type { Rehearsal } from "./rehearsal.js";

interface Present {
  read: Read;
  extent: Extent;
  /** Whether someone else has changed a part since the step. */
  isTheirs(key: string): boolean;
}

/** As much of a step's way back as overwrites nobody's newer work. */
export class Reversal {
  readonly ops: SheetOp[] = [];
  partial = false;
  readonly #step: Step;
  readonly #rehearsal: Rehearsal;
  readonly #present: Present;

  /** Each op is judged after those before it, so it plays them in `rehearsal`. */
  constructor(step: Step, rehearsal: Rehearsal, present: Present) {
    this.#step = step;
    this.#rehearsal = rehearsal;
    this.#present = present;
    for (const op of step.ops) {
      for (const allowed of this.#narrow(op)) {
        rehearsal.play(allowed);
        this.ops.push(allowed);
      }
    }
  }

  #narrow(op: SheetOp): SheetOp[] {
    const { layout } = this.#rehearsal;
    if (isContentOp(op)) {
      const isMine = this.#isAsLeft(op.key) && !this.#present.isTheirs(op.key);
      return this.#allow(isMine && layout.isWritable(op.key)) ? [op] : [];
    }
    if (op.op === "style") {
      const targets = op.targets.filter((target) => this.#allow(!!layout.locate(target)));
      return styleOps(targets.map((target) => [target, this.#mine(styleKey(target), op.props)]));
    }
    const sheet = layout.sheets.get(op.sheet);
    if (op.op === "addSheet") {
      const props = { ...op.props, name: layout.freeName(String(op.props.name)) };
      return this.#allow(!sheet) ? [{ ...op, props }] : [];
    }
    if (!this.#allow(!!sheet) || !sheet) return [];
    switch (op.op) {
      case "remove":
      case "restore":
        return this.#narrowLines(sheet, op);
      case "merge":
      case "unmerge":
        return this.#allow(this.#mayChangeMerge(sheet, op)) ? [op] : [];
      case "setSheet": {
        const props = this.#mine(partKey(op.sheet, "sheet"), op.props);
        const namesake = typeof props.name === "string" && layout.named(props.name);
        if (!this.#allow(!namesake || namesake === sheet)) delete props.name;
        return isEmpty(props) ? [] : [{ ...op, props }];
      }
      case "moveSheet":
        return this.#allow(this.#isAsLeft(ORDER_KEY)) ? [op] : [];
      case "removeSheet": {
        const isMine = !this.#present.isTheirs(partKey(op.sheet, "sheet"));
        const isUnused = this.#areUnused(targetsOfSheet(sheet, this.#present.extent));
        return this.#allow(isMine && isUnused && layout.order.length > 1) ? [op] : [];
      }
      case "insert":
        return [op];
    }
  }

  /** Notes a refusal, and passes the verdict on. */
  #allow(allowed: boolean): boolean {
    this.partial ||= !allowed;
    return allowed;
  }

  #isAsLeft(key: string): boolean {
    return same(this.#present.read(key), this.#step.left.get(key));
  }

  /** Keeps the properties that are still as I left them. */
  #mine(key: string, patch: Patch): Patch {
    const now = propsAt(this.#present.read, key);
    const left = propsAt((part) => this.#step.left.get(part), key);
    const entries = Object.entries(patch);
    return Object.fromEntries(entries.filter(([name]) => this.#allow(now[name] === left[name])));
  }

  #areUnused(targets: Iterable<string>): boolean {
    const { read } = this.#rehearsal;
    for (const target of targets) {
      if (read(target) !== undefined) return false;
      if (read(styleKey(target)) && this.#present.isTheirs(styleKey(target))) return false;
    }
    return true;
  }

  #narrowLines(sheet: Sheet, op: LinesOp): SheetOp[] {
    const ids = idsOf(op.ids).filter((id) => {
      const isLive = sheet[op.axis].indexOf(id) !== undefined;
      if (op.op === "restore") return !isLive;
      return (
        isLive &&
        this.#allow(this.#areUnused(targetsOfLine(sheet, op.axis, id, this.#present.extent)))
      );
    });
    return ids.length ? [{ ...op, ids: runsOf(ids) }] : [];
  }

  #mayChangeMerge(sheet: Sheet, { op, range }: MergeOp): boolean {
    const area = sheet.areaOf(range);
    if (!area) return false;
    if (op === "unmerge") return sheet.merges.some((merge) => same(merge, area));
    const isFree = !sheet.merges.some((merge) => overlap(merge, area));
    return isFree && this.#rehearsal.contentUnder(sheet, area).length === 0;
  }
}
