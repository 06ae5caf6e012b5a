import assert from "node:assert/strict";
import { test } from "node:test";
import { startProxy } from "../harness/tcp-proxy.js";
import { eventually } from "./support/clerk.js";
import { key, useOffice } from "./support/office.js";

const MAX_OPS = 1100;
const office = useOffice(["--max-ops", `${MAX_OPS}`]);

const FROM_EXCEL = `<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><style>
.xl65 { color: red; font-weight: 700; font-family: "Aptos Narrow", sans-serif; background: rgb(255, 255, 0) }
</style></head><body><table><tr><td class=xl65>Total</td><td>1.5</td></tr>
<tr><td colspan=2>one <b>bold</b> word</td></tr></table></body></html>`;

const styleOf = (ledger, name) => ledger.part(`${key(name)}:style`);
const lines = (count) => ({ plain: Array.from({ length: count }, (_, n) => `n${n}`).join("\n") });

test("formulas work across sheets, through a rename, a deletion and its undo", async () => {
  const { ann, ben } = await office.pair({ A1: 4 });
  await ann.run(() => void workbook.univer.executeCommand("sheet.command.insert-sheet"));
  await ann.finds(() => sheet().getSheetName(), "Sheet2");
  await ann.typeIn("B2", "=Sheet1!A1*2\n");
  await ben.tab("Sheet1").dblclick();
  await ben.press("Control+a");
  await ben.page.keyboard.type("My costs\n");
  await ann.sees({ B2: "='My costs'!A1*2" }, "getFormula");
  await ben.tab("My costs").click({ button: "right" });
  await ben.choose("Delete", "OK");
  await ann.sees({ B2: "#REF!" });
  await ben.tool("univer.command.undo").click();
  await ann.sees({ B2: "8" });
});

test("a copied sheet has the content, and refers to its own cells", async () => {
  const { ann, ben } = await office.pair({ A1: 4, B1: { formula: [{ from: [0, 0] }, "+1"] } });
  await ann.tab("Sheet1").click({ button: "right" });
  await ann.choose("Copy");
  await ann.finds(() => sheet().getSheetName(), "Sheet1 (2)");
  await ann.typeIn("A1", "7\n");
  await ben.tab("Sheet1 (2)").click();
  await ben.sees({ B1: "8" });
});

test("text stays text, and results beyond the last row and spilled ones are right", async () => {
  const far = { formula: [{ from: [4999, 0] }, "+SUM(", { from: [0, 4], to: [4999, 4] }, ")"] };
  const { ledger, ann, ben } = await office.pair({
    A1: "007",
    B1: "=1+1",
    C1: "two\nlines",
    D1: far,
  });
  await ann.typeIn("E1", "=SEQUENCE(3)\n");
  for (const name of ["A1", "B1", "C1"]) {
    await ann.select(name);
    await ann.press("F2", "1", "Enter");
  }
  await ann.isSaved();
  const values = await ledger.values();
  assert.deepEqual(
    ["A1", "B1", "C1"].map((name) => values[key(name)]),
    ["0071", "=1+11", "two\nlines1"],
  );
  await ledger.write({ op: "insert", sheet: "s1", axis: "rows", after: null, count: 1 });
  for (const clerk of [ann, ben]) await clerk.sees({ A2: "0071", D2: "6", E1: "", E4: "3" });
});

test("a paste from Excel is one write, with the styles that can be stored", async () => {
  const { ledger, ann, ben } = await office.pair();
  await ann.paste("B2", { html: FROM_EXCEL, plain: "Total\t1.5" });
  await ben.sees({ B2: "Total", C2: "1.5", B3: "one bold word" });
  const { bold, color, fill, font } = await styleOf(ledger, "B2");
  assert.deepEqual([bold, color, fill, font], [true, "#ff0000", "#ffff00", "Aptos Narrow"]);
  assert.deepEqual(await ledger.part("s1:merges"), [[2, 1, 2, 2]]);
  assert.equal((await ledger.edits()).length, 1);
});

test("pasted text becomes numbers, dates and formulas, and keeps codes and the cells' styles", async () => {
  const { ledger, ann, ben } = await office.pair(
    { B3: "cleared" },
    { op: "style", targets: [key("A1")], props: { bold: true } },
    { op: "style", targets: ["s1::3"], props: { format: "@" } },
  );
  const rows = ["1,200.5\t12%\t007\t12", '2024-01-31\tTRUE\t=A1*2\t"two\r\n""lines"""', "room 12"];
  await ann.paste("A1", { plain: `${rows.join("\r\n")}\r\n` });
  await ben.sees({ B1: "12%", A2: "2024-01-31", C2: "2401", B3: "" });
  const values = await ledger.values();
  assert.deepEqual(
    ["A1", "B1", "C1", "D1", "A2", "B2", "D2", "A3"].map((name) => values[key(name)]),
    [1200.5, 0.12, "007", "12", 45322, true, 'two\n"lines"', "room 12"],
  );
  assert.equal((await styleOf(ledger, "A1")).bold, true);
  assert.equal(await ann.selection(), "A1:D3");
  await ann.paste("F1:G4", { plain: "a\nb" });
  await ben.sees({ F1: "a", G3: "a", G4: "b" });
  await ann.press("Control+z", "Control+z");
  await ben.sees({ A1: "", B3: "cleared", F1: "" });
});

test("a large paste shows, and is there for my next action, before the hub has answered", async (t) => {
  const ledger = await office.ledger();
  const proxy = await startProxy(t, office.servers.first);
  const ann = await office.open(ledger, "Ann", { via: proxy });
  proxy.holdConnections();
  const textContent = lines(25_000).plain;
  const last = await ann.run(async (textContent) => {
    await workbook.univer.executeCommand("sheet.command.paste-by-short-key", { textContent });
    const first = sheet().getRange("A1").getValue();
    sheet().getRange("B1").activate();
    return [first, sheet().getRange("A25000").getValue()];
  }, textContent);
  assert.deepEqual(last, ["n0", "n24999"]);
});

test("a paste at the limit extends the sheet; one over it is refused once and kept", async () => {
  const { ann, ben } = await office.pair();
  await ann.paste("A1", lines(MAX_OPS));
  await ben.finds(() => sheet().getMaxRows() > 1000, true);
  await ben.sees({ [`A${MAX_OPS}`]: `n${MAX_OPS - 1}` });
  await ben.paste("B1", lines(MAX_OPS + 1));
  assert.deepEqual(await ben.told("refused"), { type: "refused", code: "too_large", kept: true });
  await ben.isOffered({ text: lines(MAX_OPS + 1).plain, place: "Sheet1!B1" });
  await ben.sees({ B1: "" });
  await ben.typeIn("C3", "next\n");
  await ann.sees({ B1: "", C3: "next" });
});

test("fill, sort and cut reach everyone, each as one write", async () => {
  const { ledger, ann, ben } = await office.pair({
    A1: 3,
    A2: 1,
    A3: 2,
    B1: { formula: [{ from: [0, 0] }, "*10"] },
  });
  await ann.select("B1");
  const { x, y, width, height } = await ann.box("B1");
  // The handle can be taken only once Univer has drawn it, which the pointer's shape shows.
  await eventually(async () => {
    await ann.page.mouse.move(x + width / 2, y + height / 2);
    await ann.page.mouse.move(x + width, y + height);
    return ann.page.evaluate(
      (at) => getComputedStyle(document.elementFromPoint(...at)).cursor,
      [x + width, y + height],
    );
  }, "crosshair");
  await ann.drag([x + width, y + height], await ann.middleOf("B3"));
  await ben.sees({ B2: "10", B3: "20" });
  await ann.select("A1:B3");
  await ann.menu(await ann.middleOf("A2"), "Sort", "Ascending");
  await ben.sees({ A1: "1", B1: "10", A3: "3", B3: "30" });
  await ann.select("A1");
  await ann.press("Control+x");
  await eventually(() => ann.run(() => navigator.clipboard.readText()), "1");
  await ann.select("D4");
  await ann.press("Control+v");
  await ben.sees({ A1: "", D4: "1", B1: "10" });
  await ben.sees({ B1: "=D4*10" }, "getFormula");
  assert.equal((await ledger.edits()).length, 3);
});

test("a paste, a clearing or a deletion over a locked cell names its holder", async () => {
  const { ledger, ann, ben } = await office.pair({ A2: "a", B2: "b" });
  await ben.typeIn("B2", "mine");
  await ann.seesMarks("Ben is editing", "mine");
  await ann.paste("A2", { plain: "x\ty" });
  assert.equal((await ann.told("blocked")).name, "Ben");
  await ann.select("A1:C3");
  await ann.press("Delete");
  assert.equal((await ann.told("blocked")).name, "Ben");
  await ann.menu(await ann.header("2"), "Delete Selected Row");
  assert.equal((await ann.told("refused")).name, "Ben");
  await ann.sees({ A2: "a", B2: "b" });
  assert.deepEqual(await ledger.edits(), []);
});

test("styles, sizes, hiding and freezing reach everyone; a column's style is one part", async () => {
  const { ledger, ann, ben } = await office.pair({ B2: 0.5 });
  await ann.page.mouse.click(...(await ann.header("B")));
  await ann.tool("sheet.command.set-range-bold").click();
  const { x, y, width } = await ann.box("B1");
  await ann.page.mouse.move(x + width - 4, y - 10);
  await ann.drag([x + width - 1, y - 10], [x + width + 39, y - 10]);
  await ben.finds(() => sheet().getColumnWidth(1) > 110, true);
  assert.deepEqual(Object.keys(await ledger.part("s1::1:style")), ["bold", "width"]);
  assert.equal(await styleOf(ledger, "B2"), undefined);
  await ann.menu(await ann.header("4"), "Hide Selected Row");
  await ann.menu(await ann.middleOf("A2"), "Freeze", "Freeze first row");
  await ben.finds(() => [sheet().getFrozenRows(), sheet().getSheet().getRowVisible(3)], [1, false]);
});

test("inserted rows look like their neighbour, and a dragged row takes its cells along", async () => {
  const bold = { op: "style", targets: [key("A2")], props: { bold: true } };
  const { ann, ben } = await office.pair(
    { A1: "a", A2: "b", B1: { formula: [{ from: [1, 0] }] } },
    bold,
  );
  await ann.menu(await ann.header("2"));
  await ann.page.getByText("rows above").click({ position: { x: 4, y: 8 } });
  await ben.sees({ A2: "", A3: "b", B1: "b" });
  await ben.finds(() => sheet().getRange("A2").getCellStyleData()?.bl, 1);
  await ann.page.mouse.click(...(await ann.header("3")));
  await ann.drag(await ann.header("3"), await ann.header("1"));
  await ben.sees({ A1: "b", A2: "a", A3: "", B2: "b" });
});

test("cells that are shifted up take their references along", async () => {
  const { ann, ben } = await office.pair({ A3: "a", B1: { formula: [{ from: [2, 0] }] } });
  await ann.menu(await ann.middleOf("A2"), "Delete", "Move Up");
  await ben.sees({ A2: "a", A3: "", B1: "a" });
});

test("of two overlapping merges one wins, and none takes a locked cell", async (t) => {
  const ledger = await office.ledger({ E5: "kept" });
  const proxy = await startProxy(t, office.servers.first);
  const ann = await office.open(ledger, "Ann", { via: proxy });
  const ben = await office.open(ledger, "Ben");
  const merge = async (clerk, range) => {
    await clerk.select(range);
    await clerk.tool("sheet.command.add-worksheet-merge").click();
    await clerk.choose("Merge all");
  };
  proxy.holdConnections();
  await merge(ann, "A1:B2");
  await merge(ann, "E5:F6");
  await merge(ben, "B2:C3");
  await ben.typeIn("F6", "locked");
  await ben.finds(() => doc.lockOf("s1:5:5").state, "mine");
  proxy.releaseConnections();
  assert.equal((await ann.told("refused")).code, "conflict");
  assert.equal((await ann.told("refused")).name, "Ben");
  await ben.press("Enter");
  for (const clerk of [ann, ben]) {
    await clerk.finds(
      () =>
        sheet()
          .getMergedRanges()
          .map((range) => range.getA1Notation()),
      ["B2:C3"],
    );
    await clerk.sees({ E5: "kept", F6: "locked" });
  }
});

test("undo follows inserts, spares newer work, and brings a deleted row back", async () => {
  const { ledger, ann, ben } = await office.pair({
    A4: 5,
    A5: { formula: [{ from: [3, 0] }, "+1"] },
  });
  await ann.paste("A2", { plain: "x\ty" });
  await ben.sees({ B2: "y" });
  await ben.typeIn("B2", "newer\n");
  await ben.isSaved();
  await ledger.write({ op: "insert", sheet: "s1", axis: "rows", after: null, count: 1 });
  await ann.sees({ A3: "x", B3: "newer" });
  await ann.press("Control+z");
  await ann.told("undo-skipped");
  await ben.sees({ A3: "", B3: "newer" });
  await ann.press("Control+y");
  await ben.sees({ A3: "x", B3: "newer" });
  await ann.menu(await ann.header("5"), "Delete Selected Row");
  await ben.sees({ A5: "#REF!" });
  await ann.press("Control+z");
  await ben.sees({ A5: "5", A6: "6" });
});

test("what a workbook cannot store is refused, and has no control", async () => {
  const ann = await office.open(await office.ledger(), "Ann");
  await ann.run(() => void book().insertDefinedName("Total", "Sheet1!$A$1"));
  await ann.told("unsupported");
  assert.equal(await ann.run(() => book().getDefinedNames().length), 0);
  await ann.menu(await ann.middleOf("B2"), "Insert");
  await ann.page.getByText("rows above").waitFor();
  assert.equal(await ann.page.getByText(/protect|move (down|right)/i).count(), 0);
  await ann.press("Escape");
  await ann.tab("Sheet1").click({ button: "right" });
  await ann.page.getByText("Rename").waitFor();
  assert.equal(await ann.page.getByText(/protect/i).count(), 0);
});

test("number formats are on the toolbar, and resetting a colour removes it", async () => {
  const red = { op: "style", targets: [key("B2")], props: { color: "#ff0000" } };
  const { ledger, ann, ben } = await office.pair({ B2: 0.5 }, red);
  await ann.select("B2");
  await ann.tool("sheet.command.numfmt.set.percent").click();
  const { x, y, width } = await ann.tool("sheet.command.set-range-text-color").boundingBox();
  await ann.page.mouse.click(x + width - 8, y + 10);
  await ann.choose("Reset");
  await ben.sees({ B2: "50%" });
  await eventually(() => styleOf(ledger, "B2"), { format: "0%" });
});
