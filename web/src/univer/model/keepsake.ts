// Content that could not be saved, in a form that outlives its cells and the page.
import { newId } from "../../ids.js";
import { textOf } from "./cells.js";
import type { Layout, Position } from "./layout.js";
import { type Content, contentOp, isContentOp, type SheetOp, type StyleOp } from "./ops.js";

interface KeptCell {
  key: string;
  /** Absent if the cell was to be cleared. */
  content?: Content;
  /** Its distance from the top left corner of all of them. */
  down: number;
  right: number;
}

export interface Keepsake {
  id: string;
  /** The history in which its keys have a meaning. */
  epoch: string | undefined;
  text: string;
  cells: KeptCell[];
  styles: StyleOp[];
}

/** Keeps the content of a write that was made in `layout`, if it has any. */
export function keepsakeOf(
  ops: readonly SheetOp[],
  layout: Layout,
  epoch: string | undefined,
): Keepsake | undefined {
  const located = ops.filter(isContentOp).flatMap((op) => {
    const at = layout.locate(op.key);
    return at ? [{ ...at, key: op.key, content: op.op === "set" ? op.value : undefined }] : [];
  });
  if (located.every(({ content }) => content === undefined)) return undefined;
  const top = located.reduce((least, { row }) => Math.min(least, row), Infinity);
  const left = located.reduce((least, { column }) => Math.min(least, column), Infinity);
  const lines: string[][] = [];
  const cells = located.map(({ key, content, sheet, row, column }) => {
    const line = lines[row - top] ?? [];
    lines[row - top] = line;
    line[column - left] = content === undefined ? "" : textOf(content, sheet, layout);
    return { key, content, down: row - top, right: column - left };
  });
  const text = Array.from(lines, (line = []) => line.join("\t")).join("\n");
  return { id: newId(), epoch, text, cells, styles: ops.filter((op) => op.op === "style") };
}

/** Returns where it begins, if all its cells are still there. */
export function homeOf(keepsake: Keepsake, layout: Layout, epoch?: string): Position | undefined {
  const { cells } = keepsake;
  const isThere = keepsake.epoch === epoch && cells.every(({ key }) => layout.isWritable(key));
  return isThere && cells[0] ? layout.locate(cells[0].key) : undefined;
}

/** Returns the write that puts it back, or else at `elsewhere`. */
export function restoringOps({ cells, styles }: Keepsake, elsewhere?: Position): SheetOp[] {
  if (!elsewhere) return [...cells.map(({ key, content }) => contentOp(key, content)), ...styles];
  const { sheet, row, column } = elsewhere;
  return cells
    .filter(({ content }) => content !== undefined)
    .map(({ content, down, right }) => contentOp(sheet.keyAt(row + down, column + right), content));
}
