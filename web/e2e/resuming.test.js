import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { describe, test } from "node:test";
import { keptValues } from "../test/offline.js";
import { join, open, valuesOf } from "./harness/clients.js";
import { RestDocument } from "./harness/rest.js";
import { startReplica, useCluster } from "./harness/servers.js";
import { startProxy } from "./harness/tcp-proxy.js";
import { until } from "./harness/until.js";

const BULK_BYTES = 3_000_000;

/** Writes 100 parts, each in a change of its own, that no frame can hold together. */
async function writeBulk(doc) {
  const text = () => randomBytes(BULK_BYTES / 200).toString("hex");
  await Promise.all(Array.from({ length: 100 }, (_, n) => doc.set(`part ${n}`, text())));
}

describe("resuming", () => {
  const cluster = useCluster();

  test("an edit whose answer was lost and one made offline apply once each, in order", async (t) => {
    const stored = new RestDocument(cluster.first);
    const proxy = await startProxy(t, cluster.first);
    const ann = await join(t, proxy, stored, "ann");
    proxy.dropReplies();
    const first = ann.set("title", "one");
    await until(async () => (await stored.values()).title);
    proxy.goOffline();
    await until(() => ann.status === "reconnecting");
    const second = ann.set("title", "one, two");

    proxy.hub = cluster.second;
    await until(() => ann.saveStatus === "saved");
    assert.deepEqual([(await first).ok, (await second).ok], [true, true]);
    assert.deepEqual(await stored.history("title"), ["one", "one, two"]);
  });

  test("after a cut in the middle of a replay, each change has arrived once", async (t) => {
    const stored = new RestDocument(cluster.first);
    const proxy = await startProxy(t, cluster.first);
    const ann = await join(t, proxy, stored, "ann");
    const ben = await join(t, cluster.second, stored, "ben");
    const start = ann.seq;
    const arrived = [];
    const connectionsWithParts = new Set();
    ann.subscribe(({ changes, keys }) => {
      arrived.push(...changes.map(({ seq }) => seq));
      if (keys.size) connectionsWithParts.add(proxy.connections);
    });

    proxy.goOffline();
    await writeBulk(ben);
    proxy.cutNextAfter(BULK_BYTES / 2);
    proxy.hub = cluster.second;
    await until(() => ann.status === "online" && ann.seq >= ben.seq);
    assert.deepEqual([...connectionsWithParts], [2, 3]);
    assert.deepEqual(
      arrived,
      Array.from({ length: ann.seq - start }, (_, n) => start + 1 + n),
    );
    assert.deepEqual(valuesOf(ann), await stored.values());
  });

  test("a snapshot that is cut is never shown in part", async (t) => {
    const stored = new RestDocument(cluster.first);
    await writeBulk(await join(t, cluster.second, stored, "ben"));
    const proxy = await startProxy(t, cluster.first);
    proxy.cutNextAfter(BULK_BYTES / 2);

    const ann = open(t, proxy, stored, "ann");
    const sizesShown = new Set();
    ann.subscribe(() => sizesShown.add([...ann.entries()].length));
    await until(() => ann.status === "online");
    assert.deepEqual([proxy.connections, [...sizesShown]], [2, [0, 100]]);
    assert.deepEqual(valuesOf(ann), await stored.values());
  });

  test("edits from before a deletion are kept, and stay out of the new document", async (t) => {
    const stored = new RestDocument(cluster.first);
    const proxy = await startProxy(t, cluster.first);
    const ben = await join(t, proxy, stored, "ben");
    await ben.set("title", "Old");
    proxy.goOffline();
    ben.set("title", "written offline");
    ben.edit("notes", "typed offline");

    await stored.call("DELETE");
    await stored.call("PUT", "", { kind: "plain" });
    proxy.hub = cluster.second;
    await until(() => ben.status === "closed");
    assert.equal(ben.error.code, "deleted");
    assert.deepEqual(keptValues(ben), ["written offline", "typed offline"]);
    assert.deepEqual(await stored.values(), {});
  });

  test("when a replica is told to stop, nobody sees a leave and the lock stays", async (t) => {
    const stopping = await startReplica(cluster.redis);
    t.after(() => stopping.stop());
    const stored = new RestDocument(cluster.first);
    const proxy = await startProxy(t, stopping);
    const ann = await join(t, proxy, stored, "ann");
    await ann.lock("count");
    const { fence } = ann.lockOf("count").lock;

    proxy.hub = cluster.second;
    const counts = [...Array(200).keys()];
    for (const count of counts) ann.set("count", count);
    assert.equal(await stopping.stop("SIGTERM"), 0);
    await until(() => proxy.connections === 2 && ann.status === "online");
    await until(() => ann.saveStatus === "saved");

    const { state, lock } = ann.lockOf("count");
    assert.deepEqual([state, lock.fence], ["mine", fence]);
    const departures = (await stored.changes()).filter(({ left, unlocked }) => left || unlocked);
    assert.deepEqual(departures, []);
    assert.deepEqual(await stored.history("count"), counts);
  });
});
