// Who this tab is. The browser remembers the latest sign-in for new tabs, while each tab keeps the
// one that it began with. Guests are remembered apart, by invitation.
import { Hub } from "./hub.js";
import { browserMemory, STORAGE_PREFIX, tabMemory } from "./storage.js";

const TOKEN = "token";

export interface Account {
  token: string;
  hub: Hub;
  /** Read from the token, so that they are known after it has expired. */
  user: string;
  name: string;
  /** The code of the invitation by which a guest came. */
  invitation?: string;
}

// Signing out ends the user's other tabs too, since each has its own copy of the token.
const otherTabs = new BroadcastChannel(`${STORAGE_PREFIX}signed-out`);

export function signIn(token: string): void {
  tabMemory.set(TOKEN, token);
  if (!isGuest(claimsOf(token).user)) browserMemory.set(TOKEN, token);
}

export function signedIn(): Account | undefined {
  const token = freshest(tabMemory.get(TOKEN), browserMemory.get(TOKEN));
  if (token === undefined) return undefined;
  tabMemory.set(TOKEN, token);
  return accountOf(token);
}

export function rememberGuest(code: string, doc: string, token: string): void {
  browserMemory.set(`guest:${code}`, new URLSearchParams({ doc, token }).toString());
}

/** Returns the guest that this browser became by an invitation, if it has accepted it. */
export function guestOf(code: string): { account: Account; doc: string } | undefined {
  const stored = new URLSearchParams(browserMemory.get(`guest:${code}`));
  const [doc, token] = [stored.get("doc"), stored.get("token")];
  if (!doc || !token) return undefined;
  return { doc, account: accountOf(token, code) };
}

export function signOut({ user, invitation }: Account): void {
  forget({ user, invitation });
  otherTabs.postMessage({ user, invitation });
}

/** Calls `listener` with each user who signs out in another tab. */
export function onSignOutElsewhere(listener: (user: string) => void): void {
  otherTabs.addEventListener("message", ({ data }) => {
    // The message can arrive before this tab sees the other's change to the browser's storage.
    forget(data);
    listener(data.user);
  });
}

export function isGuest(user: string): boolean {
  return user.startsWith("guest:");
}

function accountOf(token: string, invitation?: string): Account {
  const { user, name } = claimsOf(token);
  return { token, hub: new Hub(token), user, name, invitation };
}

function forget({ user, invitation }: Pick<Account, "user" | "invitation">): void {
  if (invitation) browserMemory.delete(`guest:${invitation}`);
  for (const memory of [tabMemory, browserMemory]) {
    if (claimsOf(memory.get(TOKEN)).user === user) memory.delete(TOKEN);
  }
}

/** A tab stays the same person, but gains from their signing in again elsewhere. */
function freshest(ofTab?: string, ofBrowser?: string): string | undefined {
  const [tab, browser] = [claimsOf(ofTab), claimsOf(ofBrowser)];
  const renewed = tab.user === browser.user && tab.expires < Date.now();
  return renewed ? (ofBrowser ?? ofTab) : (ofTab ?? ofBrowser);
}

/** The hub checks tokens. One that cannot be read here will be refused there. */
function claimsOf(token = ""): { user: string; name: string; expires: number } {
  try {
    const payload = atob((token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(payload, (character) => character.charCodeAt(0));
    const { sub, name, exp } = JSON.parse(new TextDecoder().decode(bytes));
    return { user: String(sub), name: String(name || sub), expires: exp * 1000 };
  } catch {
    return { user: "", name: "", expires: 0 };
  }
}
