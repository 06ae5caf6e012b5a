import { guestOf, rememberGuest } from "../account.js";
import type { Hub } from "../hub.js";
import { t } from "../i18n/language.js";
import { LIFETIMES } from "../invitations/share-dialog.js";
import { invitationLink } from "../routes.js";
import { browserMemory } from "../storage.js";
import type { Action } from "../ui/controls.js";
import { closeDialogs, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toastError } from "../ui/toast.js";

export const SAMPLE = "sample";

const INVITATION = "second-person";

/** Opens the sample as a guest in a new window, and then calls `afterwards`. */
export function secondPersonOffer(hub: Hub, afterwards?: () => void): Action {
  async function run() {
    // Browsers allow a window only during the click, so it opens before its address is known.
    const second = open("", "_blank", `popup,width=760,height=860,left=${screen.availWidth - 760}`);
    try {
      const link = invitationLink(await invitedGuest(hub));
      if (second) second.location.replace(link);
      else await offerLink(link);
      afterwards?.();
    } catch (error) {
      second?.close();
      toastError(error);
    }
  }
  return { label: t.secondPerson.open, run };
}

/** Returns the code of an invitation that this browser has accepted: the last one, if it lasts. */
async function invitedGuest(hub: Hub): Promise<string> {
  const last = browserMemory.get(INVITATION) ?? "";
  const invitations = await hub.invitations(SAMPLE);
  if (guestOf(last) && invitations.some(({ code }) => code === last)) return last;
  const { code } = await hub.invite(SAMPLE, "editor", LIFETIMES.day);
  const { token } = await hub.accept(code, t.secondPerson.name);
  rememberGuest(code, SAMPLE, token);
  browserMemory.set(INVITATION, code);
  return code;
}

function offerLink(href: string): Promise<unknown> {
  const link = h(
    "a",
    { className: "button primary", href, target: "_blank", onclick: closeDialogs },
    t.secondPerson.follow,
  );
  const buttons = h("div", { className: "buttons" }, link);
  return showDialog(t.secondPerson.open, h("p", {}, t.secondPerson.blocked), buttons).closed;
}
