import type { Doc, User } from "../../src/index.js";
import { t } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import { h, setChildren, whenChanged } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { withPopover } from "../ui/popover.js";
import { avatar } from "./avatar.js";
import type { View } from "./view.js";

const MOST_AVATARS = 4;

/** A row of avatars, which opens the list of everyone who is here. */
export function peopleView(doc: Doc): View {
  const opener = h("button", { className: "avatars" });
  const list = h("ul", { ariaLabel: t.shell.people });
  const panel = h("div", { className: "people", tabIndex: 0 }, list);

  const draw = whenChanged((users: readonly User[], unlisted: number) => {
    const total = users.length + unlisted;
    const shown = users.slice(0, MOST_AVATARS);
    const more = h("span", { className: "avatar more", "data-text": `+${total - shown.length}` });
    opener.ariaLabel = t.shell.peopleCount(total);
    setChildren(opener, ...shown.map(avatarWithRole), total > shown.length && more);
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

function avatarWithRole(person: User): HTMLElement {
  const element = avatar(person);
  element.title = `${nameOf(person)} · ${t.roles[person.role]}`;
  if (person.role === "reader") element.append(icon("eye"));
  return element;
}
