// Writes that copy what is there to new rows, columns or sheets.
import type { AxisName } from "./axis.js";
import type { Book } from "./book.js";
import { type Extent, targetsOfLine, targetsOfSheet } from "./extent.js";
import { fromA1, toA1 } from "./formula.js";
import type { Sheet } from "./layout.js";
import { contentOp, type Props, type SheetOp, styleOps } from "./ops.js";
import { Rehearsal } from "./rehearsal.js";

export const FROZEN = { rows: "frozenRow", columns: "frozenColumn" } as const;

export function frozenCount(sheet: Sheet, axis: AxisName): number {
  const last = sheet.props[FROZEN[axis]];
  return typeof last === "number" ? sheet[axis].countThrough(last) : 0;
}

/** Gives new rows or columns the size and the styles of the line `model`. */
export function lookAlikeOps(
  book: Book,
  extent: Extent,
  lines: { sheet: Sheet; axis: AxisName; model: number; ids: number[] },
): SheetOp[] {
  const targetsOf = (id: number) => targetsOfLine(lines.sheet, lines.axis, id, extent);
  const styles = targetsOf(lines.model).map((target) => {
    const { hidden: _hidden, ...props } = book.style(target);
    return props;
  });
  return styleOps(
    lines.ids.flatMap((id) =>
      targetsOf(id).map((target, index): [string, Props] => [target, styles[index] ?? {}]),
    ),
  );
}

/** Adds a copy of a sheet right after it. In the copy, each id is its index. */
export function duplicateOps(book: Book, extent: Extent, source: Sheet, id: string): SheetOp[] {
  const props: Props = { ...source.props, name: book.layout.freeName(source.name) };
  for (const axis of ["rows", "columns"] as const) {
    const count = frozenCount(source, axis);
    if (count) props[FROZEN[axis]] = count - 1;
    else delete props[FROZEN[axis]];
  }
  const adding: SheetOp = { op: "addSheet", sheet: id, after: source.id, props };
  const rehearsal = new Rehearsal(book.read, extent);
  rehearsal.play(adding);
  const { layout } = rehearsal;
  const copy = layout.sheets.get(id) as Sheet;

  const contents: SheetOp[] = [];
  const styles: [string, Props][] = [];
  const copies = targetsOfSheet(copy, (_, axis) => extent(source.id, axis));
  for (const original of targetsOfSheet(source, extent)) {
    const target: string = copies.next().value;
    let content = book.content(original);
    if (typeof content === "object") {
      content = { formula: fromA1(toA1(content.formula, source, layout), copy, layout) };
    }
    if (content !== undefined) contents.push(contentOp(target, content));
    styles.push([target, book.style(original)]);
  }
  const merges = source.merges.map((range): SheetOp => ({ op: "merge", sheet: id, range }));
  return [adding, ...contents, ...styleOps(styles), ...merges];
}
