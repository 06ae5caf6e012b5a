// Ways for text to leave the page.
import { h } from "./dom.js";

/** Copies what `source` shows. If the browser refuses, it stays selected for the user to copy. */
export async function copyFrom(source: HTMLInputElement | HTMLTextAreaElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(source.value);
    return true;
  } catch {
    // A page that is served over plain HTTP has no `navigator.clipboard`.
    source.focus();
    source.select();
    return document.execCommand("copy");
  }
}

export function download(fileName: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  h("a", { href, download: fileName }).click();
  // Some browsers read the address only after the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
