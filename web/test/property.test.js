import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./clock.js";
import {
  ANN,
  BEN,
  change,
  ok,
  parts,
  READY,
  refusal,
  set,
  welcome,
  welcomeBack,
} from "./messages.js";
import { keptValues, loadedSession } from "./offline.js";
import { picker } from "./picker.js";

const SEEDS = 300;
const STEPS = 150;
const KEYS = ["a", "b", "c", "__proto__"];

/**
 * A user who appends a fresh marker to whatever a key shows, while answers, other people's changes
 * and lost connections come at random. Answers follow no rules: the client must cope with any.
 */
class Story {
  typed = [];
  results = [];
  /** The values of the granted writes, in order, as [key, markers]. */
  granted = [];
  #pick;
  #client = loadedSession();
  #stored = new Map();
  #decided = new Set();
  #seq = 10;
  #epoch = 0;

  constructor(seed) {
    this.#pick = picker(seed);
  }

  get edits() {
    return this.#client.edits;
  }

  step() {
    const common = ["write", "write", "draft", "save", "answer", "answer", "answer", "wait"];
    const rare = ["overwrite", "overwrite", "paste", "resume", "loseSession", "fork"];
    return this[this.#pick([...common, this.#pick(rare)])]();
  }

  write() {
    const keys = new Set([this.#pick(KEYS), this.#pick(KEYS)]);
    this.#write([...keys].map((key) => set(key, this.#type(key))));
  }

  draft() {
    const key = this.#pick(KEYS);
    this.edits.setDraft(key, this.#type(key));
  }

  save() {
    this.#write(this.edits.drafts.map(({ key, value }) => set(key, value)));
  }

  paste() {
    const key = this.#pick(KEYS);
    this.#write([set(key, this.#type(key)), set("image", "x".repeat(2000))]);
  }

  answer(outcome = this.#pick(["ok", "ok", "locked", "conflict", "rate_limited", "unavailable"])) {
    const { sent, hear } = this.#client;
    const request = sent.shift();
    if (!request || this.#decided.has(request.id)) return;
    if (outcome === "unavailable") {
      hear(...[request, ...sent.splice(0)].map(({ id }) => refusal(id, outcome)));
      return;
    }
    this.#decided.add(request.id);
    if (outcome !== "ok") return hear(refusal(request.id, outcome));
    const entries = request.ops.map(({ key, value }) => [key, value]);
    this.granted.push(...entries);
    this.#store(ANN, entries);
    hear(ok(request.id, this.#seq));
  }

  wait() {
    return this.#client.clock.advance(300);
  }

  overwrite() {
    this.#store(BEN, [[this.#pick(KEYS), []]]);
  }

  resume() {
    this.#reconnect(welcomeBack(this.#seq));
  }

  loseSession() {
    this.#reconnect(welcome({ seq: this.#seq }));
  }

  fork() {
    this.#epoch++;
    this.#reconnect(welcome({ seq: this.#seq, resumed: true }));
  }

  /** Saves what is left and grants everything. Returns what the hub then stores. */
  async finish() {
    this.save();
    do {
      while (this.#client.sent.length) this.answer("ok");
      await this.#client.clock.advance(60_000);
    } while (this.#client.sent.length);
    return this.#stored;
  }

  #type(key) {
    const marker = this.typed.length;
    this.typed.push(marker);
    return [...(this.edits.get(key) ?? []), marker];
  }

  #write(ops) {
    const index = this.results.push(undefined) - 1;
    this.#client.session.write(ops).then((result) => {
      this.results[index] = result;
    });
  }

  #store(author, entries) {
    for (const [key, value] of entries) this.#stored.set(key, value);
    this.#client.hear(change(++this.#seq, author, { set: Object.fromEntries(entries) }));
  }

  #reconnect(greeting) {
    const { sent, hear } = this.#client;
    sent.length = 0;
    hear({ ...greeting, epoch: this.#epoch ? `fork ${this.#epoch}` : "first" });
    if (greeting.snapshot) hear(parts(Object.fromEntries(this.#stored), this.#seq));
    hear(READY);
  }
}

test("whatever happens, each edit is saved in its turn or kept as a local copy", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const story = new Story(seed);
    for (let step = 0; step < STEPS; step++) await story.step();
    const stored = await story.finish();
    await settled();

    const { edits, typed, granted, results } = story;
    const safe = new Set([...granted.map(([, value]) => value), ...keptValues(edits)].flat());
    assert.deepEqual(
      typed.filter((marker) => !safe.has(marker)),
      [],
      `seed ${seed}: dropped`,
    );
    assert.ok(results.every(Boolean), `seed ${seed}: a write has no outcome`);
    assert.deepEqual(new Map(edits.entries()), stored, `seed ${seed}: differs from the hub`);
    for (const key of KEYS) {
      const order = granted.filter(([other]) => other === key).map(([, value]) => value.at(-1));
      const rising = [...new Set(order)].sort((a, b) => a - b);
      assert.deepEqual(order, rising, `seed ${seed}: writes of ${key} repeat or change places`);
    }
  }
});
