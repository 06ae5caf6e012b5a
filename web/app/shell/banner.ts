import { type Action, button } from "../ui/controls.js";
import { h, setChildren, whenChanged } from "../ui/dom.js";
import { type IconName, icon } from "../ui/icons.js";
import type { View } from "./view.js";

export interface Banner {
  icon: IconName;
  text: string;
  action?: Action;
}

/** A line below the header that tells of a state for as long as it lasts. */
export function bannerView(current: () => Banner | undefined): View {
  const element = h("div", { className: "banner", role: "status" });
  let banner: Banner | undefined;
  const draw = whenChanged((_text?: string, _actionLabel?: string) => {
    const hadFocus = element.contains(document.activeElement);
    if (!banner) return element.replaceChildren();
    const control = banner.action && button(banner.action);
    setChildren(element, icon(banner.icon), h("p", {}, banner.text), control);
    if (hadFocus) control?.focus();
  });
  const update = () => {
    banner = current();
    draw(banner?.text, banner?.action?.label);
  };
  return { element, update };
}
