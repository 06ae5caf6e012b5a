import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ANN, BEN, change, ok, parts, READY, set, welcome } from "./messages.js";
import { keptValues, loadedSession } from "./offline.js";

const EXPIRED = { session: "ann-2", seq: 30 };
const FORKED = { ...EXPIRED, epoch: "second" };

/** At seq 11, the hub has confirmed that Ann changed "a" and added "b". */
function author() {
  const client = loadedSession({ a: "old", c: "theirs" });
  client.session.write([set("a", { text: "mine" }), set("b", "new")]);
  client.hear(change(11, ANN, { set: { a: { text: "mine" }, b: "new" } }), ok(1, 11));
  return client;
}

describe("confirmed writes", () => {
  const both = [{ text: "mine" }, "new"];
  for (const [name, greeting, snapshot, expected] of [
    ["a fork has lost them", FORKED, parts({ a: "old" }), both],
    ["a fork has written over one", FORKED, parts({ a: "Ben's", b: "new" }, 25), [both[0]]],
    ["a fork has them", FORKED, parts({ a: { text: "mine" }, b: "new" }, 11), []],
    ["the epoch has an older version", EXPIRED, parts({ a: "old", b: "new" }), [both[0]]],
    ["the epoch has another at my version", EXPIRED, parts({ a: "x", b: "y" }, 11), both],
    ["the epoch is behind me", { ...EXPIRED, seq: 10 }, parts({ a: "old" }), both],
    ["others changed and deleted them after my session", EXPIRED, parts({ a: "Ben's" }, 12), []],
    ["I resume into a new epoch", { ...FORKED, ...ANN, resumed: true }, parts({ a: "x" }, 12), []],
  ]) {
    test(`${expected.length} come back if ${name}`, () => {
      const { edits, hear } = author();
      hear(welcome(greeting), snapshot, READY);
      assert.deepEqual(keptValues(edits), expected);
      const codes = edits.copies.map(({ error }) => error.code);
      assert.deepEqual(codes, expected.length ? ["rolled_back"] : []);
    });
  }

  test("are no longer mine once someone has changed or deleted them", () => {
    const { edits, hear } = author();
    hear(change(12, BEN, { set: { a: "Ben's" }, deleted: ["b"] }));
    hear(welcome(FORKED), parts({ a: "old" }), READY);
    assert.deepEqual(edits.copies, []);
  });

  test("stay mine through an expired session, and come back only once", () => {
    const { edits, hear } = author();
    hear(welcome(EXPIRED), parts({ a: "Ben's" }, 12), parts({ b: "new" }, 11), READY);
    for (const epoch of ["second", "third"]) hear(welcome({ epoch, session: epoch }), READY);
    assert.deepEqual(keptValues(edits), ["new"]);
  });

  test("come back though the first snapshot after the fork broke off", () => {
    const { edits, hear } = author();
    hear(welcome(FORKED), welcome({ ...FORKED, resumed: true }), parts({ a: "x" }, 25), READY);
    assert.deepEqual(keptValues(edits), both);
  });

  test("include one whose change came in a snapshot", () => {
    const { edits, hear, write } = loadedSession();
    write("a", "mine");
    hear(welcome({ resumed: true, seq: 20 }), parts({ a: "mine" }, 11), READY, ok(1, 11));
    hear(welcome(FORKED), READY);
    assert.deepEqual(keptValues(edits), ["mine"]);
  });

  test("come before my later edits of the same keys, and replace none", () => {
    const { edits, hear, write } = author();
    write("a", "sent");
    edits.setDraft("b", "typed");
    hear(welcome(FORKED), READY);
    assert.deepEqual(keptValues(edits), [...both, "sent", "typed"]);
  });
});

test("a session that resumes into a new epoch keeps its drafts, writes and bases", () => {
  const { edits, hear, write, sent } = loadedSession();
  write("a", "sent");
  edits.setDraft("b", "typed");
  hear(welcome({ resumed: true, epoch: "second", seq: 30 }), READY);
  assert.deepEqual(sent, [sent[0], sent[0]]);
  assert.deepEqual([edits.drafts, edits.copies], [[{ key: "b", value: "typed", base: 10 }], []]);
});
