import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { WebSocket, WebSocketServer } from "ws";
import { connect } from "../dist/client.js";
import { parts, READY, welcome } from "./messages.js";

const read = (path) => readFile(new URL(`../${path}`, import.meta.url), "utf8");

test("the client is under 10 KB gzipped, and depends on nothing", async () => {
  const { length } = gzipSync(await read("dist/client.js"));
  assert.ok(length < 10_000, `it has ${length} bytes`);
  assert.equal(JSON.parse(await read("package.json")).dependencies, undefined);
});

test("the example has under 100 lines", async () => {
  const { length } = (await read("example/app.js")).split("\n");
  assert.ok(length < 100, `it has ${length}`);
});

test("the built client works in Node, over a socket of the ws package", async (t) => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  t.after(() => server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/collab`;
  const doc = connect({ url, doc: "budget", token: "token", WebSocket });
  t.after(() => doc.close());

  const [socket, request] = await once(server, "connection");
  const [hello] = await once(socket, "message");
  assert.deepEqual([request.url, JSON.parse(hello).token], ["/collab/v1/docs/budget/ws", "token"]);
  socket.send(JSON.stringify([welcome(), parts({ a: "ü" }), READY]));
  await doc.ready;
  assert.equal(doc.get("a"), "ü");
  doc.close();
  const [closeCode] = await once(socket, "close");
  assert.equal(closeCode, 1000);
});
