import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { settled } from "./clock.js";
import { ANN, BEN, change, lock, ok, READY, refusal, set, welcomeBack } from "./messages.js";
import { keptValues } from "./offline.js";
import { online } from "./scripted.js";

describe("editing", () => {
  test("typing asks for the lock once, and saving writes and unlocks in one request", async () => {
    const { doc, socket } = await online();
    doc.edit("title");
    assert.equal(doc.get("title"), "old");
    doc.edit("title", "new");
    assert.deepEqual([doc.get("title"), doc.saveStatus], ["new", "unsaved"]);
    socket.say(change(11, ANN, { locked: [lock(ANN, "title")] }), ok(1, 11));
    doc.save({ unlock: true });
    assert.deepEqual(socket.sent.slice(1), [
      { type: "lock", id: 1, keys: ["title"] },
      { type: "write", id: 2, base: 10, unlock: true, ops: [set("title", "new")] },
    ]);
    assert.deepEqual([doc.drafts, doc.saveStatus], [[], "saving"]);
  });

  test("the next keystroke asks again for a lost lock, but not for someone else's", async () => {
    const { doc, socket } = await online({}, { locks: [lock(ANN, "a"), lock(BEN, "b")] });
    socket.say(change(11, {}, { unlocked: [{ key: "a", reason: "expired" }] }));
    doc.edit("a", 1);
    doc.edit("b", 2);
    assert.deepEqual(socket.sentOf("lock"), [{ type: "lock", id: 1, keys: ["a"] }]);
  });

  for (const [how, release] of [
    ["an unlock", (doc) => doc.unlock("a")],
    ["a save that unlocks", (doc) => doc.save({ unlock: true })],
  ]) {
    for (const [what, locks] of [
      ["held", [lock(ANN, "a")]],
      ["asked for", []],
    ]) {
      test(`editing right after ${how} asks again for a lock that was ${what}`, async () => {
        const { doc, socket } = await online({}, { locks });
        doc.edit("a", 1);
        release(doc);
        const released = socket.sent.length;
        doc.edit("a", 2);
        doc.edit("a", 3);
        assert.deepEqual(
          socket.sent.slice(released).map(({ type }) => type),
          ["lock"],
        );
      });
    }
  }

  test("a refused write is kept even if a restored copy has covered it", async () => {
    const { doc, socket } = await online();
    doc.set("title", "first thought");
    socket.say(refusal(1, "locked"));
    doc.set("title", "second thought");
    doc.restore(doc.copies[0]);
    socket.say(refusal(2, "locked"), refusal(3, "locked"));
    assert.deepEqual(keptValues(doc), ["second thought", "first thought"]);
  });

  test("drafts can be saved and reverted one by one", async () => {
    const { doc, socket } = await online();
    doc.edit("a", 1);
    doc.edit("title", "typo");
    doc.save({ keys: ["a"] });
    doc.revert("title");
    assert.deepEqual(await doc.save(), { ok: true, seq: 10 });
    assert.deepEqual(
      socket.sentOf("write").map(({ ops }) => ops),
      [[set("a", 1)]],
    );
    assert.deepEqual(Object.fromEntries(doc.entries()), { title: "old", a: 1 });
  });

  test("a restored copy is written on top of the current value, and kept if refused again", async () => {
    const { doc, socket } = await online();
    doc.set("title", "mine");
    socket.say(change(11, BEN, { set: { title: "his" } }), refusal(1, "conflict"));
    const statuses = [];
    doc.subscribe(() => statuses.push(doc.saveStatus));

    doc.restore(doc.copies[0]);
    assert.deepEqual([socket.sent.at(-1).base, doc.get("title")], [11, "mine"]);
    socket.say(refusal(2, "locked"));
    assert.deepEqual(keptValues(doc), ["mine"]);
    doc.discard(doc.copies[0]);
    assert.deepEqual(statuses, ["saving", "refused", "saved"]);
  });

  test("deletions and the options of locks reach the hub", async () => {
    const { doc, socket } = await online();
    doc.delete("title");
    doc.lock(["a", "b"], { ttl: 5000.4, takeover: true });
    doc.unlock("a");
    doc.unlock(undefined, { force: true });
    assert.deepEqual(socket.sent.slice(1), [
      { type: "write", id: 1, base: 10, ops: [{ op: "delete", key: "title" }] },
      { type: "lock", id: 2, keys: ["a", "b"], ttl: 5000, takeover: true },
      { type: "unlock", id: 3, keys: ["a"] },
      { type: "unlock", id: 4, force: true },
    ]);
  });
});

describe("renewing", () => {
  test("locks are renewed four times per ttl while the user is active, and not after", async () => {
    const { doc, clock, socket } = await online({}, { locks: [lock(ANN, "a", 40_000)] });
    socket.answerPings();
    await clock.advance(20_000);
    assert.equal(socket.sentOf("renew").length, 0);
    for (let second = 0; second < 35; second++) {
      doc.touch();
      await clock.advance(1000);
    }
    assert.equal(socket.sentOf("renew").length, 4);
    await clock.advance(600_000);
    assert.equal(socket.sentOf("renew").length, 5, "the last seconds of activity count once");
  });

  test("a new lock with a short ttl does not wait for the rhythm of a long one", async () => {
    const { doc, socket } = await online({}, { locks: [lock(ANN, "long")] });
    doc.touch();
    const locking = doc.lock("short", { ttl: 1000 });
    socket.say(ok(1, 10), change(11, ANN, { locked: [lock(ANN, "short", 1000)] }), ok(2, 11));
    await locking;
    doc.touch();
    assert.equal(socket.sentOf("renew").length, 2);
  });

  test("activity without a lock sends nothing", async () => {
    const { doc, socket } = await online({}, { locks: [lock(BEN, "a")] });
    doc.touch();
    assert.deepEqual(socket.sentOf("renew"), []);
  });
});

describe("my cursor", () => {
  const states = (socket) => socket.sentOf("cursor").map(({ state }) => state);

  test("is throttled, the latest wins, and it is sent again after a reconnect", async () => {
    const { doc, clock, socket, nextSocket } = await online();
    for (const cell of ["A1", "A2", "A3"]) doc.setCursor({ cell });
    await clock.advance(1000);
    assert.deepEqual(states(socket), [{ cell: "A1" }, { cell: "A3" }]);
    socket.hangUp();
    assert.deepEqual(states((await nextSocket()).say(welcomeBack(10), READY)), [{ cell: "A3" }]);
  });

  test("is reported rather than sent if it is too large", async () => {
    const { doc, socket, errors } = await online();
    doc.setCursor("x".repeat(100));
    await settled();
    assert.deepEqual([states(socket), errors[0].code], [[], "too_large"]);
  });
});

describe("subscribers", () => {
  test("hear of my edit before the call returns, and of a frame once", async () => {
    const { doc, socket } = await online();
    const heard = [];
    const { subscribe } = doc;
    const stop = subscribe(({ keys }) => heard.push([...keys]));
    doc.set("a", 1);
    assert.deepEqual(heard, [["a"]]);
    socket.say(change(11, BEN, { set: { b: 1 } }), change(12, BEN, { deleted: ["title"] }));
    socket.say({ type: "pong" });
    stop();
    doc.set("c", 1);
    await settled();
    assert.deepEqual(heard, [["a"], ["b", "title"]]);
  });

  test("find the same objects as long as nothing in them has changed", async () => {
    const { doc, socket } = await online({}, { locks: [lock(BEN, "a")] });
    const read = () => [
      doc.me,
      doc.members,
      doc.users,
      doc.cursors,
      doc.locks,
      doc.lockOf("a"),
      doc.drafts,
      doc.copies,
    ];
    const before = read();
    socket.say(change(11, BEN, { set: { title: "new" } }));
    for (const [index, value] of read().entries()) assert.equal(value, before[index]);
  });

  test("are not disturbed by one that throws", async (t) => {
    const { doc, socket } = await online();
    const titles = [];
    doc.subscribe(() => {
      throw new Error("a bug in the application");
    });
    doc.subscribe(() => titles.push(doc.get("title")));
    const { mock } = t.mock.method(globalThis, "queueMicrotask", () => {});
    socket.say(change(11, BEN, { set: { title: "new" } }));
    mock.restore();
    assert.deepEqual([titles, doc.status], [["new"], "online"]);
    assert.throws(mock.calls.at(-1).arguments[0], /a bug in the application/);
  });
});
