import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach, before } from "node:test";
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
  const profiles = new Map();
  before(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  });
  // This comes before a test's own hooks, so no page sees its servers go.
  afterEach((t) => Promise.all((profiles.get(t) ?? []).map((context) => context.close())));
  after(async () => {
    await browser?.close();
    assert.deepEqual(problems, [], "no page may log an error, break its policy or leave the host");
  });

  return {
    /**
     * Opens a blank tab in a profile of its own, until the test ends. Chromium logs each refused
     * request as an error, so `refusals` names the HTTP statuses that the test expects.
     */
    async newPage(t, { refusals = [], ...options } = {}) {
      const context = await browser.newContext(options);
      profiles.set(t, [...(profiles.get(t) ?? []), context]);
      context.setDefaultTimeout(PATIENCE);
      const report = (text) => problems.push(`${t.name}: ${text}`);
      context.on("weberror", (event) => report(event.error().stack));
      // Chromium logs each violation of the content security policy as an error.
      context.on("console", (message) => {
        const status = Number(/responded with a status of (\d+)/.exec(message.text())?.[1]);
        if (message.type() === "error" && !refusals.includes(status)) report(message.text());
      });
      context.on("request", (request) => {
        const { hostname } = new URL(request.url());
        if (hostname && hostname !== "127.0.0.1") report(`asked another host for ${request.url()}`);
      });
      return context.newPage();
    },
  };
}
