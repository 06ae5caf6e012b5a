import type { Transaction } from "@tiptap/pm/state";
import { newId } from "../../ids.js";
import { differingParts } from "../model/edit.js";
import { keyOf } from "../model/parts.js";
import { sizeOf } from "./positions.js";

/**
 * Extends a transaction so that each part has a key of its own. The first half of a split keeps
 * the key, and so does a part that is typed or pasted over. Whatever else is new gets a fresh one.
 */
export function identifyParts(tr: Transaction): void {
  const { start, removed, added } = differingParts(tr.before.children, tr.doc.children);
  const free = new Set(removed.map(keyOf));
  const claimed = added.map((part) => free.delete(keyOf(part)));
  if (claimed.every(Boolean)) return;

  const replaced = removed[0] && free.has(keyOf(removed[0])) ? keyOf(removed[0]) : undefined;
  const { storedMarks } = tr;
  let pos = sizeOf(tr.doc.children.slice(0, start));
  for (const [index, part] of added.entries()) {
    if (!claimed[index]) tr.setNodeAttribute(pos, "id", (index === 0 && replaced) || newId());
    pos += part.nodeSize;
  }
  tr.setStoredMarks(storedMarks);
}
