import type { Article } from "../../src/tiptap/index.js";
import type { Past } from "../history/past.js";
import { strings } from "./i18n/strings.js";

export function pastOf(article: Article): Past {
  const { history, toolbar } = strings();
  return {
    // Someone who can only read has no caret.
    current: article.readOnly ? undefined : { label: history.current, keys: [article.current.key] },
    placeOf(key) {
      const type = article.typeOf(key);
      return type ? toolbar.types[type] : history.deleted;
    },
    read: (key, value) => article.readVersion(key, value),
    restore: (key, value) => article.restoreVersion(key, value),
  };
}
