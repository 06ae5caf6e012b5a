import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { describe, test } from "node:test";
import { ANN, linkFor } from "../harness/newsroom.js";
import { useOffice } from "../harness/office.js";
import { startPrefixProxy } from "../harness/prefix-proxy.js";

const AS_CSV = "Export this sheet as CSV";
const withOwnDesk = (person) => ({ ...person, docs: { [`${randomUUID()}:*`]: person.role } });
const linesOf = ({ content }) => content.toString().trim().split(/\r?\n/);

describe("spreadsheet files", () => {
  const { cluster, visit, workbookOf } = useOffice();

  const PLACES = {
    "at the root": () => cluster.first,
    "under a path prefix": (t) => startPrefixProxy(t, cluster.second, "/tools/collab/"),
  };
  for (const [place, hubFor] of Object.entries(PLACES)) {
    test(`both formats go in and out ${place}`, async (t) => {
      const ann = await visit(t, linkFor(await hubFor(t), withOwnDesk(ANN)));
      await ann.importFile("Prices.CSV", "Tea,3\nCake,4\n");
      await ann.opens();
      await ann.showsHeading("Prices");
      await workbookOf(ann).write(
        { op: "addSheet", sheet: "s2", props: { name: "Sums & more" } },
        {
          op: "set",
          key: "s2:0:0",
          value: { formula: ["SUM(", { sheet: "s1", from: [0, 1], to: [1, 1] }, ")"] },
        },
      );
      // The cell's editor is still open when the export begins.
      await ann.typeIn("B2", "5");
      const first = await ann.exported(AS_CSV);
      assert.deepEqual([first.name, linesOf(first)], ["Prices - Sheet1.csv", ["Tea,3", "Cake,5"]]);
      const xlsx = await ann.exported("Export as XLSX");
      assert.equal(xlsx.name, "Prices.xlsx");

      await ann.page.getByRole("link", { name: "My documents" }).click();
      await ann.showsDocuments("Prices");
      await ann.dropFiles({ name: "Copy.xlsx", content: xlsx.content });
      await ann.opens();
      await ann.showsCells("A1:B2", "Tea\t3\nCake\t5");
      await ann.page.getByRole("tab", { name: "Sums & more" }).click();
      await ann.page.getByRole("tab", { name: "Sums & more", selected: true }).waitFor();
      const second = await ann.exported(AS_CSV);
      assert.deepEqual([second.name, linesOf(second)], ["Copy - Sums & more.csv", ["8"]]);
    });
  }

  test("what goes wrong is said, and can be put right", async (t) => {
    const ann = await visit(t, linkFor(cluster.second, withOwnDesk(ANN)), { refusals: [400, 503] });
    const { page } = ann;

    await t.test("files that are no workbooks", async () => {
      await ann.importFile("old.xls", "");
      await ann.showsToast("“old.xls” cannot be imported.");
      await ann.dropFiles({ name: "a.csv", content: "1" }, { name: "b.csv", content: "2" });
      await ann.showsToast("Drop one file at a time.");
      await ann.importFile("broken.xlsx", "no archive");
      await ann.shows("Nothing was imported.");
      assert.equal(await ann.field("Character set").count(), 0);
      await ann.click("Cancel");
    });

    await t.test("an import shows that it goes on, and can be cancelled", async () => {
      await page.route(/\/import\?/, () => {}, { times: 1 });
      await ann.importFile("slow.csv", "1");
      await ann.dialog.getByRole("progressbar").waitFor();
      await ann.audit();
      await Promise.all([page.waitForEvent("requestfailed"), ann.click("Cancel")]);
      await ann.shows("No documents yet.");
    });

    await t.test("a charset after a refusal, and a decimal mark after a note", async () => {
      await ann.importFile("<i>Käse.csv", Buffer.from("Käse;1.234\n", "latin1"));
      await ann.showsHeading("Import “<i>Käse.csv”");
      await ann.shows("the file is not UTF-8 text");
      await ann.audit();
      await ann.field("Character set").selectOption("windows-1252");
      await ann.click("Try again");
      await ann.dialog.getByRole("listitem").getByText("decimal mark").waitFor();
      await ann.audit();
      await ann.click("Change settings");
      await ann.field("Decimal mark").selectOption("point");
      await ann.click("Import again");
      await ann.opens();
      await workbookOf(ann).saves("s1:0:0", "Käse");
      await workbookOf(ann).saves("s1:0:1", 1.234);
    });

    await t.test("an export can be tried again, and says what it lacks", async () => {
      await workbookOf(ann).write({ op: "set", key: "s1:1:0", value: { formula: ["NOSUCH(1)"] } });
      await page.route(/\/export\?/, (route) => route.fulfill({ status: 503 }), { times: 1 });
      await ann.choose("Menu", "Export as XLSX");
      await ann.shows("Nothing was exported.");
      await ann.download(() => ann.click("Try again"));
      await ann.dialog.getByRole("listitem").getByText("NOSUCH").waitFor();
      await ann.press("Escape");
    });

    await t.test("only the last import is left", async () => {
      await page.getByRole("link", { name: "My documents" }).click();
      await ann.showsDocuments("<i>Käse");
    });
  });
});
