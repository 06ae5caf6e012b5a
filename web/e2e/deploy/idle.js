// scripts/test starts this early and lets it wait beside the other tests, so it is no *.test.js.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { WebSocket } from "ws";
import { ManualClock } from "../../test/clock.js";
import { join, usersOf } from "../harness/clients.js";
import { startDeployment } from "../harness/deployment.js";
import { RestDocument } from "../harness/rest.js";
import { until } from "../harness/until.js";

const THREE_MINUTES = 180_000;

test("three idle minutes behind nginx cause no reconnect", { timeout: 600_000 }, async (t) => {
  const hub = await startDeployment();
  t.after(hub.stop);
  const stored = new RestDocument(hub);
  let sockets = 0;
  class CountedSocket extends WebSocket {
    constructor(...args) {
      super(...args);
      sockets++;
    }
  }
  const ann = await join(t, hub, stored, "ann", { WebSocket: CountedSocket });
  // Ben's timers are frozen, as in a hidden tab, so only the hub's pings keep his link open.
  const ben = await join(t, hub, stored, "ben", {
    WebSocket: CountedSocket,
    clock: new ManualClock(),
  });

  await setTimeout(THREE_MINUTES);

  assert.deepEqual([ann.status, ben.status], ["online", "online"]);
  await ann.set("title", "Still here");
  await until(() => ben.get("title") === "Still here");
  assert.deepEqual(usersOf(ann), ["ann", "ben"]);
  assert.equal(sockets, 2);
});
