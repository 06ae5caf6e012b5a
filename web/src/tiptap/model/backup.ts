// My drafts and copies as JSON, so that they outlive the page.
import type { Node, Schema } from "@tiptap/pm/model";
import { newId } from "../../ids.js";
import type { Value } from "./allow-list.js";
import type { CopyReason, Manuscript } from "./manuscript.js";
import { keyBefore } from "./order.js";
import { readPart, toValue } from "./parts.js";

interface Entry {
  key: string;
  value?: Value;
  after: string | null;
}

export interface Backup {
  epoch: string;
  drafts: (Entry & {
    base?: Value;
    placed: boolean;
    mergedInto?: string;
    sent?: { value?: Value };
  })[];
  copies: (Entry & { reason: CopyReason })[];
}

const write = (node: Node | undefined) => node && toValue(node);

export function backUp({ order, drafts, copies }: Manuscript, epoch: string): Backup {
  const ranks = new Map(order.map((key, index) => [key, index]));
  const rankOf = (key: string) => ranks.get(key) ?? 0;
  return {
    epoch,
    drafts: [...drafts]
      .sort(([a], [b]) => rankOf(a) - rankOf(b))
      .map(([key, { node, base, placed, mergedInto, sent }]) => ({
        key,
        value: write(node),
        after: keyBefore(order, rankOf(key)),
        base: write(base),
        placed,
        mergedInto,
        sent: sent && { value: write(sent.node) },
      })),
    copies: copies.map(({ key, node, after, reason }) => ({
      key,
      value: write(node),
      after,
      reason,
    })),
  };
}

/** Drafts from another `epoch` come back as copies: they grew from another history. */
export function restore(
  manuscript: Manuscript,
  backup: Backup,
  schema: Schema,
  epoch: string,
): void {
  const keep = ({ key, value, after }: Entry, reason: CopyReason) =>
    manuscript.keep({ id: newId(), key, node: readPart(schema, key, value), after, reason });
  if (backup.epoch === epoch) {
    manuscript.recover(
      backup.drafts.map(({ key, value, base, sent, ...place }) => ({
        ...place,
        key,
        node: readPart(schema, key, value),
        base: readPart(schema, key, base),
        sent: sent && { node: readPart(schema, key, sent.value), placed: false },
      })),
    );
  } else {
    for (const draft of backup.drafts) if (draft.value) keep(draft, "recovered");
  }
  for (const copy of backup.copies) keep(copy, copy.reason);
}
