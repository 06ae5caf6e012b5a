import { avatar, drawAvatars } from "../../src/avatars/index.js";
import type { Doc, User } from "../../src/index.js";
import { t } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import { h, setChildren, whenChanged } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { withPopover } from "../ui/popover.js";
import type { View } from "./view.js";

/** A row of avatars, which opens the list of everyone who is here. */
export function peopleView(doc: Doc): View {
  const stack = h("span");
  const opener = h("button", { className: "avatars" }, stack);
  const list = h("ul", { ariaLabel: t.shell.people });
  const panel = h("div", { className: "people", tabIndex: 0 }, list);

  const draw = whenChanged((users: readonly User[], unlisted: number) => {
    opener.ariaLabel = t.shell.peopleCount(users.length + unlisted);
    drawAvatars(stack, { users, unlisted }, { titleOf, decorate });
    const rest = unlisted > 0 && h("li", { className: "quiet" }, t.shell.unlisted(unlisted));
    setChildren(list, ...users.map(entry), rest);
  });

  function entry(person: User): HTMLElement {
    const role = t.roles[person.role];
    const note = person.user === doc.me?.user ? `${role} · ${t.shell.you}` : role;
    return h("li", {}, avatar(person), h("span", {}, nameOf(person)), " ", h("small", {}, note));
  }

  return { element: withPopover(opener, panel), update: () => draw(doc.users, doc.unlisted) };
}

function titleOf(person: User): string {
  return `${nameOf(person)} · ${t.roles[person.role]}`;
}

function decorate(element: HTMLElement, { role }: User): void {
  if (role === "reader") element.append(icon("eye"));
}
