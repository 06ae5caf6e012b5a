import type { Workbook } from "../../src/univer/index.js";
import { t } from "../i18n/language.js";
import { titleOf } from "../i18n/names.js";
import type { EditorContext } from "../shell/editor.js";
import { reasonFor } from "../ui/reason.js";
import { TaskDialog } from "../ui/task-dialog.js";
import { toast } from "../ui/toast.js";
import { download } from "../ui/transfer.js";
import { strings } from "./i18n/strings.js";

export type Format = "xlsx" | "csv";

/** Downloads the workbook, or as CSV the sheet on screen. Resolves when its dialog has closed. */
export async function exportAs(format: Format, context: EditorContext, workbook: Workbook) {
  const { id, doc, account } = context;
  const text = strings().export;
  const dialog = new TaskDialog(text[format]);
  const { signal } = dialog;

  async function run() {
    const isSaved = await workbook.save();
    const properties = doc.get(`${workbook.activeSheet}:sheet`) as { name?: string } | undefined;
    const sheet = format === "csv" ? properties?.name : undefined;
    const query = { format, ...(sheet && { sheet }) };
    const { file, notes } = await account.hub.exportWorkbook(id, query, signal);
    const fileName = `${titleOf(doc.title)}${sheet ? ` - ${sheet}` : ""}.${format}`;
    download(fileName, file);
    if (!isSaved) toast(text.savedOnly);
    if (notes.length === 0) dialog.close();
    else dialog.showNotes(text.done(fileName), notes, { label: t.close, run: dialog.close });
  }

  function attempt() {
    dialog.showProgress(text.working);
    run().catch((error) => {
      if (!signal.aborted) dialog.offerRetry([reasonFor(text.failed, error)], attempt);
    });
  }

  attempt();
  await dialog.closed;
}
