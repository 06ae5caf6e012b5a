import type { ConnectionStatus, Doc } from "../../src/index.js";
import { t } from "../i18n/language.js";
import { h, setChildren, whenChanged } from "../ui/dom.js";
import { type IconName, icon } from "../ui/icons.js";
import type { Editor, SaveStatus } from "./editor.js";
import type { View } from "./view.js";

const SAVE_ICONS: Record<SaveStatus, IconName> = {
  saved: "check",
  saving: "clock",
  unsaved: "pen",
  conflict: "alert",
};

export function connectionView(doc: Doc): View {
  const element = h("span", { className: "status connection", role: "status" });
  const draw = whenChanged((status: ConnectionStatus) => {
    if (status === "closed") return;
    element.dataset.state = status;
    const label = h("span", {}, t.shell.connection[status]);
    setChildren(element, icon(status === "online" ? "online" : "offline"), label);
  });
  return { element, update: () => draw(doc.status) };
}

/** It is no live region: with autosave on, that would interrupt every sentence. */
export function savedView(editor: Editor): View {
  const element = h("span", { className: "status saved" });
  const draw = whenChanged((status: SaveStatus) => {
    element.dataset.state = status;
    setChildren(element, icon(SAVE_ICONS[status]), h("span", {}, t.shell.saveStatus[status]));
  });
  return { element, update: () => draw(editor.saveStatus) };
}
