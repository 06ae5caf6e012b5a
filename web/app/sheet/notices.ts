import type { Doc } from "../../src/index.js";
import type { Notice } from "../../src/univer/index.js";
import { explain } from "../i18n/explain.js";
import { nameOf } from "../i18n/names.js";
import { toast } from "../ui/toast.js";
import { strings } from "./i18n/strings.js";

/** The topic of the toast that points to unsaved text, and goes with it. */
export const KEPT = "kept";

export function tell(doc: Doc, notice: Notice): void {
  const text = strings().notices;
  switch (notice.type) {
    case "blocked": {
      const name = markedName(doc, notice.name);
      const message = notice.place ? text.blockedAt(name, notice.place) : text.blocked(name);
      toast(message, { topic: "blocked" });
      break;
    }
    case "refused": {
      const isHeld = notice.code === "locked" && notice.name !== undefined;
      const why = isHeld ? text.heldBy(markedName(doc, notice.name)) : explain(notice);
      warn(text.refused(why), notice.kept);
      break;
    }
    case "interrupted": {
      const reasons: Partial<Record<typeof notice.reason, (name: string) => string>> =
        text.interrupted;
      warn(reasons[notice.reason]?.(markedName(doc, notice.name)) ?? text.lockLost, notice.kept);
      break;
    }
    case "rolled-back":
      warn(explain({ code: "rolled_back" }), notice.kept);
      break;
    case "undo-skipped":
      toast(text.undoSkipped);
      break;
    case "unsupported":
      toast(text.unsupported);
      break;
    case "storage-failed":
      toast(text.storageFailed, { problem: true });
      break;
    default:
      notice satisfies never;
  }
}

function warn(message: string, kept: boolean): void {
  if (kept) toast(strings().notices.kept(message), { problem: true, topic: KEPT });
  else toast(message, { problem: true, topic: "refused" });
}

/** A notice has only a name, so whether that is a guest's is found among those who are here. */
function markedName(doc: Doc, name: string | undefined): string {
  const person = [...doc.locks, ...doc.users].find((other) => other.name === name);
  return person ? nameOf(person) : name || strings().someone;
}
