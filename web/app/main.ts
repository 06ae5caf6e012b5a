import { type Account, guestOf, onSignOutElsewhere, signedIn, signIn, signOut } from "./account.js";
import { AdminPage } from "./admin/admin-page.js";
import { HomePage } from "./home/home-page.js";
import { chooseLanguage, t } from "./i18n/language.js";
import { JoinPage } from "./invitations/join-page.js";
import type { App, Page } from "./page.js";
import { reloadsFor } from "./policy.js";
import { HOME, hrefOf, parseFragment, type Route } from "./routes.js";
import { DocumentPage } from "./shell/document-page.js";
import { screenPage } from "./shell/screens.js";
import { ask, closeDialogs } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { dismissToasts } from "./ui/toast.js";

let route = HOME;
let page: Page | undefined;
let account: Account | undefined;
let navigations = 0;

const app: App = {
  reopen: () => open(route),

  async signOut(leaving) {
    if (leaving.invitation && !(await guestMeansIt())) return;
    if (!(await mayLeave())) return;
    signOut(leaving);
    open(route);
  },

  switchLanguage(language) {
    chooseLanguage(language);
    page?.draw();
    // The menu that had the focus has been drawn anew.
    document.querySelector<HTMLElement>(".main-menu")?.focus();
  },
};

async function followAddress(): Promise<void> {
  const { route: wanted, token } = parseFragment(location.hash);
  if (token) history.replaceState(null, "", addressOf(wanted));
  const navigation = ++navigations;
  closeDialogs();
  const allowed = await mayLeave();
  if (navigation !== navigations) return;
  // A change of the fragment cannot be cancelled, only undone.
  if (!allowed) return history.pushState(null, "", addressOf(route));
  if (token) signIn(token);
  open(wanted);
}

async function mayLeave(): Promise<boolean> {
  return (await page?.mayLeave?.()) ?? true;
}

/** A guest comes back as a new user, who cannot reach the drafts of the old one. */
function guestMeansIt(): Promise<boolean> {
  const content = [h("p", {}, t.guestSignOut)];
  return ask(t.signOut, { content, submitLabel: t.signOut, emphasis: "danger", submit() {} });
}

function open(wanted: Route): void {
  page?.close?.();
  closeDialogs();
  dismissToasts();
  route = wanted;
  page = undefined;
  if (wanted.page === "home" && reloadsFor(undefined, wanted, signedIn())) return;
  page = pageFor(route);
  document.getElementById("page")?.replaceChildren(page.element);
  page.draw();
  scrollTo(0, 0);
}

function pageFor(wanted: Route): Page {
  if (wanted.page === "invitation") {
    const guest = guestOf(wanted.code);
    account = guest?.account;
    return guest ? new DocumentPage(app, guest.account, guest.doc) : new JoinPage(app, wanted.code);
  }
  account = signedIn();
  if (!account) return screenPage(app, "signedOut");
  if (wanted.page === "document") return new DocumentPage(app, account, wanted.doc);
  if (wanted.page === "admin") return new AdminPage(app, account);
  return new HomePage(app, account);
}

function addressOf(wanted: Route): string {
  return wanted.page === "home" ? location.pathname + location.search : hrefOf(wanted);
}

addEventListener("hashchange", followAddress);
onSignOutElsewhere((user) => user === account?.user && open(route));
followAddress();
