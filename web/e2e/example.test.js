import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./harness/browser.js";
import { ExamplePage } from "./harness/example-page.js";
import { startPrefixProxy } from "./harness/prefix-proxy.js";
import { RestDocument } from "./harness/rest.js";
import { startBareHub, useCluster } from "./harness/servers.js";
import { signInLink } from "./harness/tokens.js";
import { until } from "./harness/until.js";

const ANN = { user: "ann", name: "Ann" };
const BEN = { user: "ben", name: "Ben" };

describe("the example page", () => {
  const cluster = useCluster();
  const browser = useBrowser();

  async function signIn(t, hub, stored, person) {
    return ExamplePage.signIn(await browser.newPage(t), await signInLink(hub, stored.id, person));
  }

  test("two people on two replicas see each other, their locks and their text", async (t) => {
    const stored = new RestDocument(cluster.first);
    const ann = await signIn(t, cluster.first, stored, ANN);
    await ann.showsPeople("Ann (you)");
    const ben = await signIn(t, cluster.second, stored, BEN);
    await ann.showsPeople("Ann (you)", "Ben");
    await ben.showsPeople("Ann", "Ben (you)");

    await ann.type("Headline", "We launch");
    await ben.shows("Ann is editing");
    await ben.showsValue("Headline", "We launch");
    assert.equal(await ben.field("Headline").isEditable(), false);

    await ann.shows("Saved");
    await ann.page.close();
    await ben.showsPeople("Ben (you)");
    await ben.showsFree("Headline");
    // After a broken connection, the lock would go in a change of its own.
    const { left, unlocked } = (await stored.changes()).findLast((change) => change.left);
    assert.deepEqual([left[0].user, unlocked], ["ann", [{ key: "headline", reason: "left" }]]);

    await ben.field("Headline").fill("We launch in May");
    await until(async () => (await stored.values()).headline === "We launch in May");
  });

  test("closing one of a person's two tabs frees only that tab's lock", async (t) => {
    const stored = new RestDocument(cluster.first);
    const closing = await signIn(t, cluster.first, stored, ANN);
    const staying = await signIn(t, cluster.second, stored, ANN);
    const ben = await signIn(t, cluster.first, stored, BEN);
    await closing.type("Headline", "one");
    await staying.type("Venue", "two");
    await ben.showsValue("Headline", "one");
    await ben.showsValue("Venue", "two");
    await ben.showsPeople("Ann", "Ben (you)");

    await closing.page.close();
    await ben.showsFree("Headline");
    await ben.showsPeople("Ann", "Ben (you)");
    assert.equal(await ben.field("Venue").isEditable(), false);

    await staying.field("Venue").blur();
    await ben.showsFree("Venue");
  });

  test("the token of a bare hub signs in, leaves the address bar, and outlasts a reload", async (t) => {
    const page = await browser.newPage(t);
    const hub = await startBareHub();
    t.after(() => hub.stop());
    const admin = await ExamplePage.signIn(page, `${hub.link}&doc=example`);
    assert.equal(new URL(admin.page.url()).hash, "");
    await admin.type("Notes", "Bring cake");
    await admin.shows("Saved");

    await admin.page.reload();
    await admin.showsPeople("Admin (you)");
    await admin.showsValue("Notes", "Bring cake");
  });

  test("markup in names and values stays text", async (t) => {
    const markup = '</textarea><img src="x" onerror="alert(1)">';
    const stored = new RestDocument(cluster.first);
    const ann = await signIn(t, cluster.first, stored, { user: "ann", name: markup });
    const ben = await signIn(t, cluster.second, stored, BEN);
    await ann.field("Notes").fill(markup);
    await ben.showsPeople(markup, "Ben (you)");
    await ben.shows(`${markup} is editing`);
    await ben.showsValue("Notes", markup);
    assert.equal(await ben.page.locator("img").count(), 0);
  });

  test("text that the hub refuses is offered back, and can be used", async (t) => {
    const stored = new RestDocument(cluster.first);
    const page = await browser.newPage(t);
    const held = [];
    let holding = false;
    await page.routeWebSocket(/\/ws$/, (socket) => {
      const hub = socket.connectToServer();
      socket.onMessage((text) => (holding ? held.push(() => hub.send(text)) : hub.send(text)));
    });
    const ann = await ExamplePage.signIn(page, await signInLink(cluster.first, stored.id, ANN));

    holding = true;
    await ann.field("Venue").fill("<b>The roof</b>");
    const ops = [{ op: "set", key: "venue", value: "The cellar" }];
    await stored.call("POST", "/write", { base: 0, ops });
    holding = false;
    for (const send of held) send();
    await ann.shows("<b>The roof</b>");
    await ann.showsValue("Venue", "The cellar");

    await page.getByRole("button", { name: "Use my text" }).click();
    await ann.shows("Saved");
    assert.deepEqual(await stored.history("venue"), ["The cellar", "<b>The roof</b>"]);
  });

  test("without a token it asks for a link, and takes no text", async (t) => {
    const visitor = new ExamplePage(await browser.newPage(t));
    await visitor.page.goto(`${cluster.first.url}/example/`);
    await visitor.page.getByText("You are not signed in.").waitFor();
    assert.equal(await visitor.field("Headline").isEditable(), false);
  });

  test("it works where the hub is served only under a path", async (t) => {
    const stored = new RestDocument(cluster.first);
    const proxy = await startPrefixProxy(t, cluster.first, "/tools/collab/");
    const ann = await signIn(t, proxy, stored, ANN);
    await ann.type("Headline", "Proxied");
    await ann.shows("Saved");

    await ann.page.goto(`${proxy.url}example`);
    assert.equal(ann.page.url(), `${proxy.url}example/`);
    await ann.showsValue("Headline", "Proxied");
  });
});
