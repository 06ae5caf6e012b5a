import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { set } from "../test/messages.js";
import { keptValues } from "../test/offline.js";
import { hastyClock, join } from "./harness/clients.js";
import { RestDocument } from "./harness/rest.js";
import { startReplica, useCluster } from "./harness/servers.js";
import { startProxy } from "./harness/tcp-proxy.js";
import { until } from "./harness/until.js";

describe("editing", () => {
  const cluster = useCluster();

  test("a holder who stalls past her lock is told, refused, and keeps her text", async (t) => {
    const stored = new RestDocument(cluster.first);
    const ann = await join(t, cluster.first, stored, "ann");
    const ben = await join(t, cluster.second, stored, "ben");
    ann.edit("title", "hers");
    await ann.lock("title", { ttl: 1000 });
    await until(() => ann.lockOf("title").loss?.reason === "expired");

    await ben.lock("title");
    await until(() => ann.lockOf("title").state === "lost-theirs");
    await ben.set("title", "his", { unlock: true });
    await until(() => ann.lockOf("title").state === "lost-free");
    assert.equal(ann.get("title"), "hers");

    const { error } = await ann.save();
    assert.deepEqual(
      [error.code, keptValues(ann), ann.get("title")],
      ["conflict", ["hers"], "his"],
    );
    assert.deepEqual(await stored.history("title"), ["his"]);
  });

  test("a field that is left and entered again at once is locked again", async (t) => {
    const stored = new RestDocument(cluster.first);
    const ann = await join(t, cluster.first, stored, "ann");
    await ann.lock("title");
    ann.edit("title", "one");
    ann.save({ unlock: true });
    ann.edit("title", "one, two");
    await ann.save();
    assert.equal(ann.lockOf("title").state, "mine");
  });

  test("a paste at a limit applies whole, and one past it is refused once and kept", async (t) => {
    const limits = ["--max-value-bytes=50000", "--max-message-bytes=90000", "--max-ops=100"];
    const hub = await startReplica(cluster.redis, limits);
    t.after(() => hub.stop());
    const proxy = await startProxy(t, hub);
    const text = (bytes) => "é".repeat(10_000).padEnd(bytes - 10_002, "x");
    const cells = (count) => Array.from({ length: count }, (_, row) => set(`A${row}`, row));
    const halves = (bytes) => [set("a", text(45_000)), set("b", text(bytes - 45_000))];

    const pastes = [
      [[set("a", text(50_000))], [set("a", text(50_001))]],
      [cells(100), cells(101)],
      // The second one's ops fit, but not with the request around them.
      [halves(89_890), halves(89_930)],
    ];
    for (const [fitting, excessive] of pastes) {
      const stored = new RestDocument(hub);
      const ann = await join(t, proxy, stored, "ann");
      const { error } = await ann.write(excessive);
      assert.deepEqual([error?.code, ann.copies], ["too_large", [{ ops: excessive, error }]]);
      assert.deepEqual(await stored.values(), {});

      assert.equal((await ann.write(fitting)).ok, true);
      const values = Object.fromEntries(fitting.map(({ key, value }) => [key, value]));
      assert.deepEqual(await stored.values(), values);
    }
    assert.equal(proxy.connections, pastes.length);
  });

  test("a burst of 5,000 writes lands in order, despite the rate limit", async (t) => {
    const stored = new RestDocument(cluster.first);
    const ann = await join(t, cluster.first, stored, "ann");
    const ben = await join(t, cluster.second, stored, "ben");
    const seen = [];
    ben.subscribe(({ changes }) => seen.push(...changes.flatMap(({ set }) => set?.count ?? [])));

    const counts = [...Array(5000).keys()];
    for (const count of counts) ann.set("count", count);
    await until(() => ann.saveStatus === "saved" && ben.seq >= ann.seq);
    assert.deepEqual(seen, counts);
  });

  test("writes that the hub refuses for their rate are retried, and land once", async (t) => {
    const hub = await startReplica(cluster.redis, ["--max-rate=50"]);
    t.after(() => hub.stop());
    const stored = new RestDocument(hub);
    // A clock that runs fast makes the client outpace the limit.
    const clock = { ...hastyClock, now: () => performance.now() * 20 };
    const ann = await join(t, hub, stored, "ann", { clock });
    const keys = Array.from({ length: 150 }, (_, n) => `key ${n}`);
    for (const key of keys) ann.set(key, true);
    await until(() => ann.saveStatus === "saved");
    const landed = (await stored.changes()).flatMap(({ set = {} }) => Object.keys(set));
    assert.deepEqual(landed.sort(), keys.sort());
  });
});
