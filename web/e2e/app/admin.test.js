import assert from "node:assert/strict";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { ADA, ANN, addressOf, BEN, linkFor, useNewsroom } from "../harness/newsroom.js";
import { RestDocument } from "../harness/rest.js";
import { startRedis, startReplica } from "../harness/servers.js";
import { listen } from "../harness/system.js";
import { signToken } from "../harness/tokens.js";
import { until } from "../harness/until.js";

const PHONE = { viewport: { width: 360, height: 700 }, colorScheme: "dark" };

const rowsOf = (tab, name) => tab.page.getByRole("table", { name }).locator("tbody tr");

function showsRows(tab, name, count) {
  return until(async () => (await rowsOf(tab, name).count()) === count);
}

describe("the admin page", () => {
  const { cluster, visit, edit, write } = useNewsroom();
  const adminLink = (hub, docs) => addressOf(hub, { token: signToken("ada", { docs }), admin: "" });

  test("shows who is on another replica, and releases their lock", async (t) => {
    const title = "<img src=x> Harbour";
    const article = await write(title);
    const ben = await edit(t, cluster.second, BEN, article);
    await ben.typeAfter("First", " by Ben");
    await article.isLockedBy("ben");

    const tab = await visit(t, linkFor(cluster.first, ADA));
    await tab.page.getByRole("link", { name: "Administration" }).click();
    await showsRows(tab, "Replicas", 2);
    await showsRows(tab, "Live documents", 1);
    const cells = await rowsOf(tab, "Live documents").locator("td").allTextContents();
    assert.deepEqual(cells, [title + article.id, "Article", "1", "1"]);
    await tab.audit();

    await tab.page.getByRole("button", { name: title }).click();
    await showsRows(tab, "Members", 1);
    assert.match(await rowsOf(tab, "Locks").textContent(), /Ben/);
    await tab.audit();
    await rowsOf(tab, "Locks").getByRole("button").click();
    await tab.shows("Ben loses the lock");
    await tab.click("Release");
    await tab.shows("Nothing is locked.");
    await article.isLockedBy();
    await ben.shows("by Ben");

    await tab.press("Escape");
    await ben.page.close();
    await tab.shows("Nobody is in a document");
  });

  test("turns pages and searches, on a phone and in German", async (t) => {
    const ids = Array.from({ length: 52 }, (_, index) => `form-${100 + index}`);
    for (const id of ids) {
      await new RestDocument(cluster.first, id).call("POST", "/lock", { keys: ["*"] });
    }
    const link = adminLink(cluster.second, { "*": "admin" });
    const tab = await visit(t, link, { ...PHONE, locale: "de" });
    const openers = rowsOf(tab, "Aktive Dokumente").getByRole("button");
    const lists = (wanted) =>
      until(async () => isDeepStrictEqual(await openers.allTextContents(), wanted));
    await tab.field("ID beginnt mit").fill("form-");
    await tab.press("Enter");
    await lists(ids.slice(0, 50));
    await tab.click("Weiter");
    await lists(ids.slice(50));
    await tab.audit();
    await tab.click("Zurück");
    await lists(ids.slice(0, 50));
    await tab.field("ID beginnt mit").fill("form-151");
    await tab.press("Enter");
    await lists(["form-151"]);
    await tab.click("form-151");
    await tab.button("Aufheben: Das ganze Dokument").waitFor();
    await tab.audit();
  });

  test("lists a webhook that its receiver refuses", async (t) => {
    const receiver = createServer((_, response) => response.writeHead(502).end());
    const url = `http://127.0.0.1:${await listen(receiver)}`;
    const redis = await startRedis();
    const hub = await startReplica(redis, [
      "--webhook-url",
      url,
      "--webhook-secret",
      `whsec_${btoa("x".repeat(32))}`,
    ]);
    t.after(() => Promise.all([hub.stop(), redis.stop(), receiver.close().closeAllConnections()]));
    await new RestDocument(hub, "budget").call("PUT", "", {});

    const tab = await visit(t, adminLink(hub, { "*": "admin" }));
    assert.match(await rowsOf(tab, "Failing webhooks").textContent(), /^budget.*answered 502/);
  });

  test("is not for an owner, or an admin with an exception", async (t) => {
    const tab = await visit(t, linkFor(cluster.first, ANN));
    await tab.showsHeading("My documents");
    await tab.showsNo("Administration");
    await tab.page.goto(adminLink(cluster.first, { "*": "admin", payroll: "none" }));
    await tab.showsHeading("This page is for administrators");
  });
});
