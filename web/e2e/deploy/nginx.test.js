import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { after, before, describe, test } from "node:test";
import { WebSocket } from "ws";
import { join } from "../harness/clients.js";
import { startDeployment } from "../harness/deployment.js";
import { RestDocument } from "../harness/rest.js";
import { signToken } from "../harness/tokens.js";
import { until } from "../harness/until.js";

const MIB = 1 << 20;
const LISTED = "https://app.example.com:8443";

describe("the shipped nginx configuration", () => {
  let hub;
  before(async () => {
    hub = await startDeployment(["--origin", LISTED]);
  });
  after(() => hub.stop());

  function call(path, { token = signToken("admin", { role: "admin" }), type, body } = {}) {
    const headers = { authorization: `Bearer ${token}`, "content-type": type };
    const method = body ? "POST" : "GET";
    return fetch(`${hub.url}/v1/${path}`, { method, headers, body, duplex: "half" });
  }

  test("sockets go to each replica in turn, and see each other and REST", async (t) => {
    const stored = new RestDocument(hub, "team7:in-turn");
    const docs = [];
    for (const user of ["ann", "ben", "cy"]) docs.push(await join(t, hub, stored, user));
    await docs[0].set("title", "Budget");
    await stored.call("POST", "/lock", { keys: ["title"] });
    await until(() => docs.every((doc) => doc.get("title") && doc.lockOf("title").lock));
    await until(async () => {
      const { replicas } = await (await call("admin/replicas")).json();
      return replicas.map(({ connections }) => connections).join() === "1,1,1";
    });
  });

  test("a socket's origin must be the hub's own or a listed one, port included", async () => {
    async function opens(origin) {
      const socket = new WebSocket(`${hub.url}/v1/docs/origins/ws`, { origin });
      const outcome = await once(socket, "open").then(() => "open", String);
      socket.terminate();
      return outcome;
    }
    for (const origin of [hub.url, LISTED]) assert.equal(await opens(origin), "open");
    for (const origin of ["http://127.0.0.1", "http://127.0.0.1:1", "https://app.example.com"]) {
      assert.match(await opens(origin), /403/);
    }
  });

  test("a token that names a thousand documents gets through", async () => {
    const names = Array.from({ length: 1000 }, (_, number) => [`document-${number}`, "reader"]);
    const token = signToken("ann", { docs: Object.fromEntries(names) });
    assert.equal((await (await call("me", { token })).json()).user, "ann");
  });

  test("a file of 64 MiB is imported, and the hub itself refuses a byte more", async () => {
    const file = Buffer.alloc(64 * MIB, `${"x".repeat(16_383)}\n`);
    const imported = await call("docs/largest/import", { type: "text/csv", body: file });
    assert.equal((await imported.json()).cells, 4096);
    await new RestDocument(hub, "largest").call("DELETE");

    const body = Buffer.concat([file, Buffer.from("x")]);
    const refused = await call("docs/too-large/import", { type: "text/csv", body });
    assert.deepEqual([refused.status, (await refused.json()).code], [413, "too_large"]);
  });

  test("a backup streams out, and its restore begins before the upload has ended", async () => {
    const [small, large] = [new RestDocument(hub, "a-small"), new RestDocument(hub, "b-large")];
    const noise = () => randomBytes(MIB / 2).toString("base64");
    await small.call("POST", "/write", { base: 0, ops: [{ op: "set", key: "a", value: 1 }] });
    const ops = [..."abcdef"].map((key) => ({ op: "set", key, value: noise() }));
    await large.call("POST", "/write", { base: 0, ops });
    const content = await large.values();

    const backup = await call("backup");
    assert.equal(backup.headers.get("transfer-encoding"), "chunked");
    const file = Buffer.from(await backup.arrayBuffer());
    await small.call("DELETE");
    await large.call("DELETE");

    async function* upload() {
      yield file.subarray(0, 2 * MIB);
      await until(async () => (await call(`docs/${small.id}`)).ok);
      yield file.subarray(2 * MIB);
    }
    const query = `replace=true&doc=${small.id}&doc=${large.id}`;
    const report = await call(`restore?${query}`, { body: upload() });
    assert.deepEqual((await report.json()).totals, { restored: 2, skipped: 0, failed: 0 });
    assert.deepEqual(await large.values(), content);
  });

  test("no REST call fails because a replica is dead", async () => {
    const stored = new RestDocument(hub);
    await hub.replicas[0].stop();
    for (const key of "abcdef") await stored.call("POST", "/lock", { keys: [key] });
    assert.equal((await stored.call("GET", "/locks")).locks.length, 6);
  });
});
