import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Axis } from "../../lib/univer/model/axis.js";
import { cellOf, contentOf } from "../../lib/univer/model/cells.js";
import { readCursor } from "../../lib/univer/model/cursor.js";
import { fromA1, toA1 } from "../../lib/univer/model/formula.js";
import { isCode, tableOf } from "../../lib/univer/model/pasted-text.js";
import { propsOf, styleOf } from "../../lib/univer/model/styles.js";
import { picker } from "../picker.js";
import { inserted, Office } from "./office.js";

const REFERENCES = new URL("../../../internal/sheet/testdata/references.json", import.meta.url);

const inFirstSheet = ({ layout }) => [layout.sheets.get("s1"), layout];

test("formulas convert both ways as on the hub", () => {
  const office = new Office();
  for (const [sheet, name] of [
    ["s2", "Costs"],
    ["s3", "Bob's plan"],
  ]) {
    office.theirs({ op: "addSheet", sheet, after: "s1", props: { name } });
  }
  for (const { a1, formula } of JSON.parse(readFileSync(REFERENCES, "utf8"))) {
    assert.deepEqual(fromA1(a1, ...inFirstSheet(office)), formula, a1);
    assert.equal(toA1(formula, ...inFirstSheet(office)), a1);
  }
});

test("references follow an insert, shrink or break with a deletion, and come back", () => {
  const office = new Office();
  const formula = fromA1("SUM(b$4:A2)+A2", ...inFirstSheet(office));
  const text = () => toA1(formula, ...inFirstSheet(office));
  office.insertRow(2);
  assert.equal(text(), "SUM(A2:B$5)+A2");
  office.mine({ op: "remove", sheet: "s1", axis: "rows", ids: [[1, 1]] });
  assert.equal(text(), "SUM(A2:B$4)+#REF!");
  office.travel("undo");
  assert.equal(text(), "SUM(A2:B$5)+A2");
});

test("the shifts between two axes turn one's ids into the other's", () => {
  const ids = (axis) => axis.idsBetween(0, axis.length - 1);
  for (let seed = 1; seed <= 300; seed++) {
    const pick = picker(seed);
    const states = [new Axis([[0, 30]])];
    for (let step = 0; step < 12; step++) {
      const axis = states.at(-1);
      const [id, count] = [pick([...Array(axis.next - 2).keys()]), pick([1, 2])];
      const marked = (live) => axis.marked([[id, count]], live);
      states.push(pick([inserted(axis, pick([id, null]), count), marked(false), marked(true)]));
    }
    const [earlier, later] = [pick(states), states.at(-1)];
    const shifted = ids(earlier);
    for (const { at, count } of later.shiftsSince(earlier)) {
      if (count < 0) shifted.splice(at, -count);
      else shifted.splice(at, 0, ...Array(count).fill("new"));
    }
    const expected = ids(later).map((id) => (earlier.indexOf(id) === undefined ? "new" : id));
    assert.deepEqual(shifted, expected, `seed ${seed}`);
  }
});

test("content comes back from a cell as it was", () => {
  const place = inFirstSheet(new Office());
  for (const content of [
    0,
    -1.5,
    true,
    false,
    "007",
    "=1+1",
    "TRUE",
    "a\nb",
    { formula: ["1+1"] },
  ]) {
    assert.deepEqual(contentOf(cellOf(content, ...place), ...place), content);
  }
});

test("every property comes back from a style as it was", () => {
  const props = {
    bold: true,
    italic: false,
    underline: true,
    strike: true,
    wrap: true,
    color: "#102030",
    fill: "#ffffff",
    font: "Arial",
    size: 10.5,
    align: "justify",
    valign: "middle",
    rotation: 45,
    format: "0.0%",
    borderTop: "thin #000000",
    borderRight: "slantDashDot #ff0000",
    borderLeft: "thick #00ff00",
  };
  assert.deepEqual(propsOf(styleOf(props)), props);
});

test("of a pasted style, what the hub would refuse is converted or dropped", () => {
  const pasted = {
    ff: '"Aptos Narrow", serif',
    fs: 900,
    cl: { rgb: "rgb(255, 0, 16)" },
    bg: { rgb: "rgba(0,0,0,0)" },
    pd: { l: 2 },
  };
  assert.deepEqual(propsOf(pasted), { font: "Aptos Narrow", size: 409, color: "#ff0010" });
  assert.deepEqual(propsOf({ ff: "<b>", cl: { rgb: "constructor" }, n: { pattern: "0\n" } }), {});
});

test("of a cursor, only what is well-formed counts", () => {
  for (const state of [null, 7, [], { sheet: 1, ranges: [] }])
    assert.equal(readCursor(state), undefined);
  const ranges = [[0, 0, 1, 1], [0, 0, 1], [0, 0, 1, "1"], null];
  assert.deepEqual(readCursor({ sheet: "s1", ranges, draft: { key: "k", text: {} } }), {
    sheet: "s1",
    ranges: [[0, 0, 1, 1]],
  });
});

test("pasted text splits at tabs and line ends, and only whole quoted fields lose their quotes", () => {
  assert.deepEqual(tableOf('a\t\r\n\r\n"b\tc\n""d"""\t5" nail\t"open\n"x" y\t\n'), [
    ["a", ""],
    [""],
    ['b\tc\n"d"', '5" nail', '"open'],
    ['"x" y', ""],
  ]);
  const codes = ["007", "-1234567890123456"];
  assert.deepEqual([...codes, "0", "0.5", "123456789012345"].filter(isCode), codes);
});
