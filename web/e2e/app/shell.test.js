import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { join } from "../harness/clients.js";
import { ANN, addressOf, BEN, linkFor, RITA, useNewsroom } from "../harness/newsroom.js";
import { startProxy } from "../harness/tcp-proxy.js";
import { signToken } from "../harness/tokens.js";
import { until } from "../harness/until.js";

describe("the shell around an editor", () => {
  const { cluster, visit, edit, write } = useNewsroom();

  test("it shows one avatar for each user, with their role", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    await join(t, cluster.first, article, "ben");
    await join(t, cluster.second, article, "ben");
    const rita = await edit(t, cluster.second, RITA, article);
    await ann.showsPeople(["Ann", "Owner · you"], ["ben", "Editor"], ["Rita", "Reader"]);
    await ann.click("People here: 3");
    await ann.shows("Rita");

    await rita.page.close();
    await ann.showsPeople(["Ann", "Owner · you"], ["ben", "Editor"]);
  });

  test("it counts the readers who are not listed", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    const readers = Array.from({ length: 202 }, (_, index) =>
      signToken(`r${index}`, { role: "reader" }),
    );
    await Promise.all(readers.map((token) => join(t, cluster.second, article, "", { token })));
    await ann.click("People here: 203");
    await ann.shows("2 more readers");
  });

  test("an owner renames in place, and the others follow", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    const ben = await edit(t, cluster.second, BEN, article);
    assert.equal(await ben.field("Title").isVisible(), false);

    await ann.field("Title").fill("Never mind");
    await ann.press("Escape");
    assert.equal(await ann.field("Title").inputValue(), "Harbour");
    await ann.field("Title").fill("New harbour");
    await ann.press("Enter");
    await ben.showsHeading("New harbour");
    assert.equal(await ben.page.title(), "New harbour · collabhub");

    await article.call("PUT", "", { title: "Old harbour" });
    await until(async () => (await ann.field("Title").inputValue()) === "Old harbour");
  });

  test("it says when the connection is lost, and saves when it is back", async (t) => {
    const article = await write();
    const network = await startProxy(t, cluster.first);
    const ann = await edit(t, network, ANN, article);
    await ann.showsStatus("Online");
    await ann.showsStatus("Saved");

    // Unlike a refused connection, one that hangs leaves no error in the console.
    network.holdConnections();
    await ann.showsStatus("Offline");
    await ann.typeAfter("First", " offline");
    await ann.showsStatus("Unsaved");
    await ann.click("Save");
    await ann.showsStatus("Saving…");
    network.releaseConnections();
    await ann.showsStatus("Online");
    await ann.showsStatus("Saved");
    await article.saves("First offline");
  });

  test("a document that cannot be reached says so, and opens when it can", async (t) => {
    const ann = await visit(t, "about:blank");
    let reachable = false;
    await ann.page.routeWebSocket(/\/ws$/, (socket) =>
      reachable ? socket.connectToServer() : socket.close(),
    );
    await ann.page.goto(linkFor(cluster.first, ANN, await write()));
    await ann.shows("The server cannot be reached.");
    reachable = true;
    await ann.part("First").waitFor();
  });

  test("when the document is deleted, unsaved text can be copied, downloaded and discarded", async (t) => {
    const article = await write();
    const permissions = ["clipboard-read", "clipboard-write"];
    const ben = await edit(t, cluster.second, BEN, article, { permissions });
    await ben.typeAfter("First", " words");
    await article.call("DELETE");
    await ben.showsHeading("This document has been deleted");
    await ben.click("Copy");
    await ben.showsToast("Copied.");
    assert.equal(await ben.clipboard(), "First words");

    ben.page.on("dialog", (question) => question.accept());
    await ben.page.reload();
    const { text } = await ben.download(() => ben.click("Download"));
    assert.equal(text, "First words");

    await ben.click("Discard");
    await ben.click("Discard");
    await ben.field("Your unsaved text").waitFor({ state: "detached" });
    await ben.page.reload();
    await ben.showsHeading("This document has been deleted");
    assert.equal(await ben.field("Your unsaved text").count(), 0);
  });

  for (const [heading, claims] of [
    ["You have no access to this document", { docs: { another: "editor" } }],
    ["Your sign-in has expired", { seconds: 2 }],
  ]) {
    test(`“${heading}” offers the unsaved text, which a new link brings back`, async (t) => {
      const article = await write();
      const ben = await edit(t, cluster.second, BEN, article);
      await ben.typeAfter("First", " words");
      await ben.page.goto(linkFor(cluster.second, { ...BEN, ...claims }, article));
      await ben.click("Leave anyway");
      await ben.showsHeading(heading);
      assert.equal(await ben.field("Your unsaved text").inputValue(), "First words");

      await ben.page.goto(linkFor(cluster.second, BEN, article));
      await ben.part("First words").waitFor();
    });
  }

  test("a link that is missing, mangled or out of date leads to a clear screen", async (t) => {
    const visitor = await visit(t, addressOf(cluster.first, { doc: "a" }), { refusals: [401] });
    await visitor.showsHeading("You are signed out");
    await visitor.page.goto(addressOf(cluster.first, { token: "…" }));
    await visitor.showsHeading("Your sign-in has expired");
    await visitor.page.goto(linkFor(cluster.first, ANN, { id: ".." }));
    await visitor.showsHeading("This document cannot be opened here");
    await visitor.page.goto(linkFor(cluster.first, { ...ANN, seconds: -600 }));
    await visitor.showsHeading("Your sign-in has expired");
  });

  test("it speaks the browser's language, and switches without losing a draft", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article, { locale: "de-CH" });
    const language = () => ann.page.locator("html").getAttribute("lang");
    assert.equal(await language(), "de");
    await ann.typeAfter("First", " Entwurf");
    await ann.showsStatus("Ungespeichert");
    await ann.page.getByRole("button", { name: "Sie bearbeiten" }).waitFor();

    await ann.choose("Menü", "中文");
    await ann.showsStatus("未保存");
    await ann.page.getByRole("button", { name: "你正在编辑" }).waitFor();
    assert.equal(await language(), "zh-Hans");
    await ann.click("保存");
    await article.saves("First Entwurf");

    const home = await ann.newTab(addressOf(cluster.first));
    await home.showsHeading("我的文档");
    await home.choose("账户：Ann", "English");
    await home.showsHeading("My documents");
  });

  test("markup in names, titles and content stays text, in the page and the export", async (t) => {
    const markup = '</title></textarea><img src="x" onerror="alert(1)"><script>alert(2)</script>';
    const article = await write(markup, [markup, "Second"]);
    const ann = await edit(t, cluster.first, { ...ANN, name: markup }, article);
    const ben = await edit(t, cluster.second, BEN, article);
    const staysText = async ({ page }) => {
      assert.equal(await page.locator('img[src="x"], body script').count(), 0);
    };
    await ann.typeAfter("Second", "<b>");
    await ben.showsHeading(markup);
    await ben.showsPeople([markup, "Owner"], ["Ben", "Editor · you"]);
    await ben.part("Second<b>").waitFor();
    await ben.choose("Menu", "Edit exclusively");
    await ben.showsToast(markup);
    await staysText(ben);

    await ann.click("Share");
    await ann.click("Create link");
    const guest = await visit(t, await ann.field("Link for the role Editor").inputValue());
    await guest.shows(`${markup} invites you to edit`);
    await staysText(ann);
    await staysText(guest);

    const { text } = await ben.download(() => ben.choose("Menu", "Export as HTML"));
    await guest.page.goto("about:blank");
    await guest.page.setContent(text);
    await guest.shows(markup);
    assert.equal(await guest.page.title(), markup);
    await staysText(guest);

    await ben.page.getByRole("link", { name: "My documents" }).click();
    await ben.page.getByRole("link", { name: markup }).waitFor();
    await staysText(ben);
  });
});
