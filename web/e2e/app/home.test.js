import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { describe, test } from "node:test";
import { AppPage } from "../harness/app-page.js";
import { ANN, addressOf, BEN, linkFor, useNewsroom } from "../harness/newsroom.js";
import { startBareHub } from "../harness/servers.js";
import { until } from "../harness/until.js";

const UUID = /[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;

describe("the home page", () => {
  const { cluster, visit, write } = useNewsroom();

  /** Someone who sees nothing of the other tests' articles. */
  const withOwnDesk = (person, desk = randomUUID()) => ({
    ...person,
    docs: { [`${desk}:*`]: person.role },
  });

  async function firstRun(t, options) {
    const hub = await startBareHub();
    t.after(() => hub.stop());
    return visit(t, hub.link, options);
  }

  test("a sign-in leaves the address bar, and lasts until signing out", async (t) => {
    const home = addressOf(cluster.first);
    const ann = await visit(t, linkFor(cluster.first, withOwnDesk(ANN)));
    await ann.showsHeading("My documents");
    assert.equal(ann.page.url(), home);
    await ann.page.reload();
    await ann.button("Account: Ann").waitFor();

    // After a crash, only what the browser has stored is left.
    const restarted = await visit(t, home, {
      storageState: await ann.page.context().storageState(),
    });
    await restarted.button("Account: Ann").waitFor();

    const otherTab = await ann.newTab(home);
    await otherTab.choose("Account: Ann", "Sign out");
    for (const tab of [otherTab, ann]) {
      await tab.showsHeading("You are signed out");
      await tab.page.reload();
      await tab.showsHeading("You are signed out");
    }
  });

  test("a tab can be a second person beside the first", async (t) => {
    const ann = await visit(t, linkFor(cluster.first, withOwnDesk(ANN)));
    await ann.button("Account: Ann").waitFor();
    const ben = await ann.newTab(linkFor(cluster.first, withOwnDesk(BEN)));
    await ben.button("Account: Ben").waitFor();
    await ann.page.reload();
    await ann.button("Account: Ann").waitFor();
  });

  test("an owner creates, renames and deletes, and an editor elsewhere can only open", async (t) => {
    const ann = await visit(t, linkFor(cluster.first, withOwnDesk(ANN, "desk")));
    await ann.shows("No documents yet.");
    await ann.click("New article");
    await ann.field("Title").fill("Storm warning");
    await ann.click("Create");
    await ann.part("Storm warning").waitFor();
    assert.match(ann.page.url(), new RegExp(`#doc=desk%3A${UUID.source}`));

    await ann.page.getByRole("link", { name: "My documents" }).click();
    await ann.choose("Actions for Storm warning", "Rename");
    await ann.field("Title").fill("All clear");
    await ann.click("Rename");
    await ann.showsDocuments("All clear");

    const ben = await visit(t, linkFor(cluster.second, withOwnDesk(BEN, "desk")));
    await ben.showsDocuments("All clear");
    assert.equal(await ben.page.getByRole("main").getByRole("button").count(), 0);

    await ann.choose("Actions for All clear", "Delete");
    await ann.click("Cancel");
    await ann.choose("Actions for All clear", "Delete");
    await ann.click("Delete");
    await ann.showsToast("“All clear” has been deleted.");
    await ann.shows("No documents yet.");
    await ben.page.reload();
    await ben.shows("Nothing has been shared with you yet.");
  });

  test("renaming a document that has just been deleted does not bring it back", async (t) => {
    const article = await write();
    const owner = { ...ANN, docs: { [article.id]: "owner" } };
    const ann = await visit(t, linkFor(cluster.second, owner), { refusals: [410] });
    await ann.choose("Actions for Harbour", "Rename");
    await article.call("DELETE");
    await ann.click("Rename");
    await ann.shows("The document has been deleted.");
    await ann.click("Cancel");
    await ann.showsDocuments();
  });

  test("it lists every page of documents by title, and searches them", async (t) => {
    const titles = Array.from({ length: 9 }, (_, index) => `Story ${index + 5}`);
    const articles = await Promise.all(titles.map((title) => write(title)));
    const docs = Object.fromEntries(articles.map(({ id }) => [id, "reader"]));
    const ann = await visit(t, "about:blank");
    await ann.page.route(/\/v1\/docs\?/, (route) => {
      return route.continue({
        url: route
          .request()
          .url()
          .replace(/limit=\d+/, "limit=4"),
      });
    });
    await ann.page.goto(linkFor(cluster.second, { ...ANN, docs }));
    await ann.showsDocuments(...titles);
    await ann.field("Search by title").fill("story 1");
    await ann.showsDocuments("Story 10", "Story 11", "Story 12", "Story 13");
  });

  test("an editor's code loads only on its own page", async (t) => {
    const article = await write();
    const ann = await visit(t, linkFor(cluster.first, { ...ANN, docs: { [article.id]: "owner" } }));
    const loadedEditor = () =>
      performance.getEntriesByType("resource").some(({ name }) => /article/.test(name));
    const loadedUniver = () =>
      performance.getEntriesByType("resource").some(({ name }) => /univer|sheet/.test(name));
    await ann.showsDocuments("Harbour");
    assert.equal(await ann.page.evaluate(loadedEditor), false);
    await ann.page.getByRole("link", { name: "Harbour" }).click();
    await ann.part("First").waitFor();
    assert.equal(await ann.page.evaluate(loadedEditor), true);
    assert.equal(await ann.page.evaluate(loadedUniver), false);
  });

  test("the first run has a sample, which one click opens as a second person", async (t) => {
    const admin = await firstRun(t, { refusals: [410] });
    await admin.showsDocuments("Sample article", "Sample spreadsheet");
    const [popup] = await Promise.all([
      admin.page.waitForEvent("popup"),
      admin.click("Open as a second person"),
    ]);
    const robin = new AppPage(popup);
    await admin.showsPeople(["Admin", "Admin · you"], ["Robin (guest)", "Editor"]);
    await robin.typeAfter("Things to try", " today");
    await admin.part("Things to try today").waitFor();
    await until(() =>
      admin.text.getByAltText("A lighthouse at dawn").evaluate((img) => img.naturalWidth),
    );

    await admin.page.getByRole("link", { name: "My documents" }).click();
    for (const title of ["Sample article", "Sample spreadsheet"]) {
      await admin.choose(`Actions for ${title}`, "Delete");
      await admin.click("Delete");
      await admin.showsToast(`“${title}” has been deleted.`);
    }
    await admin.shows("No documents yet.");
    await admin.page.reload();
    await admin.shows("No documents yet.");
  });

  test("the sample is in the user's language, and a blocked window becomes a link", async (t) => {
    const admin = await firstRun(t, { locale: "de-AT" });
    await admin.shows("Beispielartikel");
    await admin.page.evaluate(() => {
      window.open = () => null;
    });
    await admin.click("Als zweite Person öffnen");
    const [tab] = await Promise.all([
      admin.page.context().waitForEvent("page"),
      admin.dialog.getByRole("link").click(),
    ]);
    await new AppPage(tab).part("Probieren Sie es aus").waitFor();
    await new AppPage(tab).audit();
  });
});
