import type { Workbook } from "../../src/univer/index.js";
import { styleKey } from "../../src/univer/model/keys.js";
import type { Past } from "../history/past.js";
import { strings } from "./i18n/strings.js";

export function pastOf(workbook: Workbook): Past {
  const { history, unsaved } = strings();
  const key = workbook.activeCell;

  function placeOf(key: string): string {
    const { type, place = unsaved.noPlace } = workbook.describe(key);
    return { content: place, style: history.style(place), layout: history.layout }[type];
  }

  return {
    current: key === undefined ? undefined : { label: placeOf(key), keys: [key, styleKey(key)] },
    placeOf,
    read: (key, value) => workbook.readVersion(key, value),
    restore(key, value) {
      workbook.focus();
      return workbook.restoreVersion(key, value);
    },
  };
}
