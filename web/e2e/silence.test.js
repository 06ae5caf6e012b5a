// These wait for the hub to give up on a silent connection, so they run side by side.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ManualClock } from "../test/clock.js";
import { useBrowser } from "./harness/browser.js";
import { join, usersOf } from "./harness/clients.js";
import { ExamplePage } from "./harness/example-page.js";
import { RestDocument } from "./harness/rest.js";
import { useCluster } from "./harness/servers.js";
import { startProxy } from "./harness/tcp-proxy.js";
import { signInLink } from "./harness/tokens.js";
import { until } from "./harness/until.js";

const HOUR = 3_600_000;

describe("silence", { concurrency: true }, () => {
  const cluster = useCluster();
  const browser = useBrowser();

  test("a tab whose timers are frozen, or fire once a minute, stays connected", async (t) => {
    const stored = new RestDocument(cluster.first);
    const page = await browser.newPage(t);
    const sent = [];
    page.on("websocket", (socket) => {
      socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload).type));
    });
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(HOUR);
    const link = await signInLink(cluster.first, stored.id, { user: "ann" });
    // Straight to the form, since the application would say a hello of its own on the way.
    const ann = await ExamplePage.signIn(page, link.replace("#", "example/#"));

    // Ben falls silent after Ann, so when the hub gives up on him it has had its chance with her.
    const proxy = await startProxy(t, cluster.first);
    await join(t, proxy, stored, "ben", { clock: new ManualClock() });
    await ann.showsPeople("ann (you)", "ben");
    proxy.goSilent();
    await ann.showsPeople("ann (you)");
    assert.deepEqual(sent, ["hello"]);

    for (let minute = 1; minute <= 5; minute++) {
      await page.clock.fastForward("01:00");
      await ann.field("Notes").fill(`minute ${minute}`);
      await ann.shows("Saved");
    }
    assert.equal(sent.lastIndexOf("hello"), 0);
  });

  test("a laptop that sleeps loses its lock, and wakes to catch up with its draft", async (t) => {
    const stored = new RestDocument(cluster.first);
    const proxy = await startProxy(t, cluster.first);
    const clock = new ManualClock();
    const ann = await join(t, proxy, stored, "ann", { clock });
    const ben = await join(t, cluster.second, stored, "ben");
    ann.edit("title", "half a thought");
    await until(() => ann.lockOf("title").state === "mine" && ben.lockOf("title").lock);

    proxy.goSilent();
    await until(() => ben.lockOf("title").state === "none");
    assert.deepEqual(usersOf(ben), ["ben"]);
    await ben.set("venue", "The roof");

    clock.jump(8 * HOUR);
    while (ann.status === "online") await clock.fireNext();
    await clock.fireNext();
    await until(() => ann.status === "online");
    assert.deepEqual([ann.get("title"), ann.get("venue")], ["half a thought", "The roof"]);
    const { state, loss } = ann.lockOf("title");
    assert.deepEqual([state, loss], ["lost-free", { reason: "left" }]);
    assert.ok(Math.abs(ann.now() - Date.now()) < HOUR, "the hub's time does not follow the jump");

    await ann.save();
    assert.deepEqual(await stored.history("title"), ["half a thought"]);
  });
});
