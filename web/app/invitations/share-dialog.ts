import type { Hub, Invitation } from "../hub.js";
import { explain } from "../i18n/explain.js";
import { locale, t } from "../i18n/language.js";
import { titleOf } from "../i18n/names.js";
import { invitationLink } from "../routes.js";
import { button, field, select } from "../ui/controls.js";
import { showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/form.js";
import { copyFrom } from "../ui/transfer.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
export const LIFETIMES = {
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30 * DAY,
  quarter: 90 * DAY,
};

/** Lets an owner make, copy and withdraw invitation links. */
export async function showShareDialog(hub: Hub, doc: string, title?: string): Promise<void> {
  const role = select({ editor: t.roles.editor, reader: t.roles.reader }, "editor");
  const lifetime = select(t.share.lifetimes, "week");
  const list = h("ul", { className: "invitations", ariaLabel: t.share.links });
  const none = h("p", { className: "quiet" }, t.loading);
  // Toasts are out of a screen reader's reach while a dialog is open.
  const outcome = h("p", { className: "outcome", role: "status" });

  async function refresh(): Promise<void> {
    const invitations = await hub.invitations(doc);
    list.replaceChildren(...invitations.toReversed().map(entry));
    none.textContent = invitations.length > 0 ? "" : t.share.none;
  }

  async function create(): Promise<void> {
    await hub.invite(doc, role.value, LIFETIMES[lifetime.value]);
    await refresh();
    outcome.textContent = t.share.created;
    list.querySelector("button")?.focus();
  }

  async function withdraw(invitation: Invitation): Promise<void> {
    await hub.withdraw(doc, invitation);
    await refresh();
    outcome.textContent = t.share.withdrawn;
    role.focus();
  }

  function showError(error: unknown): void {
    outcome.textContent = explain(error);
  }

  function linkToCopy({ code, role }: Invitation): HTMLElement[] {
    const value = invitationLink(code);
    const link = h("input", { value, readOnly: true, ariaLabel: t.share.link(t.roles[role]) });
    link.addEventListener("focus", () => link.select());
    const copy = async () => {
      outcome.textContent = (await copyFrom(link)) ? t.clipboard.copied : t.clipboard.refused;
    };
    return [link, button({ label: t.share.copy, icon: "copy", run: copy })];
  }

  function entry(invitation: Invitation): HTMLElement {
    const details = t.share.details(formatTime(invitation.expires), invitation.by);
    return h(
      "li",
      {},
      h("p", {}, h("strong", {}, t.roles[invitation.role]), " ", h("small", {}, details)),
      ...(invitation.closed
        ? [h("span", { className: "quiet closed" }, t.share.closed)]
        : linkToCopy(invitation)),
      button({ label: t.share.withdraw, run: () => withdraw(invitation).catch(showError) }),
    );
  }

  const creation = form({
    content: [field(t.share.role, role), field(t.share.lifetime, lifetime)],
    submitLabel: t.share.create,
    submit: create,
  });
  creation.className = "in-a-row";
  const heading = t.share.heading(titleOf(title));
  showDialog(heading, h("p", {}, t.share.intro), creation, list, none, outcome);
  await refresh().catch(showError);
}

function formatTime(time: number): string {
  return new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });
}
