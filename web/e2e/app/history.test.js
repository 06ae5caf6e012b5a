import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { join } from "../harness/clients.js";
import { ADA, ANN, BEN, linkFor, RestArticle, RITA } from "../harness/newsroom.js";
import { useOffice } from "../harness/office.js";
import { signToken } from "../harness/tokens.js";
import { until } from "../harness/until.js";

const MARKUP = "<b>bold</b>";

/** Each entry is who and where, and then its versions or its note. */
async function showsHistory({ dialog }, ...expected) {
  const read = (items) =>
    items.map((item) => [...item.querySelectorAll("p, dd > span")].map((e) => e.textContent));
  let shown;
  await until(async () => {
    shown = await dialog.getByRole("listitem").evaluateAll(read);
    return isDeepStrictEqual(shown, expected);
  }).catch(() => assert.deepEqual(shown, expected));
}

function restore({ dialog }, text) {
  return dialog.locator("dd", { hasText: text }).getByRole("button").first().click();
}

describe("the history panel", () => {
  const { cluster, visit, createWorkbook } = useOffice();

  const connect = (t, document, { user, ...claims }) =>
    join(t, cluster.second, document, user, { token: signToken(user, claims) });

  test("in an article", async (t) => {
    const article = await new RestArticle(cluster.first).create("Harbour", ["One", "Two", "Three"]);
    const [ben, ada] = await Promise.all([connect(t, article, BEN), connect(t, article, ADA)]);
    const keyOf = (text) => [...ben.entries()].find(([, v]) => v.content[0].text === text)[0];
    const key = keyOf("One");
    const value = { type: "paragraph", content: [{ type: "text", text: MARKUP }] };
    await ben.write([{ op: "edit", key, value }]);
    await ben.delete(keyOf("Two"));
    await ben.lock(key);
    const ann = await visit(t, linkFor(cluster.first, ANN, article));

    await t.test("a restore obeys locks", async () => {
      await ann.placeCaret(MARKUP);
      await ann.choose("Menu", "History");
      await restore(ann, "One");
      await ann.showsToast("Ben is editing this part.");
      assert.deepEqual(await article.texts(), [MARKUP, "Three"]);
    });

    await t.test("it says who changed the part from what, and who forced its lock", async () => {
      await ada.unlock(key, { force: true });
      await ann.choose("Menu", "History");
      await showsHistory(
        ann,
        ["Ada · Paragraph", "Released the lock of Ben."],
        ["Ben · Paragraph", MARKUP, "One"],
        ["admin · Paragraph", "One", "(empty)"],
      );
      await ann.audit();
    });

    await t.test("the keyboard restores, as a new change", async () => {
      await ann.press("Tab", "Enter");
      await ann.showsToast("The earlier version has been restored.");
      assert.deepEqual(await article.texts(), ["One", "Three"]);
      await article.isLockedBy();
    });

    await t.test("a deleted part returns to its place, and my drafts stay drafts", async () => {
      await ann.typeAfter("Three", " unsaved");
      await ann.choose("Menu", "History");
      await ann.field("Show changes to").selectOption("Whole document");
      await ann.shows("Ben · Deleted part");
      await restore(ann, "Two");
      await article.saves("Two");
      assert.deepEqual(await article.texts(), ["One", "Two", "Three"]);
      await ann.showsStatus("Unsaved");
    });

    await t.test("a reader looks in her language, page by page, and cannot restore", async (t) => {
      for (let count = 0; count < 50; count++) {
        value.content[0].text = `Draft ${count}`;
        await ben.write([{ op: "edit", key, value }]);
      }
      const phone = { locale: "de", colorScheme: "dark", viewport: { width: 360, height: 700 } };
      const rita = await visit(t, linkFor(cluster.first, RITA, article), phone);
      await rita.choose("Menü", "Verlauf");
      await rita.shows("Draft 48");
      await rita.click("Ältere Änderungen zeigen");
      await rita.shows("Hat die Sperre von Ben aufgehoben.");
      assert.equal(await rita.dialog.getByRole("listitem").count(), 58);
      assert.equal(await rita.dialog.getByRole("list").getByRole("button").count(), 0);
      await rita.audit();
    });
  });

  test("in a spreadsheet, formulas follow today's rows, and a restore obeys locks", async (t) => {
    const workbook = await createWorkbook("Costs", { op: "set", key: "s1:0:0", value: 20 });
    const ben = await connect(t, workbook, BEN);
    const formula = { formula: [{ from: [0, 0] }, "*2"] };
    await ben.set("s1:0:1", formula);
    await ben.set("s1:0:1", MARKUP);
    await ben.write([{ op: "style", targets: ["s1:0:1"], props: { bold: true } }]);
    await ben.write([{ op: "insert", sheet: "s1", axis: "rows", after: null, count: 1 }]);
    await ben.lock("s1:0:1");
    const ann = await visit(t, linkFor(cluster.first, ANN, workbook));
    await ann.opens();
    await ann.select("B2");
    await ann.choose("Menu", "History");
    await showsHistory(
      ann,
      ["Ben · Formatting of Sheet1!B2"],
      ["Ben · Sheet1!B2", MARKUP, "=A2*2"],
      ["Ben · Sheet1!B2", "=A2*2", "(empty)"],
    );
    await restore(ann, "=A2*2");
    await ann.showsToast("Ben is editing Sheet1!B2");

    await ben.unlock();
    await ann.page.getByRole("main").getByText("Ben is editing").waitFor({ state: "detached" });
    await ann.choose("Menu", "History");
    await ann.field("Show changes to").selectOption("Whole document");
    await ann.shows("Ben · Sheets, rows or columns");
    await restore(ann, "=A2*2");
    await workbook.saves("s1:0:1", formula);
    await ann.press("Control+z");
    await workbook.saves("s1:0:1", MARKUP);
  });
});
