import { keepsakeOf } from "../model/keepsake.js";
import { isStyleKey } from "../model/keys.js";
import type { Layout } from "../model/layout.js";
import type { ContentOp } from "../model/ops.js";
import type { Desk } from "./desk.js";

/** Offers back my saved content that the hub has lost. It stood in the layout `before`. */
export function shelveRolledBack({ doc, book, shelf, notify }: Desk, before: Layout): void {
  for (const copy of doc.copies.filter(({ error }) => error.code === "rolled_back")) {
    const groups = new Map<string, { ops: ContentOp[]; atHome: boolean }>();
    for (const op of copy.ops as ContentOp[]) {
      const was = !isStyleKey(op.key) && before.locate(op.key);
      if (!was) continue;
      // The other history may have given the id of a row that I added to a row of its own.
      const now = book.layout.locate(op.key);
      const atHome = now?.row === was.row && now.column === was.column;
      const name = `${atHome} ${was.sheet.id}`;
      const group = groups.get(name) ?? { ops: [], atHome };
      groups.set(name, group);
      group.ops.push(op);
    }
    for (const { ops, atHome } of groups.values()) {
      const place = (op: ContentOp) => before.locate(op.key) ?? { row: 0, column: 0 };
      ops.sort((a, b) => place(a).row - place(b).row || place(a).column - place(b).column);
      const keepsake = keepsakeOf(ops, before, atHome ? doc.epoch : undefined);
      if (keepsake) shelf.add(keepsake);
    }
    doc.discard(copy);
    notify({ type: "rolled-back", kept: groups.size > 0 });
  }
}
