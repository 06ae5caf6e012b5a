import type { Cursor } from "../../presence.js";
import type { Lock } from "../../protocol.js";
import { readCursor } from "./cursor.js";
import { WHOLE } from "./keys.js";
import type { Layout, Sheet } from "./layout.js";
import type { Area } from "./ops.js";

/** Something of another person's to draw on a sheet. */
export interface Mark {
  type: "selection" | "lock";
  user: string;
  /** Only one range of a selection bears it. */
  name?: string;
  area: Area;
  draft?: string;
}

/** `locks` are other people's. The hub vouches for them and for names, but not for cursors. */
export function marksOn(
  sheet: Sheet,
  layout: Layout,
  cursors: readonly Cursor[],
  locks: readonly Lock[],
): Mark[] {
  const states = new Map(cursors.map(({ member, state }) => [member.session, readCursor(state)]));
  const editing = new Set<string | undefined>();
  const lockMarks = locks.flatMap(({ key, user, name, session }): Mark[] => {
    const at = layout.locate(key);
    if (at?.sheet !== sheet || at.row === WHOLE || at.column === WHOLE) return [];
    const { row, column } = at;
    if (sheet.keyAt(row, column) !== key) return [];
    editing.add(session);
    const draft = session === undefined ? undefined : states.get(session)?.draft;
    const area = sheet.mergeAt(row, column) ?? [row, column, row, column];
    return [{ type: "lock", user, name, area, draft: draft?.key === key ? draft.text : undefined }];
  });
  const selections = cursors.flatMap(({ member: { session, user, name } }) => {
    const state = states.get(session);
    if (state?.sheet !== sheet.id || editing.has(session)) return [];
    const areas = state.ranges.map((range) => sheet.areaOf(range)).filter((area) => !!area);
    return areas.map(
      (area, index): Mark => ({ type: "selection", user, area, name: index ? undefined : name }),
    );
  });
  return [...selections, ...lockMarks];
}
