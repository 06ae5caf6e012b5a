import type { Lock } from "../../src/index.js";
import type { Hub } from "../hub.js";
import { t } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import { button } from "../ui/controls.js";
import { ask, showDialog } from "../ui/dialog.js";
import { type Child, h, setText } from "../ui/dom.js";
import { type LiveDocument, type Presence, presence } from "./calls.js";
import { strings } from "./i18n/strings.js";
import { Panel } from "./panel.js";
import { named, notShown, table, time } from "./table.js";

/** Shows a document's members and locks until it is closed. The admin does not join it. */
export async function showDocument(hub: Hub, { id: doc, title }: LiveDocument): Promise<void> {
  const { documents, members, locks, columns } = strings();
  const closing = new AbortController();
  const status = h("p", { className: "quiet", role: "status" });
  const panel = new Panel(() => presence(hub, doc), render, closing.signal);
  const keyOf = ({ key }: Lock) => (key === "*" ? locks.everything : key);

  async function askToRelease(lock: Lock): Promise<void> {
    setText(status, "");
    const released = await ask(locks.confirm, {
      content: [h("p", {}, locks.warning(nameOf(lock), keyOf(lock)))],
      submitLabel: locks.release,
      emphasis: "danger",
      submit: () => hub.release(doc, lock.key),
    });
    if (released) setText(status, locks.released);
    await panel.refresh();
  }

  function releaseButton(lock: Lock): HTMLElement {
    const control = button({ label: locks.release, run: () => askToRelease(lock) });
    control.ariaLabel = locks.releaseOne(keyOf(lock));
    control.dataset.id = lock.key;
    return control;
  }

  function render(present: Presence): Child[] {
    return [
      h("h3", {}, locks.heading),
      table(locks, present.locks, [
        [columns.key, keyOf],
        [columns.holder, (lock) => named(nameOf(lock), lock.user)],
        [columns.since, ({ since }) => time(since)],
        [columns.expires, ({ expires }) => time(expires)],
        ["", releaseButton],
      ]),
      h("h3", {}, members.heading),
      table(members, present.members, [
        [columns.name, (member) => named(nameOf(member), member.user)],
        [columns.role, ({ role }) => t.roles[role]],
        [columns.since, ({ since }) => time(since)],
      ]),
      notShown(present.unlisted),
    ];
  }

  panel.draw();
  await showDialog(documents.details(title?.trim() || doc), panel.element, status).closed;
  closing.abort();
}
