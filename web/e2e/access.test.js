import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { keptValues } from "../test/offline.js";
import { hastyClock, join } from "./harness/clients.js";
import { RestDocument } from "./harness/rest.js";
import { useCluster } from "./harness/servers.js";
import { startProxy } from "./harness/tcp-proxy.js";
import { signToken } from "./harness/tokens.js";
import { until } from "./harness/until.js";

/** An application's server, which hands out short tokens until it is told to do otherwise. */
function tokenSource(user) {
  const source = { role: "editor", stuck: false, failures: 0, latest: undefined };
  source.token = () => {
    if (source.failures > 0) {
      source.failures--;
      throw new Error("the application is down");
    }
    if (!source.stuck) source.latest = signToken(user, { role: source.role, seconds: 3 });
    return source.latest;
  };
  return source;
}

describe("tokens and roles", { concurrency: true }, () => {
  const cluster = useCluster();

  test("a token is replaced on the open socket, though one refresh fails", async (t) => {
    const stored = new RestDocument(cluster.first);
    const proxy = await startProxy(t, cluster.first);
    const short = signToken("ann", { seconds: 20 });
    const answers = [() => short, () => Promise.reject(new Error("the application is down"))];
    const token = () => answers.shift()?.() ?? signToken("ann");
    const errors = [];
    const onError = ({ code }) => errors.push(code);
    const ann = await join(t, proxy, stored, "ann", { token, onError });

    const unrefreshed = await join(t, cluster.first, stored, "ann", { token: short });
    await until(() => unrefreshed.status === "closed");
    assert.equal(unrefreshed.error.code, "unauthorized");
    assert.equal((await ann.set("title", "still here")).ok, true);
    assert.deepEqual([errors, proxy.connections], [["unauthorized"], 1]);
  });

  for (const where of ["online", "offline"]) {
    test(`a token that expires ${where} stops reading, and edits wait for the next`, async (t) => {
      const stored = new RestDocument(cluster.first);
      const proxy = await startProxy(t, cluster.first);
      const source = tokenSource("ann");
      const ben = await join(t, cluster.second, stored, "ben");
      const ann = await join(t, proxy, stored, "ann", { token: source.token, clock: hastyClock });
      source.stuck = true;
      if (where === "offline") proxy.goOffline();
      await until(async () => ann.status !== "online" && !(await stored.accepts(source.latest)));

      ann.set("title", "one");
      ann.set("title", "two");
      await ben.set("news", "not for Ann yet");
      const { connections } = proxy;
      proxy.hub = cluster.second;
      await until(() => proxy.connections > connections + 1 && ann.error?.code === "unauthorized");
      assert.deepEqual([ann.get("news"), await stored.history("title")], [undefined, []]);

      Object.assign(source, { stuck: false, failures: 1 });
      await until(() => ann.saveStatus === "saved");
      assert.equal(ann.get("news"), "not for Ann yet");
      assert.deepEqual(await stored.history("title"), ["one", "two"]);
    });
  }

  async function assertOnlyReads(t, doc, stored) {
    const ben = await join(t, cluster.second, stored, "ben");
    await ben.set("title", "Ben's");
    await until(() => doc.get("title") === "Ben's");
    doc.edit("notes", "typed");
    const results = await Promise.all([
      doc.save({ unlock: true }),
      doc.set("title", "set"),
      doc.delete("venue"),
      doc.lock("title"),
      doc.lock("*", { takeover: true }),
      doc.unlock("title", { force: true }),
    ]);
    for (const { error } of results) assert.equal(error?.code, "forbidden");
    assert.deepEqual(keptValues(doc), ["typed", "set", undefined]);

    await ben.set("title", "Ben's again");
    await until(() => doc.get("title") === "Ben's again");
    assert.deepEqual([await stored.values(), doc.locks], [{ title: "Ben's again" }, []]);
  }

  test("a reader is refused every write and lock, and still gets updates", async (t) => {
    const stored = new RestDocument(cluster.first);
    const token = signToken("ann", { role: "reader" });
    await assertOnlyReads(t, await join(t, cluster.first, stored, "ann", { token }), stored);
  });

  test("an editor who is demoted loses her lock, and then only reads", async (t) => {
    const stored = new RestDocument(cluster.first);
    const source = tokenSource("ann");
    const ann = await join(t, cluster.first, stored, "ann", { token: source.token });
    await ann.lock("title");
    source.role = "reader";
    await until(() => ann.me.role === "reader" && ann.status === "online");
    assert.deepEqual(ann.lockOf("title"), { state: "lost-free", loss: { reason: "forced" } });
    await assertOnlyReads(t, ann, stored);
  });
});
