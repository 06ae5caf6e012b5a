import type { Person } from "../i18n/names.js";
import { h } from "../ui/dom.js";

/** A person's initials, in a colour that is theirs on every screen. */
export function avatar({ user, name }: Person): HTMLElement {
  const words = (name || user).match(/[\p{L}\p{N}]+/gu) ?? ["?"];
  const initials = words.slice(0, 2).map(([first]) => first?.toUpperCase());
  const element = h("span", { className: "avatar", ariaHidden: "true" }, initials.join(""));
  const hue = [...user].reduce((sum, letter) => (sum * 47 + letter.charCodeAt(0)) % 360, 0);
  element.style.setProperty("--hue", String(hue));
  return element;
}
