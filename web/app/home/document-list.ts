import type { Hub, Listing } from "../hub.js";
import { locale, t } from "../i18n/language.js";
import { kindName, titleOf } from "../i18n/names.js";
import { showShareDialog } from "../invitations/share-dialog.js";
import { mayManage } from "../roles.js";
import { hrefOf } from "../routes.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { menu } from "../ui/popover.js";
import { askToDelete, askToRename } from "./dialogs.js";

/** Returns the documents whose titles contain `search`, in the order of their titles. */
export function matching(documents: Listing[], search: string): Listing[] {
  const { compare } = new Intl.Collator(locale(), { numeric: true });
  const wanted = search.trim().toLowerCase();
  return documents
    .filter(({ title }) => titleOf(title).toLowerCase().includes(wanted))
    .sort((a, b) => compare(titleOf(a.title), titleOf(b.title)));
}

/** One row of the list. It calls `onChange` when the document may have changed. */
export function documentRow(hub: Hub, listing: Listing, onChange: () => void): HTMLElement {
  const { id, kind, title, role } = listing;
  const symbol = kind === "article" || kind === "sheet" ? kind : "form";
  const actions = () =>
    menu(iconButton("more", t.home.actionsFor(titleOf(title))), () => [
      [
        { label: t.home.rename, icon: "pen", run: () => askToRename(hub, listing).then(onChange) },
        { label: t.share.open, icon: "people", run: () => showShareDialog(hub, id, title) },
      ],
      [
        {
          label: t.home.delete,
          icon: "trash",
          run: () => askToDelete(hub, listing).then(onChange),
        },
      ],
    ]);
  return h(
    "li",
    { "data-id": id },
    h("span", { className: "emblem", "data-kind": kind }, icon(symbol)),
    h(
      "div",
      { className: "summary" },
      h("a", { href: hrefOf({ page: "document", doc: id }) }, titleOf(title)),
      h("small", {}, `${kindName(kind)} · ${t.roles[role]}`),
    ),
    mayManage(role) && actions(),
  );
}
