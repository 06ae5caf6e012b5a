import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { backUp, restore } from "../lib/tiptap/model/backup.js";
import { Author, Hub, schema } from "./article-hub.js";

function newsroom() {
  const hub = new Hub("a", "b", "c");
  return { hub, ann: new Author(hub), ben: new Author(hub) };
}

describe("saving", () => {
  test("a save names only the parts that I touched", () => {
    const { hub, ann } = newsroom();
    ann.move("a", 2);
    ann.insert("new", "c");
    ann.type("c", "!");
    ann.delete("b");
    assert.deepEqual(ann.beginSave(), ["delete b", "edit c", "insert new c", "move a new"]);
    ann.finishSave();
    assert.deepEqual(hub.texts, ["c!", "new", "a"]);
    assert.equal(ann.manuscript.drafts.size, 0);
  });

  test("changing a part back leaves nothing to save", () => {
    const { ann } = newsroom();
    ann.move("a", 2);
    ann.move("a", 0);
    ann.split("b", 0, "new");
    ann.merge("b");
    assert.deepEqual(ann.beginSave(), []);
  });

  test("what I do while a save is on its way is the next save", () => {
    const { ann } = newsroom();
    ann.type("a", "1");
    ann.insert("new", "a");
    ann.move("c", 0);
    ann.beginSave();
    ann.type("a", "2");
    ann.delete("new");
    ann.move("c", 2);
    ann.finishSave();
    assert.deepEqual(ann.texts, ["a12", "b", "c"]);
    assert.deepEqual(ann.beginSave(), ["delete new", "edit a", "move c b"]);
  });

  test("a new part whose neighbour goes is refused once, and then follows the one before", () => {
    const { hub, ann, ben } = newsroom();
    ann.insert("new", "b");
    ben.delete("b");
    ben.save();
    assert.deepEqual([ann.save(), ann.save()], [false, true]);
    assert.deepEqual(hub.texts, ["a", "new", "c"]);
  });

  test("a merged part is not deleted while its heir is withheld", () => {
    const { hub, ann } = newsroom();
    ann.merge("a");
    ann.type("c", "!");
    ann.save((key) => key === "a");
    assert.deepEqual(hub.texts, ["a", "b", "c!"]);
    assert.deepEqual(ann.texts, ["ab", "c!"]);
  });
});

describe("someone else's change", () => {
  test("to a part that I changed makes my draft a copy", () => {
    const { ann, ben } = newsroom();
    for (const key of ["a", "b", "c"]) ann.type(key, " Ann");
    ben.type("a", " Ben");
    ben.delete("b");
    ben.save();
    ann.catchUp();
    assert.deepEqual(ann.texts, ["a Ben", "c Ann"]);
    assert.deepEqual(ann.copies, ["deleted: b Ann", "changed: a Ann"]);

    ann.history.do(ann.manuscript.editFrom(ann.manuscript.copies[0]));
    assert.deepEqual(ann.texts, ["a Ben", "b Ann", "c Ann"]);
  });

  test("that only moves my part, or says the same, is no conflict", () => {
    const { ann, ben } = newsroom();
    ann.type("a", "!");
    for (const author of [ann, ben]) author.type("b", "?");
    ben.move("a", 2);
    ben.save();
    ann.catchUp();
    assert.deepEqual([ann.texts, ann.copies], [["b?", "c", "a!"], []]);
    assert.deepEqual(ann.beginSave(), ["edit a"]);
  });

  test("to a part that I deleted brings it back, and tells me", () => {
    const { ann, ben } = newsroom();
    ann.delete("a");
    ben.type("a", "!");
    ben.save();
    ann.catchUp();
    assert.deepEqual([ann.texts, ann.copies], [["a!", "b", "c"], ["changed: "]]);
  });

  test("to the heir of a merge brings the merged parts back", () => {
    const { ann, ben } = newsroom();
    ann.merge("b");
    ann.merge("a");
    ben.type("a", "!");
    ben.save();
    ann.catchUp();
    assert.deepEqual([ann.texts, ann.copies], [["a!", "b", "c"], ["changed: abc"]]);
  });
});

describe("undo", () => {
  test("takes back a burst of typing at once, also after a save", () => {
    const { ann } = newsroom();
    for (const time of [0, 2000, 2100]) ann.type("a", "!", time);
    ann.save();
    ann.history.travel("undo");
    assert.equal(ann.texts[0], "a!");
    ann.history.travel("redo");
    assert.equal(ann.texts[0], "a!!!");
  });

  test("leaves alone what others have added, and a new part that they have changed", () => {
    const { ann, ben } = newsroom();
    ann.delete("b");
    ann.insert("new", "a");
    ann.save();
    ben.catchUp();
    ben.type("new", " Ben");
    ben.insert("his", "c");
    ben.save();
    ann.catchUp();
    ann.history.travel("undo");
    assert.deepEqual(ann.texts, ["a", "b", "new Ben", "c", "his"]);
    assert.equal(ann.history.peek("undo"), undefined);
  });
});

describe("a reload", () => {
  function reloaded(hub, author, epoch = "first") {
    const backup = JSON.parse(JSON.stringify(backUp(author.manuscript, "first")));
    const next = new Author(hub);
    restore(next.manuscript, backup, schema, epoch);
    return next;
  }

  test("brings back my drafts, as copies where the part has changed meanwhile", () => {
    const { hub, ann, ben } = newsroom();
    ann.type("b", " Ann");
    ann.move("a", 2);
    ann.insert("new", "c");
    ben.type("b", " Ben");
    ben.save();
    const next = reloaded(hub, ann);
    assert.deepEqual([next.texts, next.copies], [["b Ben", "c", "new", "a"], ["changed: b Ann"]]);
  });

  test("during a save does not take that save for someone else's", () => {
    const { hub, ann } = newsroom();
    ann.type("a", "1");
    ann.beginSave();
    ann.deliverSave();
    ann.type("a", "2");
    const next = reloaded(hub, ann);
    assert.deepEqual([next.texts[0], next.copies], ["a12", []]);
  });

  test("keeps a merged part if its heir comes back only as a copy", () => {
    const { hub, ann } = newsroom();
    ann.merge("a");
    const otherTab = new Author(hub);
    otherTab.type("a", "!");
    restore(otherTab.manuscript, backUp(ann.manuscript, "first"), schema, "first");
    assert.deepEqual([otherTab.texts, otherTab.copies], [["a!", "b", "c"], ["recovered: ab"]]);
  });

  test("into a new epoch brings back only copies", () => {
    const { hub, ann } = newsroom();
    ann.type("a", "!");
    ann.delete("b");
    const next = reloaded(hub, ann, "second");
    assert.deepEqual([next.texts, next.copies], [["a", "b", "c"], ["recovered: a!"]]);
  });
});
