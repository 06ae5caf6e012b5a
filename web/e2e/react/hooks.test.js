import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import * as hooks from "../../lib/react/index.js";
import { useBrowser } from "../harness/browser.js";
import { join, usersOf } from "../harness/clients.js";
import { RestDocument } from "../harness/rest.js";
import { startRedis, startReplica } from "../harness/servers.js";
import { startSite } from "../harness/site.js";
import { startProxy } from "../harness/tcp-proxy.js";
import { signToken } from "../harness/tokens.js";
import { until } from "../harness/until.js";
import { formOf } from "./support/form.js";

// React logs a failed hydration and an unstable snapshot as errors, which fail the suite.
describe("a form that is rendered on the server and hydrated in StrictMode", () => {
  const servers = {};
  before(async () => {
    servers.site = await startSite(new URL("support/page.js", import.meta.url));
    servers.redis = await startRedis();
    servers.hub = await startReplica(servers.redis, ["--origin", servers.site.url]);
  });
  after(() => Promise.all(Object.values(servers).map((server) => server.stop())));
  const browser = useBrowser();

  async function visit(t) {
    const page = await browser.newPage(t);
    await page.goto(servers.site.url);
    return page;
  }

  /** Ann has the form open, and Ben the same document in Node. */
  async function openForm(t, extra) {
    const network = await startProxy(t, servers.hub);
    const stored = new RestDocument(servers.hub);
    const ben = await join(t, servers.hub, stored, "ben");
    const props = { url: network.url, doc: stored.id, token: signToken("ann"), ...extra };
    const html = renderToString(createElement(formOf(hooks).Form, props));
    assert.match(html, /connecting saved/);
    const page = await visit(t);
    await page.evaluate(([html, props]) => hydrate(html, props), [html, props]);
    const shows = (id, text) =>
      until(async () => (await page.locator(`#${id}`).textContent()) === text);
    await shows("status", "online saved");
    const change = (changes) => page.evaluate((props) => update(props), { ...props, ...changes });
    return { page, title: page.getByLabel("Title"), ben, network, shows, change };
  }

  test("it connects once, and takes a write from a child's first effect", async (t) => {
    const { page, ben, network, shows } = await openForm(t, { greeting: true });
    await until(() => ben.get("greeting") === "hello");
    await shows("members", "ben,me");
    await page.getByRole("img", { name: "ben, ann" }).waitFor();
    await page.evaluate(() => unmount());
    await until(() => usersOf(ben).join() === "ben");
    assert.equal(network.connections, 1);
  });

  test("each hook renders only for what it watches", async (t) => {
    const { page, ben, shows } = await openForm(t);
    async function rendersOf(action) {
      const before = await page.evaluate(() => renders);
      const { seq } = await action();
      await page.waitForFunction((seq) => doc.seq >= seq, seq);
      const now = await page.evaluate(() => renders);
      return Object.keys(now).filter((name) => now[name] !== before[name]);
    }
    assert.deepEqual(await rendersOf(() => ben.set("tags", ["a"])), ["tags"]);
    assert.deepEqual(await rendersOf(() => ben.set("tags", ["a"])), []);
    assert.deepEqual(await rendersOf(() => ben.set("other", 1)), []);
    assert.deepEqual(await rendersOf(() => ben.lock("notes")), ["lock"]);
    const cy = await join(t, servers.hub, { id: ben.id }, "cy");
    await shows("members", "ben,cy,me");
    assert.deepEqual(await rendersOf(() => cy.lock("other")), []);
    assert.deepEqual(await rendersOf(() => cy.lock("title")), ["title"]);
    await page.locator("#tags").dblclick();
    await until(() => ben.get("tags").join() === "a,1,2");
  });

  test("a field locks, keeps its caret, and saves on blur or when it goes", async (t) => {
    const { page, title, ben, change } = await openForm(t);
    await title.pressSequentially("Pn");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type("la");
    await until(() => ben.lockOf("title").state === "theirs");
    await title.blur();
    await until(() => ben.get("title") === "Plan" && ben.locks.length === 0);
    await ben.lock("title");
    await until(async () => !(await title.isEditable()));
    await ben.unlock();
    await title.fill("Plan B");
    await change({ editing: false });
    await until(() => ben.get("title") === "Plan B" && ben.locks.length === 0);
  });

  test("a lock is asked for, handed over, and released when its component goes", async (t) => {
    const { page, ben, shows, change } = await openForm(t);
    await ben.lock("notes");
    await shows("lock", "theirs ben");
    await page.locator("#lock").click();
    await until(() => ben.asks.length);
    await ben.unlock();
    await shows("lock", "mine ann");
    await change({ editing: false });
    await until(() => ben.locks.length === 0);
  });

  test("only a committed change of the document makes a new connection", async (t) => {
    const { page, ben, network, shows, change } = await openForm(t);
    await change({ doc: "never-shown", stuck: true });
    await page.waitForFunction(() => renders.stuck);
    await change({ token: signToken("ann", { name: "Ann" }) });
    await ben.set("tags", ["old"]);
    await shows("tags", '["old"]');
    assert.equal(network.connections, 1);
    await change({ doc: new RestDocument(servers.hub).id });
    await shows("members", "me");
    await shows("tags", "[]");
    await until(() => usersOf(ben).join() === "ben");
    assert.equal(network.connections, 2);
  });

  test("unmounting while offline waits for the writes, and hands over the drafts", async (t) => {
    const { page, title, ben, network } = await openForm(t);
    network.holdConnections();
    await title.fill("Typed offline");
    await page.evaluate(() => {
      doc.edit("notes", "a draft");
      unmount();
    });
    network.releaseConnections();
    await until(() => ben.get("title") === "Typed offline" && usersOf(ben).join() === "ben");
    const ops = await page.evaluate(() => unsaved.flatMap(({ ops }) => ops));
    assert.deepEqual(ops, [{ op: "set", key: "notes", value: "a draft" }]);
  });

  test("the avatar stack needs no React, and counts whom it does not show", async (t) => {
    const stored = new RestDocument(servers.hub);
    const page = await visit(t);
    const token = signToken("ann", { name: "<b>Ann</b>" });
    const options = { url: servers.hub.url, doc: stored.id, token };
    await page.evaluate((options) => showAvatars(options), options);
    await page.getByRole("img", { name: "<b>Ann</b>" }).waitFor();
    for (const user of ["ben", "ben", "cy"]) await join(t, servers.hub, stored, user);
    await page.getByRole("img", { name: "<b>Ann</b>, ben, +1" }).waitFor();
    await page.evaluate(() => removeAvatars());
    assert.equal(await page.locator("main *").count(), 0);
  });
});
