import { language } from "../../i18n/language.js";
import { de } from "./de.js";
import { type ArticleStrings, en } from "./en.js";
import { zh } from "./zh.js";

/** The article editor's strings in the current language. */
export function strings(): ArticleStrings {
  return { en, de, zh }[language];
}
