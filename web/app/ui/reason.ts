import { failedWith, type HubError } from "../hub.js";
import { explain } from "../i18n/explain.js";
import { h } from "./dom.js";

/** Says why a file failed. Only the hub's own words, in English, tell what is wrong with one. */
export function reasonFor(outcome: string, error: unknown): HTMLElement {
  const reason = failedWith(error, "invalid", "too_large")
    ? h("p", { className: "reason", lang: "en" }, `${(error as HubError).message}.`)
    : h("p", {}, explain(error));
  return h("div", { role: "alert" }, h("p", { className: "problem" }, outcome), reason);
}
