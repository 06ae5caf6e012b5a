import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { set } from "../test/messages.js";
import { keptValues } from "../test/offline.js";
import { picker } from "../test/picker.js";
import { hastyClock, join, valuesOf } from "./harness/clients.js";
import { RestDocument } from "./harness/rest.js";
import { useCluster } from "./harness/servers.js";
import { startProxy } from "./harness/tcp-proxy.js";
import { until } from "./harness/until.js";

const SEEDS = process.env.SEED ? [Number(process.env.SEED)] : [1, 2];
const KEYS = ["a", "b", "c", "d", "e"];
const ROUNDS = 8;
const STEPS_PER_ROUND = 60;

/** Has people edit at random over failing networks. Each value is the index of its edit. */
async function play(pick, people, stored, replicas) {
  const edits = [];
  const newValue = ({ user, doc }, key) => edits.push({ user, key, over: doc.get(key) }) - 1;
  const type = (person, key) => person.doc.edit(key, newValue(person, key));
  const write = (person, key) => person.doc.set(key, newValue(person, key));
  const paste = (person, key) => {
    const keys = [...new Set([key, pick(KEYS)])];
    person.doc.write(keys.map((each) => set(each, newValue(person, each))));
  };
  const save = ({ doc }) => doc.save({ unlock: pick([true, false]) });
  const unlock = ({ doc }) => doc.unlock();
  const cut = ({ proxy }) => {
    proxy.hub = pick(replicas);
    proxy.cut();
  };
  const deafen = ({ proxy }) => proxy.dropReplies();
  const editing = [type, type, write, write, write, paste, save, save, unlock];
  const actions = [...editing, ...editing, cut, deafen];

  for (let round = 0; round < ROUNDS; round++) {
    for (let step = 0; step < STEPS_PER_ROUND; step++) {
      pick(actions)(pick(people), pick(KEYS));
      if (pick([true, false])) await stored.call("GET", "/locks"); // Lets some messages travel.
    }
    people.forEach(cut);
    await Promise.all(people.map(({ doc }) => doc.unlock()));
  }
  await Promise.all(people.map(({ doc }) => doc.save({ unlock: true })));
  return edits;
}

/** Returns the stored values, having checked that none came twice or replaced an unseen one. */
function checkLog(changes, edits) {
  const stored = new Set();
  const current = new Map();
  for (const [key, value] of changes.flatMap((change) => Object.entries(change.set ?? {}))) {
    assert.ok(!stored.has(value), `edit ${value} was applied twice`);
    stored.add(value);
    const previous = current.get(key);
    const { user } = edits[value];
    if (edits[previous]?.user === user) {
      assert.ok(previous < value, `edit ${value} came after ${previous}`);
    } else {
      let seen = value;
      while (edits[seen]?.user === user) seen = edits[seen].over;
      assert.equal(seen, previous, `edit ${value} overwrote one that ${user} had not seen`);
    }
    current.set(key, value);
  }
  return stored;
}

describe("three people on two replicas, with random edits and cuts", () => {
  const cluster = useCluster();

  for (const seed of SEEDS) {
    test(`all agree in the end, and no edit is lost (SEED=${seed})`, async (t) => {
      const stored = new RestDocument(cluster.first);
      const replicas = [cluster.first, cluster.second];
      const people = [];
      for (const user of ["ann", "ben", "cat"]) {
        const proxy = await startProxy(t, replicas[people.length % 2]);
        people.push({
          user,
          proxy,
          doc: await join(t, proxy, stored, user, { clock: hastyClock }),
        });
      }
      const edits = await play(picker(seed), people, stored, replicas);

      const { seq } = await stored.call("GET");
      await until(() => people.every(({ doc }) => doc.seq >= seq));
      const values = await stored.values();
      for (const { doc } of people) assert.deepEqual(valuesOf(doc), values);

      const applied = checkLog(await stored.changes(), edits);
      const kept = new Set(people.flatMap(({ doc }) => keptValues(doc)));
      for (const [value, { user }] of edits.entries()) {
        const replaced = edits.some((later) => later.user === user && later.over === value);
        assert.ok(applied.has(value) || kept.has(value) || replaced, `edit ${value} was lost`);
      }
      assert.ok(applied.size > 0 && kept.size > 0, "the run had both granted and refused edits");
      t.diagnostic(`${edits.length} edits: ${applied.size} stored, ${kept.size} kept as copies`);
    });
  }
});
