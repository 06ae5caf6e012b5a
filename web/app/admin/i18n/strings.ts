import { language } from "../../i18n/language.js";
import { de } from "./de.js";
import { type AdminStrings, en } from "./en.js";
import { zh } from "./zh.js";

/** The admin page's strings in the current language. */
export function strings(): AdminStrings {
  return { en, de, zh }[language];
}
