import type { Doc } from "../../src/index.js";
import { t } from "../i18n/language.js";
import type { Action } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** The menu item by which an admin takes everyone's locks away. The others have none. */
export function releaseLocksItem(doc: Doc): Action | false {
  const { heading, warning, submit: submitLabel, done } = t.releaseLocks;

  async function submit() {
    const result = await doc.unlock(undefined, { force: true });
    if (!result.ok) throw result.error;
  }

  async function run() {
    const content = [h("p", {}, warning)];
    if (await ask(heading, { content, submitLabel, emphasis: "danger", submit })) toast(done);
  }

  return doc.me?.role === "admin" && { label: heading, icon: "key", run };
}
