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
