import { isGuest } from "../account.js";
import { SAMPLE, secondPersonOffer } from "../home/second-person.js";
import { t } from "../i18n/language.js";
import { showShareDialog } from "../invitations/share-dialog.js";
import type { App } from "../page.js";
import { mayEdit, mayManage } from "../roles.js";
import { HOME, hrefOf } from "../routes.js";
import { type Action, button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { menu } from "../ui/popover.js";
import { type Banner, bannerView } from "./banner.js";
import type { Editor, EditorContext } from "./editor.js";
import { peopleView } from "./people.js";
import { personalItems } from "./site-header.js";
import { connectionView, savedView } from "./status.js";
import { titleView } from "./title.js";
import { updateAll, type View } from "./view.js";

/** Everything above an open document. */
export function documentHeader(app: App, context: EditorContext, editor: Editor): View {
  const { id, doc, account } = context;
  const title = titleView(context);
  const saved = savedView(editor);
  const connection = connectionView(doc);
  const people = peopleView(doc);
  const banner = bannerView(() => bannerFor(context));

  const share: Action = {
    label: t.share.open,
    icon: "people",
    run: () => showShareDialog(account.hub, id, doc.title),
  };
  const shareButton = button(share);
  shareButton.classList.add("wide-only");
  const skip = button({ label: editor.skipLabel ?? t.shell.skip, run: () => editor.focus() });
  skip.classList.add("skip");
  const opener = iconButton("more", t.shell.menu);
  opener.classList.add("main-menu");

  const statuses = h("div", { className: "statuses" }, saved.element, connection.element);
  const bar = h(
    "div",
    { className: "bar" },
    skip,
    isGuest(account.user) ? h("img", { src: "icon.svg", alt: "collabhub" }) : homeLink(),
    h("div", { className: "heading" }, title.element, statuses),
    people.element,
    shareButton,
    menu(opener, () => [
      [mayManage(doc.me?.role) && share, ...editor.menuItems()],
      ...personalItems(app, account),
    ]),
  );

  function update() {
    updateAll([title, saved, connection, people, banner]);
    shareButton.hidden = !mayManage(doc.me?.role);
    saved.element.hidden = !mayEdit(doc.me?.role) && editor.saveStatus === "saved";
  }

  const element = h("header", { className: "document-header" }, bar, editor.tools, banner.element);
  return { element, update };
}

function homeLink(): HTMLElement {
  const label = t.home.heading;
  const href = hrefOf(HOME);
  return h("a", { className: "icon-button", href, title: label, ariaLabel: label }, icon("back"));
}

function bannerFor({ id, doc, account }: EditorContext): Banner | undefined {
  if (doc.status === "reconnecting") return { icon: "offline", text: t.shell.offline };
  const aloneInSample = id === SAMPLE && doc.users.length === 1;
  if (!aloneInSample || !mayManage(doc.me?.role)) return undefined;
  return { icon: "people", text: t.secondPerson.hint, action: secondPersonOffer(account.hub) };
}
