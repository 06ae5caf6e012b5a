import { newId } from "../../src/ids.js";
import type { Hub, Listing } from "../hub.js";
import { t } from "../i18n/language.js";
import { titleOf } from "../i18n/names.js";
import { navigate } from "../routes.js";
import { titleInput } from "../shell/title.js";
import { field } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { createArticle, firstParts } from "./new-article.js";

export function askForArticle(hub: Hub, prefix: string): Promise<void> {
  return askToCreate(t.home.newArticle, prefix, (doc, title) =>
    createArticle(hub, doc, title, firstParts(title)),
  );
}

export function askForWorkbook(hub: Hub, prefix: string): Promise<void> {
  return askToCreate(t.home.newSheet, prefix, (doc, title) => hub.create(doc, "sheet", title));
}

async function askToCreate(
  heading: string,
  prefix: string,
  create: (doc: string, title: string) => Promise<unknown>,
): Promise<void> {
  const doc = prefix + newId();
  const input = titleInput();
  const created = await ask(heading, {
    content: [field(t.title, input)],
    submitLabel: t.home.create,
    submit: () => create(doc, input.value.trim()),
  });
  if (created) navigate({ page: "document", doc });
}

export async function askToRename(hub: Hub, { id, title }: Listing): Promise<void> {
  const input = titleInput(title);
  input.select();
  await ask(t.home.rename, {
    content: [field(t.title, input)],
    submitLabel: t.home.rename,
    submit: () => hub.rename(id, input.value.trim()),
  });
}

export async function askToDelete(hub: Hub, { id, title }: Listing): Promise<void> {
  const deleted = await ask(t.home.deleteHeading(titleOf(title)), {
    content: [h("p", {}, t.home.deleteWarning)],
    submitLabel: t.home.delete,
    emphasis: "danger",
    submit: () => hub.delete(id),
  });
  if (deleted) toast(t.home.deleted(titleOf(title)));
}
