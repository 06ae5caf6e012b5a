import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ANN, BEN, change, member, parts, READY, welcome, welcomeBack } from "./messages.js";
import { loadedSession } from "./offline.js";

describe("content", () => {
  test("a snapshot that is cut leaves the old state, and is asked for again", () => {
    const { session, replica, edits, hear } = loadedSession({ a: 1, b: 1 });
    const greeting = welcome({ resumed: true, seq: 50, key: "key-2", members: [member(BEN)] });
    hear(greeting, parts({ a: 2 }));
    assert.deepEqual(Object.fromEntries(edits.entries()), { a: 1, b: 1 });
    assert.deepEqual([replica.seq, replica.presence.members], [10, [member(ANN)]]);
    assert.deepEqual(session.resumePoint, { key: "key-2", epoch: "first" });

    hear(greeting, parts({ c: 2 }), parts({ d: 2 }), change(51, BEN, { set: { d: 3 } }));
    assert.deepEqual(Object.fromEntries(edits.entries()), { c: 2, d: 3 });
    assert.equal(session.resumePoint.seq, 51);
  });

  test("a replay that is cut goes on where it stopped, and each change arrives once", () => {
    const { session, hear } = loadedSession();
    session.updates.publish();
    const seen = [];
    session.updates.subscribe(({ changes }) => seen.push(...changes.map(({ seq }) => seq)));
    hear(welcomeBack(10), change(11, BEN));
    assert.equal(session.resumePoint.seq, 11);
    hear(welcomeBack(11), change(11, BEN), change(12, BEN), READY);
    session.updates.publish();
    assert.deepEqual(seen, [11, 12]);
  });

  test("keys that objects treat specially are ordinary keys", () => {
    const { edits, hear } = loadedSession();
    hear(change(11, BEN, { set: JSON.parse('{"__proto__": {"admin": true}}') }));
    assert.deepEqual([...edits.entries()], [["__proto__", { admin: true }]]);
    assert.deepEqual([edits.get("admin"), edits.get("constructor")], [undefined, undefined]);
  });

  test("the title and the unlisted count change only when a change names them", () => {
    const { replica, hear } = loadedSession({}, { title: "Budget", unlisted: 7 });
    hear(change(11, BEN));
    assert.deepEqual([replica.title, replica.unlisted], ["Budget", 7]);
    hear(change(12, {}, { title: "Plan", unlisted: 0 }));
    assert.deepEqual([replica.title, replica.unlisted], ["Plan", 0]);
  });

  test("a large snapshot and a long replay arrive whole, as one update", () => {
    const size = 200_000;
    const { session, replica, hear } = loadedSession();
    const updates = [];
    session.updates.subscribe((update) => updates.push(update));
    const page = Array.from({ length: size }, (_, n) => ({ key: `A${n}`, version: 1, value: 0 }));
    hear(welcome({ resumed: true }), { type: "parts", parts: page });
    for (let n = 0; n < size; n++) hear(change(11 + n, BEN, { set: { [`B${n}`]: n } }));
    session.updates.publish();
    assert.equal(replica.parts.size, 2 * size);
    assert.deepEqual(
      updates.map(({ reloaded, keys }) => [reloaded, keys.size]),
      [[true, size]],
    );
  });
});

describe("presence", () => {
  const secondTab = { ...ANN, session: "ann-2" };
  const cursor = (state) => ({ type: "cursor", session: BEN.session, state });

  test("a user with two tabs is listed once, with the higher role, until both are closed", () => {
    const { presence, hear } = loadedSession();
    const summary = () =>
      presence.users.map(({ name, role, sessions }) => [name, role, sessions.length]);
    hear(change(11, secondTab, { joined: [member(secondTab, "admin")] }));
    assert.deepEqual(summary(), [["Ann", "admin", 2]]);
    hear(change(12, secondTab, { left: [secondTab] }));
    assert.deepEqual(summary(), [["Ann", "editor", 1]]);
  });

  test("joining again replaces the member, also after a leave in the same change", () => {
    const { presence, hear } = loadedSession();
    hear(change(11, ANN, { joined: [member(ANN, "reader")] }));
    assert.deepEqual(presence.members, [member(ANN, "reader")]);
    hear(change(12, {}, { joined: [member(ANN)], left: [ANN] }));
    assert.deepEqual(presence.members, [member(ANN)]);
  });

  test("a cursor shows only while its member is here", () => {
    const { presence, hear } = loadedSession();
    hear(cursor("A1"));
    assert.deepEqual(presence.cursors, []);
    hear(change(11, BEN, { joined: [member(BEN)] }));
    assert.deepEqual(presence.cursors, [{ member: member(BEN), state: "A1" }]);
    hear(change(12, BEN, { left: [BEN] }), cursor("A2"));
    assert.deepEqual(presence.cursors, []);
  });

  for (const [what, message] of [
    ["null", cursor(null)],
    ["a reconnect", welcomeBack(10)],
  ]) {
    test(`${what} clears a cursor`, () => {
      const { presence, hear } = loadedSession({}, { members: [member(BEN)] });
      hear(cursor("A1"));
      assert.equal(presence.cursors.length, 1);
      hear(message);
      assert.deepEqual(presence.cursors, []);
    });
  }
});
