import { loadStyles } from "../ui/dom.js";
import type { OpenEditor } from "./editor.js";

/** Loads the editor of each kind. Its code and styles are fetched only when it is needed. */
export const EDITORS = new Map<string, () => Promise<OpenEditor>>([
  ["article", loadArticle],
  ["sheet", loadSheet],
]);

async function loadArticle(): Promise<OpenEditor> {
  const code = import("../article/article-editor.js");
  const [{ ArticleEditor }] = await Promise.all([code, loadStyles("article.css")]);
  return (context) => new ArticleEditor(context);
}

async function loadSheet(): Promise<OpenEditor> {
  const code = import("../sheet/sheet-editor.js");
  const [{ prepareSheetEditor }] = await Promise.all([code, loadStyles("sheet.css")]);
  return prepareSheetEditor();
}
