import assert from "node:assert/strict";
import { test } from "node:test";
import { ANN, BEN, change, HUB_TIME, lock, ok } from "./messages.js";
import { online } from "./scripted.js";

const CY = { user: "cy", name: "Cy", session: "cy-1" };
const ask = (who, order) => ({ ...who, key: "title", since: HUB_TIME, ttl: 120_000, order });
const line = (doc) => doc.asks.map(({ name }) => name);

test("askers stand in the hub's order, until the lock is theirs", async () => {
  const { doc, socket } = await online({}, { locks: [lock(BEN, "title")], asks: [ask(CY, 1)] });
  const asking = doc.ask("title");
  assert.deepEqual(socket.sentOf("ask"), [{ type: "ask", id: 1, key: "title" }]);
  socket.say(change(11, ANN, { asked: [ask(ANN, 2)] }), ok(1, 11));
  assert.equal((await asking).ok, true);
  assert.deepEqual(line(doc), ["Cy", "Ann"]);

  socket.say(change(12, CY, { unasked: [{ key: "title", session: CY.session }] }));
  assert.deepEqual(line(doc), ["Ann"]);

  socket.say(
    change(13, BEN, {
      unlocked: [{ key: "title", reason: "released" }],
      locked: [lock(ANN, "title")],
      unasked: [{ key: "title", session: ANN.session }],
    }),
  );
  assert.deepEqual([line(doc), doc.lockOf("title").state], [[], "mine"]);
});

test("I can withdraw from one line, or from all", async () => {
  const { doc, socket } = await online();
  doc.withdraw("title");
  doc.withdraw();
  assert.deepEqual(socket.sentOf("withdraw"), [
    { type: "withdraw", id: 1, key: "title" },
    { type: "withdraw", id: 2 },
  ]);
});

test("nobody waits in a closed document", async () => {
  const { doc } = await online({}, { asks: [ask(CY, 1)] });
  doc.close();
  assert.deepEqual(doc.asks, []);
});
