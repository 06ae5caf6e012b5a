import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ANN, change, LIMITS, ok, READY, refusal, set, welcomeBack } from "./messages.js";
import { keptValues, loadedSession } from "./offline.js";

const ids = (sent) => sent.map(({ id }) => id);
const values = (sent) => sent.map(({ ops }) => ops[0].value);

test("at most 64 requests are out, counted from the oldest unanswered one", () => {
  const { hear, write, sent } = loadedSession();
  for (let n = 0; n < 70; n++) write(`key ${n}`, n);
  hear(refusal(2, "locked"));
  assert.equal(sent.length, 64);
  hear(refusal(1, "locked"));
  assert.equal(sent.length, 66);
});

test("requests keep to the hub's rate, except in a last flush", async () => {
  const { session, clock, write, sent } = loadedSession({}, { limits: { ...LIMITS, rate: 10 } });
  for (let n = 0; n < 30; n++) write("a", n);
  assert.equal(sent.length, 6);
  await clock.advance(1000);
  assert.equal(sent.length, 16);
  session.outbox.flush();
  assert.deepEqual(values(sent), [...Array(30).keys()]);
});

test("a queued write that exceeds the next replica's limit is refused, and the rest go on", () => {
  const { session, edits, hear, write, sent } = loadedSession();
  session.outbox.disconnect();
  write("a", "x".repeat(200));
  write("b", "small");
  hear(welcomeBack(10, { limits: { ...LIMITS, message: 100 } }), READY);
  assert.deepEqual([values(sent), keptValues(edits)], [["small"], ["x".repeat(200)]]);
});

test("after unavailable, all unanswered requests go again before any new one", async () => {
  const { edits, clock, hear, write, sent } = loadedSession();
  write("a", 1);
  write("b", 2);
  hear(refusal(1, "unavailable"), refusal(2, "unavailable"));
  write("c", 3);
  assert.deepEqual(ids(sent), [1, 2]);
  await clock.fireNext();
  assert.deepEqual(ids(sent), [1, 2, 1, 2, 3]);
  assert.equal(edits.status, "saving");
});

test("a second answer to one request is ignored", () => {
  const { edits, hear, write } = loadedSession();
  write("a", 1);
  hear(refusal(1, "locked"), refusal(1, "locked"));
  assert.deepEqual(keptValues(edits), [1]);
});

describe("rate_limited", () => {
  test("requests are retried with new ids, in order, ahead of newer ones", async () => {
    const { clock, hear, write, sent } = loadedSession();
    write("a", 1);
    write("a", 2);
    hear(refusal(1, "rate_limited"));
    write("a", 3);
    await clock.advance(1000);
    assert.equal(sent.length, 2, "the retry waits for the answer to request 2");
    hear(refusal(2, "rate_limited"));
    assert.deepEqual(
      [ids(sent.slice(2)), values(sent.slice(2))],
      [
        [3, 4, 5],
        [1, 2, 3],
      ],
    );
  });

  test("a write that a later one of the same key has replaced is not retried", async () => {
    const { edits, clock, hear, write, sent } = loadedSession();
    write("a", "older");
    write("b", "unrelated");
    write("a", "newer");
    hear(refusal(1, "rate_limited"), refusal(2, "rate_limited"));
    hear(change(11, ANN, { set: { a: "newer" } }), ok(3, 11));
    await clock.advance(1000);
    assert.deepEqual(values(sent.slice(3)), ["unrelated"]);
    assert.deepEqual([edits.get("a"), edits.copies], ["newer", []]);
  });

  test("a write that was overtaken in part becomes a local copy", async () => {
    const { session, edits, clock, hear, write, sent } = loadedSession();
    session.write([set("a", 1), set("b", 2)]);
    write("a", 3);
    hear(refusal(1, "rate_limited"), change(11, ANN, { set: { a: 3 } }), ok(2, 11));
    await clock.advance(1000);
    assert.deepEqual([sent.length, keptValues(edits)], [2, [1, 2]]);
  });

  test("a lock is not retried after its own unlock", async () => {
    const { session, clock, hear, sent } = loadedSession();
    const locking = session.lock(["a"]);
    session.unlock();
    hear(refusal(1, "rate_limited"), ok(2, 10));
    await clock.advance(1000);
    assert.deepEqual([sent.length, (await locking).error.code], [2, "rate_limited"]);
  });
});
