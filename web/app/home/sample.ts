import type { Json } from "../../src/index.js";
import { failedWith, type Hub } from "../hub.js";
import { language } from "../i18n/language.js";
import { mayManage, roleIn } from "../roles.js";
import { createArticle } from "./new-article.js";
import { SAMPLE_TEXTS, type SampleText } from "./sample-texts.js";
import { createSampleWorkbook } from "./sample-workbook.js";
import { SAMPLE } from "./second-person.js";

const SAMPLE_WORKBOOK = "sample-sheet";

export async function createSamples(hub: Hub, grants: Map<string, string>): Promise<void> {
  await ifUnused(hub, SAMPLE, () => createSampleArticle(hub));
  if (!mayManage(roleIn(grants, SAMPLE_WORKBOOK))) return;
  await ifUnused(hub, SAMPLE_WORKBOOK, () => createSampleWorkbook(hub, SAMPLE_WORKBOOK));
}

/** Creates a document, unless its id is in use or it has been deleted. */
async function ifUnused(hub: Hub, id: string, create: () => Promise<void>): Promise<void> {
  try {
    const found = await hub.read(id);
    if (found.kind === "plain" && !found.parts?.length) await create();
  } catch (error) {
    if (!failedWith(error, "deleted", "conflict", "invalid")) throw error;
  }
}

function createSampleArticle(hub: Hub): Promise<void> {
  const text = SAMPLE_TEXTS[language];
  // With fixed keys, the hub refuses a second set of parts if two first runs race.
  const parts = partsOf(text).map((part, index) => {
    return [`00000000-0000-4000-8000-${String(index).padStart(12, "0")}`, part] as const;
  });
  return createArticle(hub, SAMPLE, text.title, new Map(parts));
}

function partsOf(text: SampleText): Json[] {
  const src = new URL("sample.svg", location.href).href;
  return [
    part("headline", text.headline),
    part("teaser", text.teaser),
    part("paragraph", text.paragraph),
    part("subheading", text.stepsHeading),
    list(text.steps, { ordered: true }),
    { ...part("image", text.caption), attrs: { src, alt: text.alt, size: "normal" } },
    part("quote", text.quote),
    part("subheading", text.factsHeading),
    list(text.facts, { ordered: false }),
  ];
}

function list(items: string[], attrs: { ordered: boolean }): Json {
  return { type: "list", attrs, content: items.map((item) => part("listItem", item)) };
}

/** Text between asterisks is bold. */
function part(type: string, text: string): { type: string; content: Json[] } {
  const runs = text.split("*").map((run, index) => {
    return { type: "text", text: run, marks: index % 2 ? [{ type: "bold" }] : [] };
  });
  return { type, content: runs.filter((run) => run.text) };
}
