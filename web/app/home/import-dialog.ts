import { newId } from "../../src/ids.js";
import { failedWith, type Hub, type ImportReport } from "../hub.js";
import { locale, t } from "../i18n/language.js";
import { navigate } from "../routes.js";
import { LONGEST_TITLE } from "../shell/title.js";
import { field, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { reasonFor } from "../ui/reason.js";
import { TaskDialog } from "../ui/task-dialog.js";
import { toast, toastError } from "../ui/toast.js";

const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/** They decide the format, since Windows gives a CSV file the media type of a workbook. */
export const IMPORTED_EXTENSIONS = [".xlsx", ".csv", ".tsv", ".txt"];

/** Imports `file` into a new workbook, and opens that. Resolves when its dialog has closed. */
export async function importFile(hub: Hub, prefix: string, file: File): Promise<void> {
  const extension = IMPORTED_EXTENSIONS.find((end) => file.name.toLowerCase().endsWith(end));
  if (!extension) return toast(t.import.wrongType(file.name), { problem: true, topic: "import" });
  const title = [...file.name.slice(0, -extension.length)].slice(0, LONGEST_TITLE).join("");
  const csv = extension === ".xlsx" ? undefined : csvChoices();
  const dialog = new TaskDialog(t.import.heading(file.name));
  const { signal } = dialog;
  let imported: string | undefined;

  function onProgress(share: number) {
    if (share < 1) dialog.showProgress(t.import.uploading, share);
    else dialog.showProgress(t.import.reading);
  }

  async function attempt() {
    const doc = prefix + newId();
    const options = { ...(csv?.chosen() ?? { type: XLSX }), title, signal, onProgress };
    onProgress(0);
    try {
      const report = await hub.import(doc, file, options);
      if (imported) await hub.delete(imported).catch(toastError);
      imported = doc;
      if (!signal.aborted) showReport(doc, report);
    } catch (error) {
      if (signal.aborted) return;
      const choices = csv && failedWith(error, "invalid") ? csv.fields : [];
      dialog.offerRetry([reasonFor(t.import.refused, error), ...choices], attempt);
    }
  }

  function showReport(doc: string, { cells, sheets, notes }: ImportReport) {
    const text = t.import;
    const open = { label: text.show, run: () => navigate({ page: "document", doc }) };
    if (!notes?.length) return open.run();
    const { format } = new Intl.NumberFormat(locale());
    const adjust = csv && {
      label: text.adjust,
      run: () => dialog.offerRetry([h("p", {}, text.replaces), ...csv.fields], attempt, text.again),
    };
    dialog.showNotes(text.done(format(cells), format(sheets)), notes, open, adjust);
  }

  attempt();
  await dialog.closed;
}

/** What a CSV file cannot say for itself. The fields keep their values from one try to the next. */
function csvChoices() {
  const text = t.import;
  const charset = select(text.charsets, "utf-8");
  const delimiter = select({ "": text.detect, ...text.delimiters }, "");
  const decimal = select({ "": text.detect, ...text.decimals }, "");
  const marks = [field(text.delimiter, delimiter), field(text.decimal, decimal)];
  return {
    fields: [
      field(text.charset, charset, text.charsetHint),
      h("div", { className: "side-by-side" }, ...marks),
    ],
    chosen: () => ({
      type: `text/csv; charset=${charset.value}`,
      delimiter: delimiter.value,
      decimal: decimal.value,
    }),
  };
}
