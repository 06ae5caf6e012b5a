import { t } from "../i18n/language.js";
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h, uniqueId } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { copyFrom, download } from "../ui/transfer.js";
import type { Editor } from "./editor.js";

/** Offers the text that can no longer be saved, if there is any. */
export function rescue(editor: Editor, onDiscard: () => void): HTMLElement | undefined {
  const text = editor.unsavedText;
  if (!text) return undefined;
  const area = h("textarea", { id: uniqueId(), readOnly: true, rows: 7, value: text });
  const copy = async () => toast((await copyFrom(area)) ? t.clipboard.copied : t.clipboard.refused);
  const save = () => download(t.rescue.fileName, new Blob([text], { type: "text/plain" }));

  async function discard() {
    const discarded = await ask(t.rescue.discardHeading, {
      content: [h("p", {}, t.rescue.discardWarning)],
      submitLabel: t.rescue.discard,
      emphasis: "danger",
      submit: () => editor.discardUnsaved(),
    });
    if (discarded) onDiscard();
  }

  const buttons = h(
    "div",
    { className: "buttons" },
    button({ label: t.rescue.discard, run: discard }),
    button({ label: t.rescue.download, icon: "download", run: save }),
    button({ label: t.rescue.copy, icon: "copy", run: copy }, "primary"),
  );
  const label = h("label", { htmlFor: area.id }, t.rescue.heading);
  return h("div", { className: "rescue" }, label, area, buttons);
}
