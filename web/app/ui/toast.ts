import { explain } from "../i18n/explain.js";
import { t } from "../i18n/language.js";
import { type Action, button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const LIFETIME = 6000;

export interface ToastOptions {
  problem?: boolean;
  action?: Action;
  /** A later toast on the same topic replaces this one. */
  topic?: string;
}

// Screen readers only announce additions to a region that was there before.
const region = document.body.appendChild(h("div", { className: "toasts", role: "log" }));
const unseen = document.body.appendChild(h("div", { className: "unseen", role: "status" }));

/** Tells the user something. A problem or an offer stays until it is dismissed. */
export function toast(text: string, { problem, action, topic = text }: ToastOptions = {}): void {
  let cameFrom: EventTarget | null = null;
  const dismiss = () => {
    if (element.contains(document.activeElement) && cameFrom instanceof HTMLElement)
      cameFrom.focus();
    element.remove();
  };
  const run = () => {
    dismiss();
    action?.run();
  };
  const element = h(
    "div",
    { className: problem ? "toast warning" : "toast", "data-topic": topic },
    icon(problem ? "alert" : "info"),
    h("p", {}, text),
    action && button({ ...action, run }),
    iconButton("close", t.dismiss, dismiss),
  );
  element.addEventListener("focusin", ({ relatedTarget }) => {
    cameFrom ??= relatedTarget;
  });
  dismissToasts(topic);
  region.append(element);
  if (!problem && !action) setTimeout(dismiss, LIFETIME);
}

/** Tells screen readers what the others can see for themselves. */
export function announce(text: string): void {
  unseen.replaceChildren(h("p", {}, text));
}

export function toastError(error: unknown): void {
  toast(explain(error), { problem: true });
}

/** Removes the toast on `topic`, or all of them. */
export function dismissToasts(topic?: string): void {
  for (const element of region.querySelectorAll<HTMLElement>(".toast")) {
    if (topic === undefined || element.dataset.topic === topic) element.remove();
  }
}
