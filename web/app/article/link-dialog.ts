import { type Article, isLinkUrl } from "../../src/tiptap/index.js";
import { Refusal } from "../i18n/explain.js";
import { button, field } from "../ui/controls.js";
import { ask, closeDialogs } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { strings } from "./i18n/strings.js";

/** Links the selection, or changes the link at the caret. */
export async function editLink(article: Article): Promise<void> {
  const { link: text } = strings();
  const existing = article.current?.link;
  if (!existing && article.editor.state.selection.empty) return toast(text.selectText);

  const address = h("input", { type: "url", value: existing ?? "", placeholder: "https://" });
  const href = () => completed(address.value.trim());
  const remove = () => {
    closeDialogs();
    article.commands.setLink(null);
  };
  const confirmed = await ask(text.heading, {
    content: [field(text.address, address)],
    otherButtons: existing ? [button({ label: text.remove, run: remove })] : [],
    submitLabel: text.apply,
    submit() {
      if (!isLinkUrl(href())) throw new Refusal(text.invalid);
    },
  });
  if (confirmed) article.commands.setLink(href());
}

/** Adds the scheme that people leave out. */
function completed(address: string): string {
  if (/^[^\s:/@]+@[^\s:/@]+$/.test(address)) return `mailto:${address}`;
  if (/^[^\s:/]+\.[^\s:/]+(:\d+)?([/?#]|$)/.test(address)) return `https://${address}`;
  return address;
}
