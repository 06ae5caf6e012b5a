// The hub relaxes its content security policy for Univer only at the address `?sheet`. A page
// keeps the policy that it came with, so going to or from a spreadsheet loads it again.
import type { Account } from "./account.js";
import { hrefOf, type Route } from "./routes.js";
import { browserMemory, tabMemory } from "./storage.js";

const SHEET = "sheet";

/** Loads the page again if a document of this kind, or none, needs the other policy. */
export function reloadsFor(kind: string | undefined, route: Route, account?: Account): boolean {
  const isSheet = kind === SHEET;
  if (isSheet === new URLSearchParams(location.search).has(SHEET)) return false;
  // Without storage, only the address can carry the sign-in.
  const isRemembered = (account?.invitation ? browserMemory : tabMemory).lasts;
  const token = account && !isRemembered && new URLSearchParams({ token: account.token });
  const fragment = token ? `${hrefOf(route)}&${token}` : location.hash;
  location.replace(`${location.pathname}${isSheet ? `?${SHEET}` : ""}${fragment}`);
  return true;
}
