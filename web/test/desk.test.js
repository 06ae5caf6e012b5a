import assert from "node:assert/strict";
import { test } from "node:test";
import { editBetween } from "../lib/tiptap/model/edit.js";
import { keyOf, textOf, toValue } from "../lib/tiptap/model/parts.js";
import { Desk } from "../lib/tiptap/sync/desk.js";
import { paragraph, schema } from "./article-hub.js";
import { settled } from "./clock.js";
import { ANN, BEN, change, lock, ok, parts, READY, refusal, welcome } from "./messages.js";
import { dialling } from "./scripted.js";

// No page comes or goes here.
globalThis.addEventListener = () => {};

const LIMITS = { message: 2 ** 20, value: 2 ** 20, cursor: 2 ** 14, rate: 1000 };

class MemoryStorage extends Map {
  get length() {
    return this.size;
  }
  key = (index) => [...this.keys()][index];
  getItem = (name) => this.get(name);
  setItem = (name, value) => this.set(name, value);
  removeItem = (name) => this.delete(name);
}

/** Ann's editor of the parts "a" and "b", at seq 10. */
async function openDesk(t, { storage = new MemoryStorage(), ...options } = {}) {
  const { doc, socket } = await dialling();
  const saved = ["a", "b"].map((key) => [key, { ...toValue(paragraph(key, key)), pos: key }]);
  socket
    .accept()
    .say(welcome({ kind: "article", limits: LIMITS }), parts(Object.fromEntries(saved)), READY);
  await settled();
  const notices = [];
  const desk = new Desk({
    doc,
    schema,
    storage,
    notify: (notice) => notices.push(notice),
    isComposing: () => false,
    onChange() {},
    ...options,
  });
  desk.open();
  t.after(() => desk.close());
  const { manuscript } = desk;
  const edit = (after) => desk.record(editBetween(manuscript.parts, after), undefined);
  return {
    doc,
    desk,
    socket,
    storage,
    notices,
    texts: () => manuscript.parts.map(textOf),
    copies: () => manuscript.copies.map(({ node }) => textOf(node)),
    type: (key, text) =>
      edit(
        manuscript.parts.map((part) =>
          keyOf(part) === key ? paragraph(key, textOf(part) + text) : part,
        ),
      ),
    remove: (key) => edit(manuscript.parts.filter((part) => keyOf(part) !== key)),
    /** The id of the latest request of this type. */
    asked: (type) => socket.sentOf(type).at(-1).id,
    hear(...messages) {
      socket.say(...messages);
      return settled();
    },
  };
}

test("notices name people as the page does", async (t) => {
  const ann = await openDesk(t, { nameOf: ({ user, name }) => `${name} <${user}>` });
  ann.type("a", "!");
  await ann.hear(change(11, ANN, { locked: [lock(ANN, "a")] }), ok(ann.asked("lock"), 11));
  ann.type("b", "!");
  await ann.hear(
    change(12, BEN, { unlocked: [{ key: "a", reason: "forced" }], locked: [lock(BEN, "b")] }),
    refusal(ann.asked("lock"), "locked", { locks: [lock(BEN, "b")] }),
  );
  ann.desk.permits(["b"]);
  assert.deepEqual(ann.notices.map(({ type, name, by }) => `${type}: ${name ?? by.name}`).sort(), [
    "blocked: Ben <ben>",
    "lock-lost: Ben <ben>",
    "lock-refused: Ben <ben>",
  ]);
});

test("each keystroke is in storage before the next", async (t) => {
  const ann = await openDesk(t);
  for (const typed of ["a1", "a12", "a123"]) {
    ann.type("a", typed.at(-1));
    assert.ok([...ann.storage.values()].join().includes(`"${typed}"`), typed);
  }
});

test("a very long draft is not stored anew at each keystroke, but at the latest on leaving", async (t) => {
  const ann = await openDesk(t);
  ann.type("a", "word ".repeat(50_000));
  const { mock } = t.mock.method(ann.storage, "setItem");
  for (const letter of "the end") ann.type("a", letter);
  assert.ok(mock.callCount() <= 1);
  ann.desk.close();
  assert.ok([...ann.storage.values()].join().includes("the end"));
});

test("a tab whose access has ended leaves its text to the next, while it is still open", async (t) => {
  const ended = await openDesk(t);
  ended.type("a", "!");
  ended.doc.close();
  await settled();
  const next = await openDesk(t, { storage: ended.storage });
  assert.deepEqual(next.texts(), ["a!", "b"]);
  assert.deepEqual(ended.desk.unsaved, [{ key: "a", text: "a!" }]);

  next.desk.discardUnsaved();
  ended.desk.close();
  assert.equal(ended.storage.size, 0);
});

test("a tab whose access has ended can discard its text", async (t) => {
  const ann = await openDesk(t);
  ann.type("a", "!");
  ann.doc.close();
  await settled();
  ann.desk.discardUnsaved();
  assert.equal(ann.storage.size, 0);
});

test("what I type while a part is being handed over becomes a copy", async (t) => {
  const ann = await openDesk(t);
  await ann.hear(change(11, ANN, { locked: [lock(ANN, "a")] }));
  const handedOver = ann.desk.saver.handOver("a");
  await settled();
  ann.type("a", " late");
  await ann.hear(
    change(12, ANN, { unlocked: [{ key: "a", reason: "released" }], locked: [lock(BEN, "a")] }),
    ok(ann.asked("unlock"), 12),
  );
  assert.ok(await handedOver);
  await ann.hear(refusal(ann.asked("lock"), "locked", { locks: [lock(BEN, "a")] }));
  assert.deepEqual([ann.texts(), ann.copies()], [["a", "b"], ["a late"]]);
});

test("a part that I deleted, and that someone else now holds, comes back when it stops a save", async (t) => {
  const ann = await openDesk(t);
  ann.remove("a");
  await ann.hear(change(11, ANN, { locked: [lock(ANN, "a")] }), ok(ann.asked("lock"), 11));
  await ann.hear(
    change(12, BEN, { unlocked: [{ key: "a", reason: "expired" }], locked: [lock(BEN, "a")] }),
  );
  ann.type("b", "!");
  const saved = ann.desk.saver.saveAll();
  await settled();
  await ann.hear(refusal(ann.asked("write"), "locked", { locks: [lock(BEN, "a")] }));
  assert.equal(await saved, false);
  assert.deepEqual(ann.notices.at(-1), { type: "save-failed", code: "locked", key: "a" });
  assert.deepEqual(ann.texts(), ["a", "b!"]);
  assert.deepEqual([...ann.desk.manuscript.drafts.keys()], ["b"]);
});

test("closing the editor withdraws my requests for parts", async (t) => {
  const ann = await openDesk(t);
  const asked = [{ ...ANN, key: "a", since: 0, order: 12 }];
  await ann.hear(change(11, BEN, { locked: [lock(BEN, "a")] }), change(12, ANN, { asked }));
  ann.desk.close();
  assert.deepEqual(
    ann.socket.sentOf("withdraw").map(({ key }) => key),
    ["a"],
  );
});

test("a draft stands in for the lost version that it grew from", async (t) => {
  const ann = await openDesk(t);
  const part = (key, text) => ({ ...toValue(paragraph(key, text)), pos: key });
  await ann.hear(change(11, ANN, { set: { a: part("a", "a1"), b: part("b", "b1") } }));
  ann.type("a", "2");
  const fork = welcome({ kind: "article", limits: LIMITS, session: "ann-2", epoch: "second" });
  await ann.hear(fork, parts({ a: part("a", "a"), b: part("b", "b") }), READY);
  assert.deepEqual([ann.texts(), ann.copies(), ann.doc.copies], [["a", "b"], ["a12", "b1"], []]);
  assert.deepEqual(ann.notices, [{ type: "rolled-back", key: "b" }]);
});
