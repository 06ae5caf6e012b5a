import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** Returns the one fenced block of a Markdown file that contains `words`. */
export function sample(file, words) {
  const markdown = readFileSync(new URL(`../../../${file}`, import.meta.url), "utf8");
  const blocks = [...markdown.matchAll(/^ *```\w*\n(.*?)^ *```$/gms)].map(([, code]) => code);
  const found = blocks.filter((code) => code.includes(words));
  assert.equal(found.length, 1, `${file} must have one sample with ${words}`);
  return found[0];
}
