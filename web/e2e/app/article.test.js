import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ANN, addressOf, BEN, useNewsroom } from "../harness/newsroom.js";

describe("the article page", () => {
  const { cluster, edit, write } = useNewsroom();

  async function saved(tab, article) {
    await tab.showsStatus("Unsaved");
    await tab.click("Save");
    await tab.showsStatus("Saved");
    return article.parts();
  }

  test("the Save button and Ctrl+S store my parts and release my locks", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    const ben = await edit(t, cluster.second, BEN, article);
    await ann.typeAfter("First", " by Ann");
    await ben.typeAfter("Second", " by Ben");
    await article.isLockedBy("ann", "ben");
    assert.deepEqual(await article.texts(), ["First", "Second"]);

    await saved(ann, article);
    await article.isLockedBy("ben");
    await ben.button("Menu").focus(); // The shortcut works outside the text too.
    await ben.press("Control+s");
    await article.isLockedBy();
    assert.deepEqual(await article.texts(), ["First by Ann", "Second by Ben"]);
  });

  test("autosave keeps the locks, and its switch is remembered", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.second, ANN, article);
    await ann.page.getByRole("switch", { name: "Autosave" }).check();
    await ann.typeAfter("First", " by itself");
    await article.saves("First by itself");
    await ann.showsStatus("Saved");
    await article.isLockedBy("ann");

    await ann.page.reload();
    await ann.page.getByRole("switch", { name: "Autosave", checked: true }).waitFor();
  });

  test("closing or navigating away with unsaved changes asks first", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    await ann.typeAfter("First", " unsaved");
    const asked = ann.page.waitForEvent("dialog");
    await ann.page.close({ runBeforeUnload: true });
    assert.equal((await asked).type(), "beforeunload");
    await (await asked).dismiss();

    const goHome = () => ann.page.getByRole("link", { name: "My documents" }).click();
    await goHome();
    await ann.click("Cancel");
    await ann.page.waitForURL(addressOf(cluster.first, { doc: article.id }));
    await ann.choose("Menu", "Sign out");
    await ann.click("Cancel");

    await goHome();
    await ann.click("Leave anyway");
    await ann.showsHeading("My documents");
    await article.isLockedBy();
    await ann.page.goBack();
    await ann.part("First unsaved").waitFor();

    await goHome();
    await ann.click("Save and leave");
    await ann.showsHeading("My documents");
    assert.deepEqual(await article.texts(), ["First unsaved", "Second"]);
  });

  test("the toolbar sets types, marks and links", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    await ann.placeCaret("First");
    await ann.choose("Type of part: Paragraph", "Subheading");
    await ann.button("Type of part: Subheading").waitFor();

    await ann.selectLine("Second");
    await ann.click("Bold");
    await ann.page.getByRole("button", { name: "Bold", pressed: true }).waitFor();
    await ann.click("Link");
    await ann.field("Address").fill("javascript:alert(1)");
    await ann.click("Apply");
    await ann.shows("Enter a web address");
    await ann.field("Address").fill("example.com/news");
    await ann.click("Apply");
    await ann.text.locator("a").waitFor();

    const [first, second] = await saved(ann, article);
    const marksOf = ({ content }) => content[0].marks.map(({ type, attrs }) => attrs?.href ?? type);
    assert.equal(first.type, "subheading");
    assert.deepEqual(marksOf(second).sort(), ["bold", "https://example.com/news"]);

    await ann.selectLine("Second");
    await ann.press("Control+k");
    await ann.click("Remove link");
    assert.deepEqual(marksOf((await saved(ann, article))[1]), ["bold"]);
  });

  test("the toolbar adds, moves and deletes parts, and undoes that", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    await ann.placeCaret("First");
    await ann.click("Move part down");
    await saved(ann, article);
    assert.deepEqual(await article.texts(), ["Second", "First"]);

    await ann.choose("Add a part", "Paragraph above");
    await ann.text.and(ann.page.locator(":focus")).waitFor();
    await ann.page.keyboard.type("Between");
    await saved(ann, article);
    assert.deepEqual(await article.texts(), ["Second", "Between", "First"]);

    await ann.placeCaret("Second");
    await ann.click("Delete part");
    await ann.showsNo("Second");
    await ann.click("Undo");
    await ann.part("Second").waitFor();
    await ann.click("Redo");
    await saved(ann, article);
    assert.deepEqual(await article.texts(), ["Between", "First"]);
  });

  test("an image has an address, a caption, an alternative text and a size", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    const src = `${cluster.first.url}/sample.svg`;
    await ann.placeCaret("First");
    await ann.click("Image");
    await ann.field("Image address").fill("data:image/png,");
    await ann.click("Insert");
    await ann.shows("Enter an address that begins with");
    await ann.field("Image address").fill(src);
    await ann.field("Alternative text").fill("A lighthouse");
    await ann.click("Insert");
    await ann.text.getByAltText("A lighthouse").waitFor();
    await ann.text.and(ann.page.locator(":focus")).waitFor();
    await ann.page.keyboard.type("At dawn");

    await ann.click("Image");
    await ann.field("Size").selectOption("Wide");
    await ann.click("Apply");
    await ann.dialog.waitFor({ state: "detached" });
    const [, image] = await saved(ann, article);
    assert.deepEqual(image.attrs, { src, alt: "A lighthouse", size: "wide" });
    assert.deepEqual(await article.texts(), ["First", "At dawn", "Second"]);
  });

  test("the menu counts words, and exports what is saved", async (t) => {
    const ben = await edit(t, cluster.second, BEN, await write("Tides", ["High and low", "Ebb"]));
    await ben.typeAfter("Ebb", " too");
    await ben.choose("Menu", "Word count");
    assert.deepEqual(await ben.dialog.locator("dd").allTextContents(), ["5", "19", "16"]);
    await ben.click("Close");

    const markdown = await ben.download(() => ben.choose("Menu", "Export as Markdown"));
    assert.equal(markdown.name, "Tides.md");
    assert.match(markdown.text, /High and low\n\nEbb\n$/);
    await ben.showsToast("without your unsaved changes");
    const html = await ben.download(() => ben.choose("Menu", "Export as HTML"));
    assert.equal(html.name, "Tides.html");
    assert.match(html.text, /<p>Ebb<\/p>/);
  });
});
