import type { Article } from "../../src/tiptap/index.js";
import { historyItem } from "../history/history-dialog.js";
import { titleOf } from "../i18n/names.js";
import { mayEdit } from "../roles.js";
import type { EditorContext } from "../shell/editor.js";
import { releaseLocksItem } from "../shell/release-locks.js";
import type { MenuGroup, MenuItem } from "../ui/popover.js";
import { toast, toastError } from "../ui/toast.js";
import { download } from "../ui/transfer.js";
import type { ExclusiveEditing } from "./exclusive.js";
import { strings } from "./i18n/strings.js";
import { pastOf } from "./past.js";
import { showWordCount } from "./word-count.js";

export function menuItems(
  context: EditorContext,
  article: Article,
  exclusive: ExclusiveEditing,
): MenuGroup {
  const { id, doc, account } = context;
  const { menu: text } = strings();
  const role = doc.me?.role;

  async function exportAs(format: string): Promise<void> {
    download(`${titleOf(doc.title)}.${format}`, await account.hub.export(id, format));
    if (article.saveStatus !== "saved") toast(text.exportedSaved);
  }

  const exports = Object.entries(text.exports).map(([format, label]): MenuItem => {
    return { label, icon: "download", run: () => exportAs(format).catch(toastError) };
  });
  return [
    historyItem(context, () => pastOf(article)),
    ...exports,
    { label: text.wordCount, icon: "count", run: () => showWordCount(article) },
    mayEdit(role) && article.readOnly === undefined && exclusive.action,
    releaseLocksItem(doc),
  ];
}
