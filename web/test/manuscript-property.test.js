import assert from "node:assert/strict";
import { test } from "node:test";
import { backUp, restore } from "../lib/tiptap/model/backup.js";
import { Author, Hub, schema } from "./article-hub.js";
import { picker } from "./picker.js";

const STEPS = 300;
const ORIGINALS = ["a;", "b;", "c;", "d;"];

const wordsOf = (texts) => new Set(texts.join(" ").match(/\w+;/g));

/** There are no locks here, so that the authors collide as often as they can. */
function play(seed, { undoing }) {
  const pick = picker(seed);
  const hub = new Hub(...ORIGINALS);
  const authors = [new Author(hub), new Author(hub), new Author(hub)];
  const typed = [];
  const newWord = () => {
    typed.push(`w${typed.length};`);
    return typed.at(-1);
  };

  for (let step = 0; step < STEPS; step++) {
    const author = pick(authors);
    const { manuscript, texts } = author;
    const index = pick([...texts.keys()]) ?? 0;
    const key = manuscript.order[index];
    const edits = [
      () => author.type(key, newWord()),
      () => author.split(key, texts[index].indexOf(";") + 1, `split${step}`),
      () => index < texts.length - 1 && author.merge(key),
      () => author.move(key, pick([...texts.keys()])),
      () => manuscript.shelve([key], "locked"),
    ];
    pick([
      ...(key ? edits : []),
      () => author.insert(newWord(), key),
      () => author.catchUp(Math.min(author.seq + 1, hub.log.length)),
      () => (author.saving ? author.finishSave() : author.beginSave()),
      () => (author.saving ? author.deliverSave() : author.beginSave((other) => other === key)),
      () => undoing && author.history.travel(pick(["undo", "undo", "redo"])),
      () => {
        const next = new Author(hub);
        restore(next.manuscript, JSON.parse(JSON.stringify(backUp(manuscript, "e"))), schema, "e");
        authors[authors.indexOf(author)] = next;
      },
    ])();
  }

  for (const author of authors) if (author.saving) author.finishSave();
  for (const author of authors) {
    author.catchUp();
    const seen = author.texts;
    assert.ok(author.save(), `seed ${seed}: a save from the current state is granted`);
    assert.deepEqual(hub.texts, seen, `seed ${seed}: what I see is what I save`);
  }
  for (const author of authors) {
    author.catchUp();
    assert.deepEqual(author.texts, hub.texts, `seed ${seed}: everyone agrees`);
    assert.equal(author.manuscript.drafts.size, 0, `seed ${seed}: nothing is left to save`);
  }
  return { hub, authors, typed };
}

const SEEDS = Array.from({ length: 60 }, (_, index) => index + 1);

test("whatever three authors do, each word ends up saved or in a copy", () => {
  for (const seed of SEEDS) {
    const { hub, authors, typed } = play(seed, { undoing: false });
    const kept = wordsOf([...hub.texts, ...authors.flatMap(({ copies }) => copies)]);
    const lost = [...ORIGINALS, ...typed].filter((word) => !kept.has(word));
    assert.deepEqual(lost, [], `seed ${seed}`);
  }
});

test("they also end in agreement if they undo and redo", () => {
  for (const seed of SEEDS) play(seed, { undoing: true });
});
