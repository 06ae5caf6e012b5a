// The ways in which a file comes into the page.
import { t } from "../i18n/language.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toast.js";

type OnFile = (file: File) => void;

export function chooseFile(extensions: readonly string[], onFile: OnFile): void {
  const input = h("input", { type: "file", accept: extensions.join(), hidden: true });
  for (const type of ["change", "cancel"]) input.addEventListener(type, () => input.remove());
  input.addEventListener("change", () => input.files?.[0] && onFile(input.files[0]));
  // Safari can drop the choice of an input that is not in the page.
  document.body.appendChild(input).click();
}

/** Covers the window with a target while a file is dragged over it, until `signal` aborts. */
export function acceptDroppedFiles(parent: Element, signal: AbortSignal, onFile: OnFile): void {
  const zone = h("div", { className: "drop-zone" });
  const isBusy = () => document.querySelector("dialog[open]") !== null;

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would leave the page to show the file.
    event.preventDefault();
    event.dataTransfer.dropEffect = isBusy() ? "none" : "copy";
    if (zone.isConnected || isBusy()) return;
    zone.replaceChildren(icon("upload"), h("p", {}, t.import.drop));
    parent.append(zone);
  }

  function onDrop(event: DragEvent) {
    zone.remove();
    const [file, another] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    if (another) toast(t.import.oneFile);
    else if (!isBusy()) onFile(file);
  }

  addEventListener("dragover", onDrag, { signal });
  addEventListener("dragleave", (event) => event.relatedTarget ?? zone.remove(), { signal });
  addEventListener("drop", onDrop, { signal });
}
