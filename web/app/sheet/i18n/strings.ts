import type { Locale } from "../../../src/univer/index.js";
import { type Language, language } from "../../i18n/language.js";
import { de } from "./de.js";
import { en, type SheetStrings } from "./en.js";
import { zh } from "./zh.js";

/** The sheet editor's strings in the current language. */
export function strings(): SheetStrings {
  return { en, de, zh }[language];
}

/** Fetches Univer's own strings. The binding comes with the English ones. */
export async function loadUniverLocale(wanted: Language): Promise<Locale | undefined> {
  switch (wanted) {
    case "en":
      return undefined;
    case "de":
      return localeOf("deDE", [
        import("@univerjs/preset-sheets-core/locales/de-DE"),
        import("@univerjs/preset-sheets-sort/locales/de-DE"),
      ]);
    case "zh":
      return localeOf("zhCN", [
        import("@univerjs/preset-sheets-core/locales/zh-CN"),
        import("@univerjs/preset-sheets-sort/locales/zh-CN"),
      ]);
  }
}

async function localeOf(id: string, modules: Promise<{ default: object }>[]): Promise<Locale> {
  const bundles = (await Promise.all(modules)).map((module) => module.default);
  return { id, bundles: bundles as Locale["bundles"] };
}
