import { loadStyles } from "../ui/dom.js";
import type { OpenEditor } from "./editor.js";

/** Loads the editor of each kind. Its code and styles are fetched only when it is needed. */
export const EDITORS = new Map<string, () => Promise<OpenEditor>>([["article", loadArticle]]);

async function loadArticle(): Promise<OpenEditor> {
  const code = import("../article/article-editor.js");
  const [{ ArticleEditor }] = await Promise.all([code, loadStyles("article.css")]);
  return (context) => new ArticleEditor(context);
}
