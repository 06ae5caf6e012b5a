import { LexerTreeBuilder } from "@univerjs/preset-sheets-core";
import type { ICellData, Worksheet } from "@univerjs/presets";
import { AXES, type AxisName } from "../model/axis.js";
import type { Book } from "../model/book.js";
import { cellOf, contentOf } from "../model/cells.js";
import { FROZEN, frozenCount } from "../model/copying.js";
import { WHOLE } from "../model/keys.js";
import type { Sheet } from "../model/layout.js";
import { linePropsOf } from "../model/looks.js";
import {
  type ContentOp,
  contentOp,
  difference,
  isEmpty,
  type MergeOp,
  type Patch,
  type Props,
  patchBetween,
  patched,
  type SheetOp,
  same,
  styleOps,
} from "../model/ops.js";
import { hexColor, propsIn, propsOf } from "../model/styles.js";
import { lineOf } from "./cell-painter.js";
import { areaOf, type Engine } from "./engine.js";
import type { Gesture, Touch } from "./gesture.js";
import { selectionsOf, spansAll } from "./selection.js";
import { countOf } from "./structure-painter.js";

/** Turns a gesture into one write: the difference between what it touched and the book. */
export class GestureReader {
  readonly #engine: Engine;
  readonly #book: Book;
  readonly #gesture: Gesture;
  /** The properties that rows and columns have now, if the gesture has changed them. */
  readonly #lines = new Map<string, Props>();
  /** The properties that went to whole rows or columns, and which their cells need not repeat. */
  readonly #hoisted = new Set<string>();
  /** A fill writes its formula once, and refers to that from the other cells. */
  readonly #sharedFormulas = new Map<string, Touch & { formula: string }>();
  readonly #propsOfStyle = new Map<unknown, Props>();

  constructor(engine: Engine, book: Book, gesture: Gesture) {
    this.#engine = engine;
    this.#book = book;
    this.#gesture = gesture;
  }

  /** Typing carries the style that the cell had when it began, so of that only a format counts. */
  read(isTyped: boolean): SheetOp[] {
    const cells = [...this.#gesture.touches].filter(([key, touch]) => this.#noteIfLine(key, touch));
    this.#hoist();
    for (const [, touch] of cells) {
      const { f, si } = this.#cell(touch);
      if (f && si && !this.#sharedFormulas.has(si))
        this.#sharedFormulas.set(si, { ...touch, formula: f });
    }

    const contents: ContentOp[] = [];
    const patches = [...this.#lines].map(([key, props]): [string, Patch] => [
      key,
      patchBetween(this.#book.style(key), props),
    ]);
    for (const [key, touch] of cells) {
      const op = touch.content && this.#contentOp(key, touch);
      if (op) contents.push(op);
      const patch = this.#patch(key, touch);
      if (!isTyped) patches.push([key, patch]);
      else if (patch.format) patches.push([key, { format: patch.format }]);
    }
    const sheets = [...this.#gesture.sheets];
    return [
      ...sheets.flatMap((sheet) => this.#mergeOps("unmerge", sheet)),
      ...contents,
      ...styleOps(patches),
      ...sheets.flatMap((sheet) => [...this.#mergeOps("merge", sheet), ...this.#sheetOps(sheet)]),
    ];
  }

  #worksheet(sheet: Sheet): Worksheet {
    return this.#engine.worksheet(sheet.id) as Worksheet;
  }

  #cell({ sheet, row, column }: Omit<Touch, "content">): ICellData {
    return this.#worksheet(sheet).getCellRaw(row, column) || {};
  }

  #props({ s }: ICellData): Props {
    const props = this.#propsOfStyle.get(s) ?? propsOf(this.#engine.workbook.getStyles().get(s));
    this.#propsOfStyle.set(s, props);
    return props;
  }

  #lineProps(target: string): Props {
    return this.#lines.get(target) ?? this.#book.style(target);
  }

  /** Reads a row or a column, and returns whether it is a cell instead. */
  #noteIfLine(key: string, { sheet, row, column }: Touch): boolean {
    if (row !== WHOLE && column !== WHOLE) return true;
    const line = lineOf(
      this.#worksheet(sheet),
      row === WHOLE ? "columns" : "rows",
      Math.max(row, column),
    );
    this.#lines.set(key, linePropsOf(line, this.#engine.workbook.getStyles().get(line?.s)));
    return false;
  }

  /** Univer styles a whole row or column cell by cell, and only as far as it is shown. */
  #hoist(): void {
    const sheet = this.#gesture.layout.sheets.get(this.#engine.activeSheet.getSheetId());
    const names = [...this.#gesture.styled].flatMap(propsIn);
    if (!sheet || !names.length) return;
    for (const { range } of selectionsOf(this.#engine)) {
      const across = AXES.find((axis) => spansAll(range.rangeType, axis));
      if (!across) continue;
      const end = countOf(this.#worksheet(sheet), across) - 1;
      const [top, left, bottom, right] = areaOf(range);
      const [first, last] = across === "rows" ? [left, right] : [top, bottom];
      for (let index = first; index <= last; index++) {
        const at = (other: number): [number, number] =>
          across === "rows" ? [other, index] : [index, other];
        const [row, column] = at(end);
        const sample = this.#props(this.#cell({ sheet, row, column }));
        const target = sheet.keyAt(...at(WHOLE));
        const patch = Object.fromEntries(names.map((name) => [name, sample[name] || null]));
        this.#lines.set(target, patched(this.#lineProps(target), patch) ?? {});
      }
      for (const name of names) this.#hoisted.add(name);
    }
  }

  #contentOp(key: string, touch: Touch): ContentOp | undefined {
    const { sheet, row, column } = touch;
    const { layout, sorts } = this.#gesture;
    const merge = this.#worksheet(sheet).getMergedCell(row, column);
    if (merge && (merge.startRow !== row || merge.startColumn !== column)) return undefined;

    const cell = this.#cell(touch);
    const f = cell.f || this.#sharedFormula(cell, touch);
    const stored = this.#book.content(key);
    // A formula that reads the same keeps its ids, and so the references that an undo may revive.
    const isSameFormula = f && typeof stored === "object" && cellOf(stored, sheet, layout).f === f;
    const content = isSameFormula ? stored : contentOf(f ? { f } : cell, sheet, layout);
    const isNeeded = !same(content, stored) || (sorts && content !== undefined);
    return isNeeded ? contentOp(key, content) : undefined;
  }

  #sharedFormula({ si }: ICellData, { row, column }: Touch): string | undefined {
    const first = si && this.#sharedFormulas.get(si);
    if (!first) return undefined;
    const lexer = this.#engine.injector.get(LexerTreeBuilder);
    return lexer.moveFormulaRefOffset(first.formula, column - first.column, row - first.row);
  }

  /** A cell does not store what it would take from its row or column anyway. */
  #patch(key: string, touch: Touch): Patch {
    const { sheet, row, column } = touch;
    const stored = this.#book.style(key);
    const own = Object.entries(this.#props(this.#cell(touch))).filter(([name, value]) => {
      if (stored[name] === value && !this.#hoisted.has(name)) return true;
      const inherited =
        this.#lineProps(sheet.keyAt(row, WHOLE))[name] ??
        this.#lineProps(sheet.keyAt(WHOLE, column))[name];
      return value !== (inherited ?? false);
    });
    return patchBetween(stored, Object.fromEntries(own));
  }

  #mergeOps(op: MergeOp["op"], sheet: Sheet): MergeOp[] {
    const shown = this.#worksheet(sheet).getMergeData().map(areaOf);
    const areas =
      op === "merge" ? difference(shown, sheet.merges) : difference(sheet.merges, shown);
    return areas.map((area) => ({ op, sheet: sheet.id, range: sheet.rangeOf(area) }));
  }

  #sheetOps(sheet: Sheet): SheetOp[] {
    const { hidden, showGridlines, tabColor, freeze } = this.#worksheet(sheet).getConfig();
    const patch: Patch = {
      hidden: !!hidden || null,
      hideGridlines: !showGridlines || null,
      color: hexColor(tabColor) ?? null,
    };
    const counts: Record<AxisName, number> = {
      rows: freeze.ySplit > 0 ? freeze.startRow : 0,
      columns: freeze.xSplit > 0 ? freeze.startColumn : 0,
    };
    for (const axis of AXES) {
      if (counts[axis] === frozenCount(sheet, axis)) continue;
      patch[FROZEN[axis]] = counts[axis] > 0 ? sheet[axis].idAt(counts[axis] - 1) : null;
    }
    const props = patchBetween(sheet.props, patched(sheet.props, patch) ?? {});
    return isEmpty(props) ? [] : [{ op: "setSheet", sheet: sheet.id, props }];
  }
}
