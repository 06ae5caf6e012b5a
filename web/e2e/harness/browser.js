import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE } from "./until.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];

function findChromium() {
  const directories = process.env.PATH.split(delimiter);
  const candidates = NAMES.flatMap((name) => directories.map((path) => join(path, name)));
  const found = process.env.CHROMIUM || candidates.find(existsSync);
  assert.ok(found, `put one of ${NAMES.join(", ")} on PATH, or set CHROMIUM`);
  return found;
}

/** Gives the enclosing suite a Chromium. */
export function useBrowser() {
  let browser;
  const problems = [];
  before(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  });
  after(async () => {
    await browser?.close();
    assert.deepEqual(problems, [], "no page may log an error or break its security policy");
  });

  return {
    /** Opens a blank tab in a profile of its own, until the test ends. */
    async newPage(t, options) {
      const context = await browser.newContext(options);
      t.after(() => context.close());
      context.setDefaultTimeout(PATIENCE);
      const report = (text) => problems.push(`${t.name}: ${text}`);
      context.on("weberror", (event) => report(event.error().stack));
      // Chromium logs each violation of the content security policy as an error.
      context.on("console", (message) => message.type() === "error" && report(message.text()));
      return context.newPage();
    },
  };
}
