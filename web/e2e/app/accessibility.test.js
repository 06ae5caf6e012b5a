import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ANN, addressOf, BEN, linkFor, RITA, useNewsroom } from "../harness/newsroom.js";

const LOOKS = {
  "on a desktop, in light colours": {},
  "on a phone, in dark colours": { viewport: { width: 360, height: 700 }, colorScheme: "dark" },
};

describe("accessibility", () => {
  const { cluster, visit, edit, write } = useNewsroom();

  for (const [name, look] of Object.entries(LOOKS)) {
    test(`axe-core finds nothing ${name}`, async (t) => {
      const article = await write();
      const ben = await edit(t, cluster.second, BEN, article);
      await ben.typeAfter("Second", " by Ben");

      const tab = await visit(t, addressOf(cluster.first), look);
      const auditAndClose = async () => {
        await tab.audit();
        await tab.press("Escape");
      };
      await tab.showsHeading("You are signed out");
      await tab.audit();

      await tab.page.goto(linkFor(cluster.first, { ...ANN, docs: { [article.id]: "owner" } }));
      await tab.showsDocuments("Harbour");
      await tab.audit();
      await tab.choose("Actions for Harbour", "Share");
      await tab.click("Create link");
      const link = await tab.field("Link for the role Editor").inputValue();
      await auditAndClose();

      const guest = await tab.newTab(link);
      await guest.showsHeading("Harbour");
      await guest.audit();
      await guest.page.goto(linkFor(cluster.first, RITA, article));
      await guest.text.waitFor();
      await guest.audit();

      await tab.page.getByRole("link", { name: "Harbour" }).click();
      await tab.typeAfter("First", " by Ann");
      await tab.choose("Menu", "Edit exclusively");
      await tab.showsToast("Ben");
      await tab.click("Menu");
      await auditAndClose();
      await tab.click("People here: 3");
      await auditAndClose();
      await tab.click("Image");
      await auditAndClose();

      await article.call("DELETE");
      await tab.field("Your unsaved text").waitFor();
      await tab.audit();
    });
  }

  test("an article can be created, formatted, saved and shared by keyboard alone", async (t) => {
    const ann = await visit(t, linkFor(cluster.second, { ...ANN, docs: { "keys:*": "owner" } }));
    const { keyboard } = ann.page;
    const hasFocus = (locator) => locator.and(ann.page.locator(":focus")).waitFor();
    async function moveTo(locator, key) {
      await locator.waitFor();
      for (let presses = 0; presses < 20; presses++) {
        if (await locator.evaluate((element) => element === document.activeElement)) return;
        await ann.press(key);
      }
      assert.fail(`${key} does not lead to ${locator}`);
    }

    await moveTo(ann.button("New article"), "Tab");
    await ann.press("Enter");
    await keyboard.type("Keys");
    await ann.press("Enter");
    await hasFocus(ann.text);
    await keyboard.type("No mouse");

    await moveTo(ann.button("Type of part: Paragraph"), "Shift+Tab");
    await ann.press("ArrowRight");
    await hasFocus(ann.button("Bold"));
    await ann.press("ArrowLeft", "Enter");
    await moveTo(ann.page.getByRole("menuitemradio", { name: "Quote" }), "ArrowDown");
    await ann.press("Enter");
    await hasFocus(ann.text);
    await ann.press("Control+s");
    await ann.page.getByRole("status").getByText("Saved", { exact: true }).waitFor();

    await moveTo(ann.button("Menu"), "Shift+Tab");
    await ann.press("Enter", "Enter");
    await moveTo(ann.button("Create link"), "Tab");
    await ann.press("Enter");
    await hasFocus(ann.button("Copy"));
    await ann.press("Escape");
    await hasFocus(ann.button("Menu"));
    const { text } = await ann.download(() =>
      ann.press("Enter", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"),
    );
    assert.match(text, /# Keys\n\n> No mouse/);
  });
});
