import type { Action } from "./controls.js";
import { h, moveFocus, setChildren } from "./dom.js";
import { icon } from "./icons.js";

const MARGIN = 8;

/** Has `opener` toggle `panel` beside itself. Returns the element that holds both. */
export function withPopover(opener: HTMLButtonElement, panel: HTMLElement): HTMLElement {
  panel.popover = "auto";
  opener.popoverTargetElement = panel;
  panel.addEventListener("beforetoggle", () => {
    const { top, right, bottom, left } = opener.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const below = bottom < clientHeight * 0.6;
    const leftHalf = right < clientWidth / 2;
    const inset = Math.max(leftHalf ? left : clientWidth - right, MARGIN);
    Object.assign(panel.style, {
      top: below ? `${bottom + MARGIN}px` : "auto",
      bottom: below ? "auto" : `${clientHeight - top + MARGIN}px`,
      left: leftHalf ? `${inset}px` : "auto",
      right: leftHalf ? "auto" : `${inset}px`,
      maxWidth: `${clientWidth - inset - MARGIN}px`,
      maxHeight: `${(below ? clientHeight - bottom : top) - 2 * MARGIN}px`,
    });
  });
  return h("div", { className: "with-popover" }, opener, panel);
}

export interface MenuItem extends Action {
  /** Makes the item one of a set of choices. */
  chosen?: boolean;
  lang?: string;
}

/** Items that belong together. What is `false` does not apply now, and is left out. */
export type MenuGroup = (MenuItem | false)[];

/** A menu whose items are made each time that it opens. */
export function menu(opener: HTMLButtonElement, groups: () => MenuGroup[]): HTMLElement {
  const panel = h("div", { className: "menu", role: "menu" });
  const items = () => [...panel.querySelectorAll("button")];
  opener.ariaHasPopup = "menu";

  panel.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    panel.ariaLabel = opener.ariaLabel;
    const filled = groups()
      .map((group) => group.filter((item) => item !== false))
      .filter((group) => group.length > 0);
    setChildren(panel, ...filled.map((group) => h("div", { role: "group" }, ...group.map(entry))));
    items()[0]?.setAttribute("autofocus", "");
  });
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Tab") panel.hidePopover();
    moveFocus(event, items(), "ArrowUp", "ArrowDown");
  });

  function entry(item: MenuItem): HTMLElement {
    const onclick = () => {
      panel.hidePopover();
      item.run();
    };
    const symbol = item.chosen ? "check" : item.icon;
    const element = h(
      "button",
      { type: "button", role: "menuitem", lang: item.lang, onclick },
      symbol ? icon(symbol) : h("span", { className: "icon" }),
      item.label,
    );
    if (item.chosen !== undefined) {
      element.role = "menuitemradio";
      element.ariaChecked = String(item.chosen);
    }
    return element;
  }

  return withPopover(opener, panel);
}
