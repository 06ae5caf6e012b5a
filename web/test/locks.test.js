import assert from "node:assert/strict";
import { test } from "node:test";
import { ANN, BEN, change, HUB_TIME, lock, ok, READY, welcome } from "./messages.js";
import { loadedSession } from "./offline.js";

const holding = (...locks) => loadedSession({}, { locks });
const unlocked = (key, reason) => ({ unlocked: [{ key, reason }] });

test("a key goes through all five states", () => {
  const { locks, hear } = holding();
  const states = [locks.statusOf("a").state];
  for (const step of [
    change(11, BEN, { locked: [lock(BEN, "a")] }),
    change(12, ANN, { ...unlocked("a", "expired"), locked: [lock(ANN, "a")] }),
    change(13, {}, unlocked("a", "expired")),
    change(14, BEN, { locked: [lock(BEN, "a")] }),
    change(15, BEN, unlocked("a", "released")),
    change(16, ANN, { locked: [lock(ANN, "a")] }),
    change(17, ANN, unlocked("a", "released")),
  ]) {
    hear(step);
    states.push(locks.statusOf("a").state);
  }
  assert.equal(states.join(" "), "none theirs mine lost-free lost-theirs lost-free mine none");
});

test("a forced lock tells who did it", () => {
  const { locks, hear } = holding(lock(ANN, "a"));
  hear(change(11, BEN, unlocked("a", "forced")));
  const loss = { reason: "forced", by: { user: "ben", name: "Ben" } };
  assert.deepEqual(locks.statusOf("a"), { state: "lost-free", loss });
});

test("a lock that goes with my role blames nobody", () => {
  const { locks, hear } = holding(lock(ANN, "a"));
  hear(change(11, ANN, unlocked("a", "forced")));
  assert.deepEqual(locks.statusOf("a").loss, { reason: "forced" });
});

for (const [lost, regained, otherKey] of [
  ["*", "a", "lost-free"],
  ["a", "*", "none"],
]) {
  test(`a key lost with ${lost} is no longer missed once I have had ${regained}`, () => {
    const { locks, hear } = holding(lock(ANN, lost));
    hear(change(11, {}, unlocked(lost, "expired")));
    hear(change(12, ANN, { locked: [lock(ANN, regained)] }));
    hear(change(13, ANN, unlocked(regained, "released")));
    assert.deepEqual([locks.statusOf("a").state, locks.statusOf("b").state], ["none", otherKey]);
  });
}

test("my other tab is another owner", () => {
  const otherTab = { ...ANN, session: "ann-2" };
  const { locks, hear } = holding(lock(ANN, "a"));
  hear(change(11, otherTab, { ...unlocked("a", "taken"), locked: [lock(otherTab, "a")] }));
  const { state, loss, lock: held } = locks.statusOf("a");
  assert.deepEqual([state, loss.reason, held.session], ["lost-theirs", "taken", "ann-2"]);
});

test("* covers every key, and is blocked by anyone else's key", () => {
  assert.deepEqual(holding(lock(BEN, "*")).locks.statusOf("a").lock, lock(BEN, "*"));
  assert.deepEqual(holding(lock(BEN, "a")).locks.statusOf("*").lock, lock(BEN, "a"));
  assert.equal(holding(lock(ANN, "*")).locks.statusOf("a").state, "mine");
  assert.equal(holding(lock(ANN, "a")).locks.statusOf("*").state, "none");
});

test("a late ok does not bring back a lock that has gone", () => {
  const { session, locks, hear } = holding();
  session.lock(["a"]);
  hear(change(11, ANN, { locked: [lock(ANN, "a")] }), change(12, BEN, unlocked("a", "forced")));
  hear({ ...ok(1, 11), locks: [lock(ANN, "a")] });
  assert.equal(locks.statusOf("a").state, "lost-free");
});

test("a renewal reaches the locks of the same user, session and owner, each by its own ttl", () => {
  const left = { user: "ann", owner: "left window" };
  const right = { user: "ann", owner: "right window" };
  const { locks, hear } = holding(
    lock(left, "a", 1000),
    lock(left, "b", 2000),
    lock(right, "c", 1000),
    lock(ANN, "d", 1000),
  );
  hear(change(11, left, { renewed: true, at: HUB_TIME + 500 }));
  assert.deepEqual(
    locks.all.map(({ expires }) => expires - HUB_TIME),
    [1500, 2500, 1000, 1000],
  );
  assert.equal(locks.statusOf("a").state, "theirs");
});

test("a snapshot shows which of my locks went while I was away", () => {
  const { locks, hear } = holding(lock(ANN, "kept"), lock(ANN, "gone"));
  hear(welcome({ resumed: true, seq: 90, locks: [lock(ANN, "kept")] }), READY);
  assert.equal(locks.statusOf("kept").state, "mine");
  assert.deepEqual(locks.statusOf("gone"), {
    state: "lost-free",
    loss: { reason: "disconnected" },
  });
});

test("a new session does not own the old one's locks", () => {
  const { locks, hear } = holding(lock(ANN, "a"));
  hear(welcome({ session: "ann-2", locks: [lock(ANN, "a")] }), READY);
  assert.equal(locks.statusOf("a").state, "lost-theirs");
});

test("unlocking forgets a loss, even one that happens before the answer", () => {
  const { session, locks, hear } = holding(lock(ANN, "a"), lock(ANN, "b"));
  hear(change(11, {}, unlocked("a", "expired")));
  session.unlock();
  assert.equal(locks.statusOf("a").state, "none");
  hear(change(12, {}, unlocked("b", "expired")), ok(1, 12));
  assert.equal(locks.statusOf("b").state, "none");
});

test("unlocking an empty list releases nothing", async () => {
  const { session, sent } = holding(lock(ANN, "a"));
  assert.deepEqual([await session.unlock([]), sent], [{ ok: true, seq: 10 }, []]);
});
