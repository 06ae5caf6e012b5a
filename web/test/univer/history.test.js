import assert from "node:assert/strict";
import { test } from "node:test";
import { Book } from "../../lib/univer/model/book.js";
import { picker } from "../picker.js";
import { Office } from "./office.js";

const set = (key, value) => ({ op: "set", key, value });
const style = (target, props) => ({ op: "style", targets: [target], props });
const rows = (op, id) => ({ op, sheet: "s1", axis: "rows", ids: [[id, 1]] });
const merge = (op, range) => ({ op, sheet: "s1", range });
const addSheet = (sheet, name) => ({ op: "addSheet", sheet, after: "s1", props: { name } });

test("undo finds its cell after an insert, and leaves one that someone has changed", () => {
  const office = new Office();
  office.mine(set("s1:1:0", "a"), set("s1:1:1", "b"));
  office.insertRow(null);
  office.theirs(set("s1:1:1", "c"));
  office.theirs(set("s1:1:1", "b"));
  assert.equal(office.travel("undo"), true);
  assert.deepEqual([office.read("s1:1:0"), office.read("s1:1:1")], [undefined, "b"]);
});

test("undo takes back only the properties that are still mine", () => {
  const office = new Office();
  office.mine(style("s1:0:0", { bold: true, fill: "#ff0000" }));
  office.theirs(style("s1:0:0", { fill: "#00ff00", italic: true }));
  office.travel("undo");
  assert.deepEqual(office.read("s1:0:0:style"), { fill: "#00ff00", italic: true });
});

test("a row or a sheet that someone has written in is not removed again", () => {
  const office = new Office();
  office.mine(addSheet("s2", "Costs"));
  office.mine(rows("remove", 2));
  office.travel("undo");
  office.theirs(set("s1:2:3", "new"), set("s2:0:0", "new"));
  assert.deepEqual([office.travel("redo"), office.travel("undo")], [true, true]);
  assert.deepEqual([office.read("s1:2:3"), office.read("s2:0:0")], ["new", "new"]);
});

test("a merge does not come back over someone's content", () => {
  const office = new Office();
  office.theirs(merge("merge", [0, 0, 1, 1]));
  office.mine(merge("unmerge", [0, 0, 1, 1]));
  office.theirs(set("s1:1:1", "new"));
  assert.equal(office.travel("undo"), true);
  assert.equal(office.read("s1:1:1"), "new");
});

test("a deleted sheet comes back under another name if its own has been taken", () => {
  const office = new Office();
  office.theirs(addSheet("s2", "Costs"), set("s2:0:0", 7));
  office.mine({ op: "removeSheet", sheet: "s2" });
  office.theirs(addSheet("s3", "costs"));
  office.travel("undo");
  assert.deepEqual([office.read("s2:sheet"), office.read("s2:0:0")], [{ name: "Costs (2)" }, 7]);
});

test("my styles and merges show until they are answered", () => {
  const book = new Book(new Office().read);
  const ops = [style("s1:0:0", { bold: true }), merge("merge", [0, 0, 1, 1])];
  const shown = () => [book.style("s1:0:0"), book.layout.isWritable("s1:1:1")];
  book.anticipate(ops);
  assert.deepEqual(shown(), [{ bold: true }, false]);
  book.settle(ops);
  assert.deepEqual(shown(), [{}, true]);
});

test("alone, undo and redo pass through every earlier state", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const pick = picker(seed);
    const office = new Office();
    const state = () => {
      const { rows, merges } = office.layout.sheets.get("s1");
      const cells = [...office.parts].filter(([key]) => /:\d*:/.test(key));
      return [rows.idsBetween(0, 9), merges.map(String).sort(), Object.fromEntries(cells)];
    };
    const states = [state()];
    for (let step = 0; step < 20; step++) {
      const sheet = office.layout.sheets.get("s1");
      const [row, column] = [pick([0, 1, 2, 3]), pick([0, 1, 2])];
      const key = sheet.keyAt(row, column);
      const range = sheet.rangeOf([row, column, row + pick([1, 2]), column + pick([0, 1])]);
      const op = pick([
        set(key, step),
        style(key, { size: step + 1 }),
        rows("remove", range[0]),
        merge("merge", range),
      ]);
      const isRefused =
        op.op === "merge"
          ? sheet.mergesAfter(op).length === sheet.merges.length
          : !office.layout.isWritable(key);
      if (isRefused) continue;
      office.mine(op);
      states.push(state());
    }
    for (const [direction, expected] of [
      ["undo", states.slice(0, -1).reverse()],
      ["redo", states.slice(1)],
    ]) {
      for (const wanted of expected) {
        assert.equal(office.travel(direction), false, `seed ${seed}`);
        assert.deepEqual(state(), wanted, `seed ${seed}`);
      }
    }
  }
});
