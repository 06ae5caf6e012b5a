import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  ANN,
  BEN,
  change,
  lock,
  ok,
  parts,
  READY,
  refusal,
  set,
  welcome,
  welcomeBack,
} from "./messages.js";
import { keptValues, loadedSession } from "./offline.js";

const bases = (sent) => sent.map(({ base }) => base);

describe("reading", () => {
  test("a write shows at once, and is saved when the hub confirms it", async () => {
    const { edits, hear, write } = loadedSession({ a: "old" });
    const result = write("a", "new");
    assert.deepEqual([edits.get("a"), edits.status], ["new", "saving"]);
    hear(change(11, ANN, { set: { a: "new" } }), ok(1, 11));
    assert.deepEqual(await result, { ok: true, seq: 11 });
    assert.deepEqual([edits.get("a"), edits.status], ["new", "saved"]);
  });

  test("the echo of an earlier keystroke does not hide a later one", () => {
    const { edits, hear, write } = loadedSession();
    write("a", "h");
    write("a", "hi");
    hear(change(11, ANN, { set: { a: "h" } }), ok(1, 11));
    assert.equal(edits.get("a"), "hi");
  });

  test("an ok that follows a later change leaves the later value", () => {
    const { edits, hear, write } = loadedSession();
    write("a", "mine");
    hear(
      change(11, ANN, { set: { a: "mine" } }),
      change(12, BEN, { set: { a: "his" } }),
      ok(1, 11),
    );
    assert.equal(edits.get("a"), "his");
  });

  test("entries include drafts and pending writes, and null is a value", () => {
    const { session, edits } = loadedSession({ kept: 1, gone: 2 });
    session.write([{ op: "delete", key: "gone" }, set("added", null)]);
    edits.setDraft("typed", 3);
    assert.deepEqual(Object.fromEntries(edits.entries()), { kept: 1, added: null, typed: 3 });
  });

  test("changing an object after writing it does not change the write", () => {
    const { edits, write } = loadedSession();
    const value = { count: 1 };
    write("a", value);
    value.count = 2;
    assert.deepEqual(edits.get("a"), { count: 1 });
  });
});

describe("the base of a write", () => {
  test("is the seq at which its draft began", () => {
    const { edits, hear, write, sent } = loadedSession({ a: "old" });
    edits.setDraft("a", "m");
    hear(change(11, BEN, { set: { a: "his" } }));
    edits.setDraft("a", "mine");
    write("a", "mine");
    assert.deepEqual(bases(sent), [10]);
  });

  test("is inherited from an unconfirmed write, and not from a confirmed one", () => {
    const { hear, write, sent } = loadedSession();
    write("a", 1);
    hear(change(11, BEN, { set: { b: 0 } }));
    write("a", 2);
    hear(
      change(12, ANN, { set: { a: 1 } }),
      ok(1, 12),
      change(13, ANN, { set: { a: 2 } }),
      ok(2, 13),
    );
    write("a", 3);
    assert.deepEqual(bases(sent), [10, 10, 13]);
  });

  test("does not conflict with a change of another key that was seen", () => {
    const { session, edits, hear, sent } = loadedSession({ a: 0, b: 0 });
    edits.setDraft("a", 1);
    hear(change(11, BEN, { set: { b: 5 } }));
    session.write([set("a", 1), set("b", 6)]);
    assert.deepEqual(bases(sent), [11]);
  });

  for (const [what, effects] of [
    ["set", { set: { a: 5 } }],
    ["deleted", { deleted: ["a"] }],
  ]) {
    test(`stays old if one of its keys was ${what} unseen`, () => {
      const { session, edits, hear, sent } = loadedSession({ a: 0, b: 0 });
      edits.setDraft("a", 1);
      hear(change(11, BEN, effects));
      session.write([set("a", 1), set("b", 1)]);
      assert.deepEqual(bases(sent), [10]);
    });
  }

  test("moves past my own confirmed write, so that a later session can save the draft", () => {
    const { edits, hear, write } = loadedSession();
    write("a", "h");
    edits.setDraft("a", "hi");
    hear(change(11, ANN, { set: { a: "h" } }), ok(1, 11));
    assert.deepEqual(edits.drafts, [{ key: "a", value: "hi", base: 11 }]);
  });

  test("can be made older by the caller, but not newer", () => {
    const { write, sent } = loadedSession();
    write("a", 1, { base: 4 });
    write("b", 1, { base: 99 });
    assert.deepEqual(bases(sent), [4, 10]);
  });

  test("is tracked for a kind's own ops, which are sent as they are", () => {
    const { session, edits, hear, sent } = loadedSession({ p: "text" });
    const split = { op: "split", key: "p", at: 2 };
    session.write([split]);
    hear(change(11, BEN, { set: { p: "his" } }));
    session.write([split], { unlock: true });
    assert.deepEqual(sent[1], { type: "write", id: 2, base: 10, unlock: true, ops: [split] });
    assert.equal(edits.get("p"), "his");
  });
});

describe("local copies", () => {
  test("a holder who stalled past her lock is told, refused, and keeps her text", async () => {
    const { edits, locks, hear, write, sent } = loadedSession(
      { a: "old" },
      { locks: [lock(ANN, "a")] },
    );
    edits.setDraft("a", "hers");
    hear(change(11, {}, { unlocked: [{ key: "a", reason: "expired" }] }));
    hear(change(12, BEN, { set: { a: "his" } }));
    assert.deepEqual([locks.statusOf("a").state, edits.get("a")], ["lost-free", "hers"]);

    const saving = write("a", "hers");
    assert.deepEqual(bases(sent), [10]);
    const current = [{ key: "a", version: 12, value: "his" }];
    hear(refusal(1, "conflict", { parts: current }));
    const { error, copy } = await saving;
    assert.deepEqual(error, { code: "conflict", message: "because of conflict", parts: current });
    assert.deepEqual(copy, { ops: [set("a", "hers")], error });
    assert.deepEqual([edits.copies, edits.get("a"), edits.status], [[copy], "his", "refused"]);
  });

  test("a run of refused keystrokes leaves one copy, with the latest text", () => {
    const { edits, hear, write } = loadedSession();
    for (const text of ["h", "hi", "hi!"]) write("a", text);
    hear(refusal(1, "locked"), refusal(2, "locked"), refusal(3, "locked"));
    assert.deepEqual(keptValues(edits), ["hi!"]);
  });

  test("no later edit of the key replaces a copy", () => {
    const { edits, hear, write } = loadedSession();
    write("a", "first");
    hear(refusal(1, "locked"));
    write("a", "second");
    hear(refusal(2, "locked"));
    write("a", "third");
    hear(change(11, ANN, { set: { a: "third" } }), ok(3, 11));
    assert.deepEqual(keptValues(edits), ["first", "second"]);
  });

  test("a write that was only partly replaced is kept whole", () => {
    const { session, edits, hear, write } = loadedSession();
    session.write([set("a", 1), set("b", 2)]);
    write("a", 3);
    hear(refusal(1, "conflict"));
    assert.deepEqual([keptValues(edits), edits.get("a")], [[1, 2], 3]);
  });

  test("a value is measured in bytes, and refused locally only above the limit", async () => {
    const { edits, write, sent } = loadedSession();
    const atLimit = "é".repeat(511);
    const { error } = await write("a", `${atLimit}!`);
    write("a", atLimit);
    assert.equal(error.code, "too_large");
    assert.deepEqual(keptValues(edits), [`${atLimit}!`]);
    assert.deepEqual(
      sent.map(({ ops }) => ops),
      [[set("a", atLimit)]],
    );
  });

  test("a paste above the message limit is never sent", async () => {
    const { session, sent } = loadedSession();
    const paste = Array.from({ length: 200 }, (_, row) => set(`A${row}`, row));
    const { error, copy } = await session.write(paste);
    assert.deepEqual([error.code, copy.ops, sent], ["too_large", paste, []]);
  });

  test("a value that is not JSON throws, and leaves the draft alone", () => {
    const { edits, write } = loadedSession();
    edits.setDraft("a", "typed");
    assert.throws(() => write("a", 1n), TypeError);
    assert.equal(edits.get("a"), "typed");
  });
});

describe("coming back", () => {
  test("after a lost ok, edits are sent again with their ids, in order", () => {
    const { session, edits, hear, write, sent } = loadedSession();
    write("a", 1);
    session.outbox.disconnect();
    write("a", 2);
    hear(welcomeBack(10), change(11, ANN, { set: { a: 1 } }), READY);
    assert.deepEqual(sent.slice(1), [
      sent[0],
      { type: "write", id: 2, base: 10, ops: [set("a", 2)] },
    ]);
    hear(ok(1, 11), change(12, ANN, { set: { a: 2 } }), ok(2, 12));
    assert.deepEqual([edits.get("a"), edits.status], [2, "saved"]);
  });

  test("a new session sends nothing again, and keeps both writes and drafts", () => {
    const { edits, hear, write, sent } = loadedSession();
    write("a", "sent");
    edits.setDraft("b", "typed");
    hear(welcome({ session: "ann-2", seq: 20 }), READY);
    assert.equal(sent.length, 1);
    assert.deepEqual([keptValues(edits), edits.copies[0].error.code], [["sent"], "session_lost"]);
    assert.deepEqual(edits.drafts, [{ key: "b", value: "typed", base: 10 }]);
  });

  test("a new epoch gets no edit of the old one, not even one made while it loads", () => {
    const { edits, hear, write, sent } = loadedSession();
    write("a", "sent");
    edits.setDraft("b", "typed");
    hear(welcome({ session: "ann-2", epoch: "second", seq: 30 }));
    write("c", "late");
    hear(parts({ a: "theirs" }), READY);
    assert.equal(sent.length, 1);
    assert.deepEqual(keptValues(edits), ["sent", "late", "typed"]);
    assert.deepEqual([...edits.entries()], [["a", "theirs"]]);
  });
});
