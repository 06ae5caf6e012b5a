import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./support/clerk.js";
import { key, useOffice } from "./support/office.js";

const office = useOffice();

/** The text in the cell's editor and in the formula bar. */
const editors = () =>
  ["DOCS_NORMAL", "DOCS_FORMULA_BAR"].map((name) =>
    workbook.univer._univerInstanceService
      .getUnit(`__INTERNAL_EDITOR__${name}`)
      .getBody()
      .dataStream.replace(/\r\n$/, ""),
  );

async function inputMethod({ page }) {
  const session = await page.context().newCDPSession(page);
  return {
    compose: (text) =>
      session.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 }),
    confirm: (text) => session.send("Input.insertText", { text }),
  };
}

const ATTEMPTS = {
  keys: (ben) => ben.press("9", "Space", "Backspace", "Alt+Enter", "8"),
  F2: (ben) => ben.press("F2", "9"),
  async "a double click"(ben) {
    await ben.page.mouse.dblclick(...(await ben.middleOf("C5")));
    await ben.press("9");
  },
  async "a composition"(ben) {
    const { compose, confirm } = await inputMethod(ben);
    await compose("n");
    await compose("ni");
    await confirm("你");
  },
  async "the formula bar"(ben) {
    await ben.clickFormulaBar();
    await ben.press("9", "Backspace", "Backspace");
  },
  async "the fx button"(ben) {
    await ben.page.locator("[data-u-comp=formula-bar-actions] > span").last().click();
  },
};

for (const lock of [key("C5"), "*"]) {
  test(`input that is refused under a lock on ${lock} leaves no trace in the next edit`, async () => {
    const { ledger, ann, ben } = await office.pair();
    for (const [name, attempt] of Object.entries(ATTEMPTS)) {
      await ledger.write({ op: "set", key: key("C5"), value: 24 });
      await ben.sees({ C5: "24" });
      await ann.run((lock) => doc.lock(lock), lock);
      await ben.finds(() => doc.locks.length, 1);
      await ben.select("C5");
      await attempt(ben);
      const texts = await ben.run(editors);
      await ann.run((lock) => doc.unlock(lock), lock);
      await ben.finds(() => doc.locks.length, 0);
      if (name === "the formula bar" || name === "the fx button") await ben.select("A1");
      await ben.typeIn("C5", "7\n");
      await ben.isSaved();
      assert.deepEqual([name, texts, await ledger.part(key("C5"))], [name, ["24", "24"], 7]);
    }
  });
}

test("a composition that was refused is not taken up halfway", async () => {
  const { ledger, ann, ben } = await office.pair({ C5: 24 });
  const { compose, confirm } = await inputMethod(ben);
  await ann.typeIn("C5", "1");
  await ben.seesMarks("Ann is editing", "1");
  await ben.select("C5");
  await compose("ni");
  await ben.told("blocked");
  await ann.press("Escape");
  await ben.seesMarks("Ann");
  await compose("nih");
  await confirm("你");
  await ben.finds(editors, ["24", "24"]);
  await compose("h");
  await confirm("好");
  await ben.press("Enter");
  await eventually(() => ledger.history(key("C5")), [24, "好"]);
});

test("the rest of a word whose row has gone does not replace the next row's cell", async () => {
  const ledger = await office.ledger({ A2: "below" });
  const ann = await office.open(ledger, "Ann");
  await ann.typeIn("A1", "lig");
  await ann.finds(() => doc.lockOf("s1:0:0").state, "mine");
  await ann.run(() => doc.write([{ op: "remove", sheet: "s1", axis: "rows", ids: [[0, 1]] }]));
  await ann.finds(() => workbook.unsaved.length, 1);
  await ann.page.keyboard.type("hthouse");
  assert.equal(await ann.run(() => doc.lockOf("s1:1:0").state), "none");
  await ann.isOffered({ text: "lighthouse" });
  await ann.typeIn("B1", "next");
  await ann.page.keyboard.press("Enter");
  await ann.sees({ A1: "below", B1: "next" });
});
