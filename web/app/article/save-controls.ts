import type { Article } from "../../src/tiptap/index.js";
import { browserMemory } from "../storage.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { strings } from "./i18n/strings.js";

export function wantsAutosave(): boolean {
  return browserMemory.get("autosave") === "true";
}

export function autosaveSwitch(article: Article): HTMLElement {
  const input = h("input", { type: "checkbox", role: "switch", checked: article.autosave });
  input.addEventListener("change", () => {
    article.autosave = input.checked;
    browserMemory.set("autosave", String(input.checked));
  });
  return h("label", { className: "switch" }, input, strings().toolbar.autosave);
}

export function saveButton(article: Article): HTMLElement {
  const element = button({ label: strings().toolbar.save, run: () => article.save() }, "primary");
  element.ariaKeyShortcuts = "Control+S Meta+S";
  // The caret stays in the text, so that the writing can go on.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  return element;
}
