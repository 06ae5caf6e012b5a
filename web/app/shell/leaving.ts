import { Refusal } from "../i18n/explain.js";
import { t } from "../i18n/language.js";
import { button } from "../ui/controls.js";
import { ask, closeDialogs } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import type { Editor } from "./editor.js";

/** Asks what is to become of unsaved changes. Returns whether the user may now leave. */
export async function askToLeave(editor: Editor): Promise<boolean> {
  let leavesAnyway = false;
  const leave = () => {
    leavesAnyway = true;
    closeDialogs();
  };
  const saved = await ask(t.shell.leaveHeading, {
    content: [h("p", {}, t.shell.leaveWarning)],
    otherButtons: [button({ label: t.shell.leave, run: leave })],
    submitLabel: t.shell.saveAndLeave,
    async submit() {
      if (!(await editor.save())) throw new Refusal(t.shell.notSaved);
    },
  });
  return saved || leavesAnyway;
}
