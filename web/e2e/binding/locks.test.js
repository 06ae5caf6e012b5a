import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { describe, test } from "node:test";
import { startProxy } from "../harness/tcp-proxy.js";
import { useNewsroom } from "./support/newsroom.js";
import { eventually } from "./support/writer.js";

const MINE = "You are editing";
const ANNS = "Ann is editing";

describe("locks", () => {
  const newsroom = useNewsroom();

  test("my part has a pen; for the others it has a padlock, is live and is read-only", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one", "two");
    await ann.typeIn(0, " more");
    await ann.seesLocks(MINE);
    await ben.seesLocks(ANNS);
    await ben.sees("one more", "two");

    await ben.typeIn(0, "x");
    await ben.press("Backspace", "Delete");
    await ben.paste({ plain: "y" });
    await ben.goTo(1, 0);
    await ben.press("Backspace", "Control+a", "Delete");
    await ben.goTo(0);
    assert.ok(!(await ben.command("move", "down")));
    assert.ok(!(await ben.command("setType", "quote")));
    assert.deepEqual(await ben.told("blocked"), {
      type: "blocked",
      key: story.keys[0],
      name: "Ann",
    });
    await ben.sees("one more", "two");
    await ben.has("saveStatus", "saved");
    assert.equal(await ben.page.locator("[aria-live]").textContent(), ANNS);

    await ben.type("\nbelow");
    await ben.press("Alt+Shift+ArrowUp");
    await ben.save();
    await ann.sees("below", "one more", "two");
    assert.deepEqual(await story.texts(), ["below", "one", "two"]);
  });

  test("either symbol tells who holds the part, since when, and until when", async (t) => {
    const { ann, ben } = await newsroom.pair(t, "one");
    await ann.typeIn(0, "!");
    await ann.click(MINE);
    await ben.seesLocks(ANNS);
    await ben.goTo(0);
    await ben.press("Alt+Enter");
    for (const { page } of [ann, ben]) {
      const details = page.getByRole("dialog", { name: "Lock details" });
      assert.match(
        await details.innerText(),
        /Held by\s+Ann\s+Since\s+\d.*\s+Last active\s+(now|.* ago)\s+Runs out\s+in \d/,
      );
      await page.keyboard.press("Escape");
      await details.waitFor({ state: "hidden" });
    }
    assert.ok(await ben.run(() => article.editor.view.hasFocus()));
    assert.equal(await ann.run(() => document.activeElement.ariaLabel), MINE);
  });

  test("a refused lock puts the part back, and keeps what I typed as a copy", async (t) => {
    const story = await newsroom.story("one", "two");
    const via = await startProxy(t, newsroom.servers.second);
    const [ann, ben] = await Promise.all([
      newsroom.open(t, story, "Ann"),
      newsroom.open(t, story, "Ben", { via }),
    ]);
    via.holdConnections();
    await ben.goTo(1, 0);
    await ben.press("Backspace");
    await ben.type(" Ben ");
    await ann.typeIn(0, " Ann");
    await ann.seesLocks(MINE);
    via.releaseConnections();

    assert.deepEqual(await ben.told("lock-refused"), {
      type: "lock-refused",
      key: story.keys[0],
      name: "Ann",
    });
    await ben.seesCopies("one Ben two");
    await ben.sees("one Ann", "two");
  });

  test("an admin releases all locks; holders are told, keep their text, and type on", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one", "two");
    const admin = await newsroom.open(t, story, "Root", { role: "admin" });
    await ann.typeIn(0, " Ann");
    await ben.typeIn(1, " Ben");
    await admin.seesLocks(ANNS, "Ben is editing");
    await admin.run(() => doc.unlock(undefined, { force: true }));

    const by = { user: "Root", name: "Root" };
    assert.deepEqual(await ann.told("lock-lost"), {
      type: "lock-lost",
      keys: [story.keys[0]],
      reason: "forced",
      by,
    });
    await ben.seesLocks("Lock lost: type to take it again");
    await ben.type("!");
    await ben.seesLocks(MINE);
    await ann.sees("one Ann", "two Ben!");

    await admin.typeIn(0, " Root");
    await ann.seesLocks("Lock lost: Root is editing", "Ben is editing");
    await ann.sees("one Ann", "two Ben!");
    assert.equal(await ann.run(() => article.save()), false);
    assert.deepEqual(await ann.told("save-failed"), {
      type: "save-failed",
      code: "locked",
      key: story.keys[0],
    });
    await ann.click("Lock lost: Root is editing");
    await ann.page.getByText("Root released your lock.").waitFor();
    await ann.click("Show their version, and keep mine as a copy");
    await ann.sees("one Root", "two Ben!");
    await ann.seesCopies("one Ann");

    const axe = await readFile(createRequire(import.meta.url).resolve("axe-core"), "utf8");
    await ann.click("Ben is editing");
    await ann.run(axe);
    const { violations } = await ann.run(() => axe.run(".collabhub-article"));
    assert.deepEqual(
      violations.map(({ id, nodes }) => [id, nodes[0].html]),
      [],
    );
  });

  test("a part is asked for, withdrawn from, and handed over with its text saved", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one");
    const askers = () => ann.run(() => article.asks.map(({ name }) => name));
    await ann.typeIn(0, " Ann");
    await ben.click(ANNS);
    await ben.click("Ask for this part");
    await eventually(askers, ["Ben"]);
    await ben.click("Withdraw my request");
    await eventually(askers, []);
    await ben.page.getByRole("button", { name: "Ask for this part" }).waitFor();
    await ben.press("Enter");

    await ann.click(MINE);
    await ann.click("Save and hand over to Ben");
    assert.equal((await ben.told("granted")).key, story.keys[0]);
    await ben.seesLocks(MINE);
    await ben.typeIn(0, " Ben");
    await ann.sees("one Ann Ben");
  });

  test("I take a part over from my other tab, which keeps its text", async (t) => {
    const story = await newsroom.story("one");
    const first = await newsroom.open(t, story, "Ann");
    await first.typeIn(0, " first");
    const second = await newsroom.open(t, story, "Ann", {
      via: newsroom.servers.second,
    });
    await second.click("You are editing in another tab");
    await second.click("Take over from my other tab");
    await second.seesLocks(MINE);
    assert.equal((await first.told("lock-lost")).reason, "taken");
    await first.sees("one first");
  });

  test("a draft without a lock can be set aside when someone else takes the part", async (t) => {
    const { ann, ben } = await newsroom.pair(t, "one");
    await ann.typeIn(0, " Ann");
    await ben.seesLocks(ANNS);
    await ann.run(() => doc.unlock());
    await ben.seesLocks();
    await ben.typeIn(0, " Ben");
    await ann.click("Ben is editing");
    await ann.click("Show their version, and keep mine as a copy");
    await ann.sees("one Ben");
    await ann.seesCopies("one Ann");
  });

  test("a reader, and everyone but the holder of the whole article, can only watch", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one");
    const reader = await newsroom.open(t, story, "Rita", { role: "reader" });
    await ann.run(() => doc.lock("*"));
    await ben.has("readOnly", "exclusive");
    await reader.has("readOnly", "reader");
    await ann.typeIn(0, " Ann");
    for (const watcher of [ben, reader]) {
      await watcher.sees("one Ann");
      await watcher.typeIn(0, "x\n");
      assert.ok(!(await watcher.command("insertParagraph", "below")));
      assert.deepEqual(await watcher.texts(), ["one Ann"]);
    }
    await ann.save();
    assert.equal(await ann.run(() => doc.lockOf("*").state), "mine");
    await ben.run(() => doc.ask("*"));
    await ann.run(() => article.handOver("*"));
    assert.equal((await ben.told("granted")).key, "*");
    await ben.has("readOnly", undefined);
    await ann.has("readOnly", "exclusive");
  });

  test("markup in names, content and live drafts stays text", async (t) => {
    const markup = "<img src=x onerror=alert(1)>";
    const story = await newsroom.story(markup);
    const [ann, eve] = await Promise.all(
      ["Ann", markup].map((user) => newsroom.open(t, story, user)),
    );
    await eve.typeIn(0, `\n${markup}`);
    await ann.sees(markup, markup);
    await ann.click(`${markup} is editing`);
    await ann.page.getByRole("definition").getByText(markup).waitFor();
    assert.equal(await ann.page.locator("img").count(), 0);
  });

  test("every string can be translated, also while the editor is open", async (t) => {
    const story = await newsroom.story("one");
    const ann = await newsroom.open(t, story, "Ann", {
      options: { labels: { mine: "Du schreibst" } },
    });
    await ann.typeIn(0, "!");
    await ann.seesLocks("Du schreibst");
    await ann.run(() => article.setLabels({ mine: "你正在编辑", article: "文章" }, "zh"));
    await ann.seesLocks("你正在编辑");
    await ann.page.getByRole("textbox", { name: "文章" }).waitFor();
  });
});
