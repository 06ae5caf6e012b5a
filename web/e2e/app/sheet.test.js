import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ADA, ANN, BEN, linkFor, RITA } from "../harness/newsroom.js";
import { useOffice } from "../harness/office.js";
import { startBareHub } from "../harness/servers.js";
import { until } from "../harness/until.js";

const MARKUP = '<img src=x onerror="alert(1)">';
const BEN_IN_MARKUP = { ...BEN, name: "<b>Ben</b>" };

const vendorFilesOf = ({ page }) =>
  page.evaluate(() =>
    performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/univer-.*/) ?? []),
  );

describe("the spreadsheet page", () => {
  const { cluster, visit, createWorkbook, workbookOf } = useOffice();

  // Univer loads slowly, so the steps share their pages.
  test("a team works in one workbook", async (t) => {
    const ann = await visit(t, linkFor(cluster.first, { ...ANN, docs: { "team:*": "owner" } }));
    await ann.click("New spreadsheet");
    assert.deepEqual(await vendorFilesOf(ann), []);
    await ann.field("Title").fill(MARKUP);
    await ann.click("Create");
    await ann.opens();
    const workbook = workbookOf(ann);
    const ben = await visit(t, linkFor(cluster.second, BEN_IN_MARKUP, workbook));
    await ben.opens();

    await t.test("a new workbook takes keys at once, and formulas follow", async () => {
      await ann.page.keyboard.type("20");
      await ann.press("Enter");
      await workbook.saves("s1:0:0", 20);
      await ann.showsStatus("Saved");
      await ben.enter("B1", "=A1*2");
      await ann.showsCells("A1:B1", "20\t40");
      await ann.showsPeople(["Ann", "Owner · you"], ["<b>Ben</b>", "Editor"]);
    });

    await t.test("a draft is seen, its holder is named, and markup stays text", async () => {
      await ben.showsHeading(MARKUP);
      await ben.typeIn("A3", MARKUP);
      await ben.showsStatus("Unsaved");
      await ann.shows("<b>Ben</b> is editing");
      await ann.page.getByRole("main").getByText(MARKUP).waitFor();
      await ann.typeIn("A3", "x");
      await ann.showsToast("<b>Ben</b> is editing");
      await ben.press("Enter");
      await workbook.saves("s1:2:0", MARKUP);
      await ann.showsCells("A3", MARKUP);
      assert.equal(await ann.page.locator("img[src=x], #page b, .toasts b").count(), 0);
    });

    await t.test("keys in the title and in dialogs leave the cells alone", async () => {
      await ann.select("A1");
      await ann.field("Title").click();
      await ann.press("Control+a", "Backspace");
      await ann.page.keyboard.type("Plns");
      await ben.typeIn("B2", "meanwhile");
      await ben.press("Control+s");
      await workbook.saves("s1:1:1", "meanwhile");
      await ann.press("ArrowLeft", "Delete", "ArrowLeft", "a", "Enter");
      await ben.showsHeading("Plan");
      await ann.click("Share");
      await ann.button("Create link").focus();
      await ann.press("Delete", "Enter");
      await ann.field("Link for the role Editor").waitFor();
      await ann.press("Escape");
      await ann.dialog.waitFor({ state: "detached" });
      await ann.showsCells("A1:B2", "20\t40\n\tmeanwhile");
    });

    await t.test("the security policy lets a paste from Excel keep its formats", async () => {
      const html =
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><style>.xl1{font-weight:700}</style>' +
        "<table><tr><td class=xl1>a</td><td>b</td></tr></table></html>";
      await ann.select("E1");
      await ann.page.evaluate((html) => {
        const item = { "text/html": new Blob([html], { type: "text/html" }) };
        return navigator.clipboard.write([new ClipboardItem(item)]);
      }, html);
      await ann.press("Control+v");
      await workbook.saves("s1:0:4:style", { bold: true });
    });

    const ada = await visit(t, linkFor(cluster.first, ADA, workbook));
    await ada.opens();

    await t.test("an admin releases all locks, and the text is offered back", async () => {
      assert.ok(!(await ann.itemsOf("Menu")).includes("Release all locks"));
      await ben.typeIn("C2", "rescued");
      await ada.page.getByRole("main").getByText("rescued").waitFor();
      await ada.choose("Menu", "Release all locks");
      await ada.click("Release");
      await ben.showsToast("Ada released your lock on the cell.");
      await ben.showsStatus("Conflict");
      assert.equal(await ben.field("Sheet1!C2").inputValue(), "rescued");
      await ben.audit();
      await ben.click("Copy");
      await until(async () => (await ben.clipboard()) === "rescued");
      await ben.click("Put back");
      await workbook.saves("s1:1:2", "rescued");
      await ben.showsStatus("Saved");
      await ben.showsNo("Ada released");
    });

    const rita = ada;
    await rita.page.goto(linkFor(cluster.first, RITA, workbook));

    await t.test("a reader follows live, and can only export", async () => {
      await rita.shows("You can read this spreadsheet, but not change it.");
      await rita.opens();
      await rita.enter("A1", "7");
      await rita.select("A1");
      await rita.press("Delete");
      await ben.enter("C1", "news");
      await rita.showsCells("A1:C1", "20\t40\tnews");
      const items = ["History", "Export as XLSX", "Export this sheet as CSV", "Sign out"];
      assert.deepEqual(await rita.itemsOf("Menu"), items);
    });

    await t.test("a deletion tells everyone, and keeps what was being typed", async () => {
      await ben.typeIn("D4", "last words");
      await rita.page.getByRole("main").getByText("last words").waitFor();
      await ann.page.getByRole("link", { name: "My documents" }).click();
      await ann.shows("Spreadsheet · Owner");
      await ann.choose("Actions for Plan", "Delete");
      await ann.click("Delete");
      for (const tab of [ben, rita]) await tab.showsHeading("This document has been deleted");
      assert.match(await ben.field("Your unsaved text").inputValue(), /last words$/);
      await ben.page.reload();
      assert.match(await ben.field("Your unsaved text").inputValue(), /last words$/);
    });

    await t.test("so does a sign-in that has expired or gives no access", async () => {
      await ben.page.goto(linkFor(cluster.second, { ...BEN, docs: { other: "editor" } }, workbook));
      await ben.showsHeading("You have no access to this document");
      assert.match(await ben.field("Your unsaved text").inputValue(), /last words$/);
      await ben.page.goto(linkFor(cluster.second, { ...BEN, seconds: -3600 }, workbook));
      await ben.showsHeading("Your sign-in has expired");
      assert.match(await ben.field("Your unsaved text").inputValue(), /last words$/);
    });
  });

  test("the sample calculates, in the user's language and colours", async (t) => {
    const hub = await startBareHub();
    t.after(() => hub.stop());
    const admin = await visit(t, hub.link, { locale: "de-AT", colorScheme: "dark" });
    const { page } = admin;
    const hasChinese = async () => (await vendorFilesOf(admin)).some((name) => /zh-CN/.test(name));
    await page.getByRole("link", { name: "Beispieltabelle" }).click();
    await admin.opens();
    await admin.showsCells("E9:F9", "12,680.00\t100.0%");
    await page.getByRole("button", { name: "Fett", exact: true }).waitFor();
    await page.locator(".sheet .univer-dark").waitFor();
    await admin.audit();
    assert.equal(await hasChinese(), false);

    await admin.choose("Menü", "中文");
    await page
      .getByRole("region", { name: "电子表格" })
      .getByRole("button", { name: "粗体" })
      .waitFor();
    assert.equal(await hasChinese(), true);
    await page.emulateMedia({ colorScheme: "light" });
    await page.locator(".sheet .univer-dark").waitFor({ state: "detached" });
  });

  test("only a spreadsheet has the relaxed policy, and its reload needs no storage", async (t) => {
    const workbook = await createWorkbook("Costs");
    const ann = await visit(t, "about:blank");
    await ann.page.addInitScript(() => {
      Storage.prototype.setItem = () => {
        throw new Error("blocked");
      };
    });
    const search = () => new URL(ann.page.url()).search;
    await ann.page.goto(linkFor(cluster.first, { ...ANN, docs: { [workbook.id]: "owner" } }));
    await ann.page.getByRole("link", { name: "Costs" }).click();
    await ann.opens();
    assert.equal(search(), "?sheet");
    await ann.page.locator("header a[href='#']").click();
    await ann.showsDocuments("Costs");
    assert.equal(search(), "");
  });
});
