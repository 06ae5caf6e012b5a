// What the user sees when there is nothing to work on.
import { type Account, isGuest } from "../account.js";
import type { Strings } from "../i18n/en.js";
import { t } from "../i18n/language.js";
import { type App, type Page, setWindowTitle } from "../page.js";
import { HOME, hrefOf } from "../routes.js";
import { button } from "../ui/controls.js";
import { h, setChildren } from "../ui/dom.js";
import { type IconName, icon } from "../ui/icons.js";
import { siteHeader } from "./site-header.js";

export type Screen = keyof Strings["screens"];

const ICONS: Record<Screen, IconName> = {
  signedOut: "key",
  expired: "clock",
  forbidden: "lock",
  notOperator: "lock",
  deleted: "trash",
  invitationExpired: "clock",
  invitationEnded: "link",
  unsupported: "alert",
  unavailable: "offline",
};

export interface ScreenOptions {
  account?: Account;
  extra?: HTMLElement;
}

export function drawScreen(root: Element, app: App, screen: Screen, options: ScreenOptions = {}) {
  const { account, extra } = options;
  const { heading, text } = t.screens[screen];
  const title = h("h1", { tabIndex: -1 }, heading);
  const card = h(
    "main",
    { className: "card" },
    h("div", { className: "emblem" }, icon(ICONS[screen])),
    title,
    h("p", {}, text),
    extra,
    wayOn(screen, account),
  );
  setChildren(root, siteHeader(app, account), card);
  setWindowTitle(heading);
  title.focus();
}

export function drawLoading(root: Element, app: App, account?: Account): void {
  const note = h("p", { className: "loading", role: "status" }, t.loading);
  setChildren(root, siteHeader(app, account), h("main", {}, note));
  setWindowTitle(t.loading);
}

export function screenPage(app: App, screen: Screen): Page {
  const element = h("div");
  return { element, draw: () => drawScreen(element, app, screen) };
}

function wayOn(screen: Screen, account?: Account): HTMLElement | undefined {
  // A reload also finds a newer sign-in, and the files of a newer version.
  if (screen === "unavailable" || screen === "expired") {
    return button({ label: t.tryAgain, run: () => location.reload() });
  }
  if (!account || isGuest(account.user)) return undefined;
  return h("a", { className: "button", href: hrefOf(HOME) }, icon("back"), t.home.heading);
}
