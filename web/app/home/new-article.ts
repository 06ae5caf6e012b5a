import { newId } from "../../src/ids.js";
import type { Json } from "../../src/index.js";
import type { Hub } from "../hub.js";

/** Creates an article that begins with `parts`. */
export async function createArticle(hub: Hub, id: string, title: string, parts: Map<string, Json>) {
  const { epoch, seq } = await hub.create(id, "article", title);
  const keys = [...parts.keys()];
  const ops = [...parts].map(([key, value], index) => {
    return { op: "insert", key, after: keys[index - 1] ?? null, value };
  });
  await hub.write(id, epoch, seq, ops);
}

/** A headline, and a paragraph in which to go on. */
export function firstParts(headline: string): Map<string, Json> {
  return new Map<string, Json>([
    [newId(), { type: "headline", content: headline ? [{ type: "text", text: headline }] : [] }],
    [newId(), { type: "paragraph" }],
  ]);
}
