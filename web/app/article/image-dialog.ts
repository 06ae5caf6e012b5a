import { type Article, isImageUrl } from "../../src/tiptap/index.js";
import { Refusal } from "../i18n/explain.js";
import { field, select } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { strings } from "./i18n/strings.js";

export async function insertImage(article: Article): Promise<void> {
  const image = await askForImage(strings().image.insert, { src: "", alt: "", size: "normal" });
  if (image) article.commands.insertImage(image);
}

/** Changes the image with the caret, or else inserts one. */
export async function editImage(article: Article): Promise<void> {
  const existing = article.current?.image;
  if (!existing) return insertImage(article);
  const image = await askForImage(strings().image.apply, existing);
  if (image) article.commands.setImage(image);
}

type Image = NonNullable<NonNullable<Article["current"]>["image"]>;

async function askForImage(submitLabel: string, image: Image): Promise<Image | undefined> {
  const { image: text } = strings();
  const address = h("input", { type: "url", value: image.src, placeholder: "https://" });
  const alt = h("input", { value: image.alt });
  const size = select(text.sizes, image.size);
  const src = () => address.value.trim().replaceAll(" ", "%20");
  const confirmed = await ask(text.heading, {
    content: [
      field(text.address, address),
      field(text.alt, alt, text.altHint),
      field(text.size, size),
    ],
    submitLabel,
    submit() {
      if (!isImageUrl(src())) throw new Refusal(text.invalid);
    },
  });
  return confirmed ? { src: src(), alt: alt.value.trim(), size: size.value } : undefined;
}
