import { t } from "../i18n/language.js";
import { button, iconButton } from "./controls.js";
import { type Child, h, uniqueId } from "./dom.js";
import { type FormOptions, form } from "./form.js";

export interface Dialog {
  close(): void;
  closed: Promise<unknown>;
}

/** Shows a modal dialog. The browser gives the focus back when it closes. */
export function showDialog(title: string, ...content: Child[]): Dialog {
  const heading = h("h2", { id: uniqueId() }, title);
  const close = () => dialog.close();
  const dismiss = iconButton("close", t.close, close);
  const dialog = h("dialog", { "aria-labelledby": heading.id }, heading, ...content, dismiss);
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  closed.then(() => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return { close, closed };
}

/** Shows a form in a dialog until it is cancelled or submitted. Returns whether it was submitted. */
export async function ask(title: string, options: FormOptions): Promise<boolean> {
  let submitted = false;
  const cancel = button({ label: t.cancel, run: () => dialog.close() });
  const submit = async () => {
    await options.submit();
    submitted = true;
    dialog.close();
  };
  const otherButtons = [...(options.otherButtons ?? []), cancel];
  const dialog: Dialog = showDialog(title, form({ ...options, otherButtons, submit }));
  await dialog.closed;
  return submitted;
}

export function closeDialogs(): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
