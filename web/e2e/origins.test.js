import assert from "node:assert/strict";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { useBrowser } from "./harness/browser.js";
import { startRedis, startReplica } from "./harness/servers.js";
import { listen } from "./harness/system.js";
import { signToken } from "./harness/tokens.js";

describe("a page of a listed origin", () => {
  const browser = useBrowser();

  test("imports the client, calls REST and reads its headers", async (t) => {
    const site = createServer((_, response) => response.end("<!doctype html><title>Site</title>"));
    const origin = `http://127.0.0.1:${await listen(site)}`;
    const redis = await startRedis();
    const hub = await startReplica(redis, ["--origin", origin]);
    t.after(() => Promise.all([hub.stop(), redis.stop(), site.close().closeAllConnections()]));
    const page = await browser.newPage(t);
    await page.goto(origin);

    const seen = await page.evaluate(
      async ({ url, token }) => {
        const headers = { Authorization: `Bearer ${token}`, "Idempotency-Key": "1" };
        const body = JSON.stringify({ kind: "article", title: "News" });
        await fetch(`${url}/v1/docs/news`, { method: "PUT", headers, body });
        const file = await fetch(`${url}/v1/docs/news/export?format=md`, { headers });
        const { connect } = await import(`${url}/client.js`);
        globalThis.doc = connect({ url, doc: "news", token });
        return file.headers.get("Content-Disposition");
      },
      { url: hub.url, token: signToken("ann", { role: "owner" }) },
    );
    assert.equal(seen, "attachment; filename=News.md");
    await page.waitForFunction(() => globalThis.doc.status === "online");
  });
});
