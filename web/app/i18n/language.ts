import { browserMemory } from "../storage.js";
import { de } from "./de.js";
import { en, type Strings } from "./en.js";
import { zh } from "./zh.js";

const STRINGS = { en, de, zh };

export type Language = keyof typeof STRINGS;

export const LANGUAGE_NAMES: Record<Language, string> = {
  en: "English",
  de: "Deutsch",
  zh: "中文",
};

export let language: Language;
/** The strings of the current language. */
export let t: Strings;

export function chooseLanguage(chosen: Language): void {
  browserMemory.set("language", chosen);
  use(chosen);
}

/** The browser's variant of the current language, such as `en-GB`, which orders dates. */
export function locale(): string {
  return navigator.languages.find((tag) => baseOf(tag) === language) ?? language;
}

function use(chosen: Language): void {
  language = chosen;
  t = STRINGS[chosen];
  document.documentElement.lang = chosen === "zh" ? "zh-Hans" : chosen;
}

function baseOf(tag: string): string {
  return tag.replace(/-.*/, "");
}

function isLanguage(tag: string): tag is Language {
  return Object.hasOwn(STRINGS, tag);
}

const wishes = [browserMemory.get("language") ?? "", ...navigator.languages.map(baseOf)];
use(wishes.find(isLanguage) ?? "en");
