import { avatar } from "../../src/avatars/index.js";
import type { Account } from "../account.js";
import { LANGUAGE_NAMES, type Language, language, t } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import type { App } from "../page.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { type MenuGroup, menu } from "../ui/popover.js";

/** The header of every page but an open document. */
export function siteHeader(app: App, account?: Account): HTMLElement {
  const label = account ? nameOf(account) : t.language;
  const opener = h(
    "button",
    { className: "account main-menu", ariaLabel: account ? t.account(label) : label },
    account ? avatar(account) : icon("globe"),
    h("span", { className: "name" }, label),
    icon("chevron"),
  );
  return h(
    "header",
    { className: "bar" },
    h("span", { className: "brand" }, h("img", { src: "icon.svg", alt: "" }), "collabhub"),
    menu(opener, () => personalItems(app, account)),
  );
}

/** The items with which every page's menu ends. */
export function personalItems(app: App, account?: Account): MenuGroup[] {
  const languages = Object.entries(LANGUAGE_NAMES).map(([lang, label]) => ({
    label,
    lang,
    chosen: lang === language,
    run: () => app.switchLanguage(lang as Language),
  }));
  if (!account) return [languages];
  return [languages, [{ label: t.signOut, icon: "signOut", run: () => app.signOut(account) }]];
}
