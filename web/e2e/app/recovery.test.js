import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ANN, BEN, linkFor, RestArticle } from "../harness/newsroom.js";
import { useOffice } from "../harness/office.js";
import { startProxy } from "../harness/tcp-proxy.js";
import { until } from "../harness/until.js";

async function locksOf(...documents) {
  const answers = await Promise.all(documents.map((document) => document.call("GET", "/locks")));
  return answers.flatMap(({ locks }) => locks.map(({ key, fence }) => [key, fence]));
}

describe("both editors", () => {
  const { cluster, visit, createWorkbook } = useOffice();

  // Univer loads slowly, so the steps share their pages.
  test("while Redis fails", async (t) => {
    const { redis, first, second } = cluster;
    const startEmpty = redis.keepFiles();
    const network = await startProxy(t, first);
    const article = await new RestArticle(first).create("Harbour", ["First", "Second"]);
    const workbook = await createWorkbook("Costs", { op: "set", key: "s1:0:0", value: "Rent" });
    const writer = await visit(t, linkFor(network, ANN, article));
    const clerk = await visit(t, linkFor(network, ANN, workbook));
    await clerk.opens();
    const bothShow = (status) => Promise.all([writer, clerk].map((tab) => tab.showsStatus(status)));

    /** Types in both editors before, during and after an outage, and saves. */
    async function typeThrough(word, row, outage) {
      await writer.typeAfter("First", ` ${word}`);
      await clerk.typeIn(`B${row + 1}`, word);
      await until(async () => (await locksOf(article, workbook)).length === 2);
      const locks = await locksOf(article, workbook);
      const typeOn = (text) => Promise.all([writer, clerk].map((tab) => tab.press(text)));
      await redis.stop();
      await typeOn("1");
      await outage();
      await bothShow("Online");
      await until(() => locksOf(article, workbook).catch(() => false));
      assert.deepEqual(await locksOf(article, workbook), locks);
      await typeOn("2");
      await writer.click("Save");
      await clerk.press("Enter");
      await bothShow("Saved");
      assert.ok((await article.texts())[0].endsWith(` ${word}12`));
      await workbook.saves(`s1:${row}:1`, `${word}12`);
      for (const tab of [writer, clerk]) assert.equal(await tab.page.locator(".toast").count(), 0);
    }

    await t.test("keep drafts and locks through an outage that outlasts the leases", () =>
      typeThrough("long", 0, async () => {
        await bothShow("Offline");
        // Then both clients have reached their longest delay.
        const { connections } = network;
        await until(() => network.connections >= connections + 10);
        await redis.start();
      }),
    );

    await t.test("keep them when it returns behind", () =>
      typeThrough("behind", 1, redis.keepFiles()),
    );

    await t.test("keep them when it returns empty", () => typeThrough("empty", 2, startEmpty));

    const startBehind = redis.keepFiles();
    const saved = await article.texts();
    await writer.typeAfter("Second", " thoughts");
    for (const text of ["Third", "Fourth"]) {
      await writer.press("Enter");
      await writer.page.keyboard.type(text);
    }
    await writer.click("Save");
    await clerk.enter("C2", "=1+A9");
    await clerk.enter("C1", "lost");
    await bothShow("Saved");
    network.holdConnections();
    await Promise.all([first.stop(), redis.stop()]);
    await startBehind();
    const survivor = await visit(t, linkFor(second, BEN, article));
    await survivor.typeAfter("First", " by Ben");
    network.hub = second;
    network.releaseConnections();

    await t.test("an author gets back the parts that a fork has lost", async () => {
      const stored = new RestArticle(second, article.id);
      await writer.showsToast("The server no longer has some text that you saved.");
      await writer.shows("You saved this text, but the server no longer has it.");
      assert.deepEqual(await stored.texts(), saved);
      for (let left = 3; left > 0; left--) await writer.button("Use my copy").first().click();
      await writer.click("Save");
      await writer.showsStatus("Saved");
      assert.deepEqual(await stored.texts(), [saved[0], "Second thoughts", "Third", "Fourth"]);
    });

    await t.test("someone on the surviving side keeps their draft", async () => {
      await survivor.shows("Fourth");
      await survivor.click("Save");
      await new RestArticle(second, article.id).saves(`${saved[0]} by Ben`);
    });

    await t.test("an author gets back the cells that a fork has lost", async () => {
      await clerk.showsToast("The server no longer has some changes that you saved.");
      const kept = clerk.unsaved.getByRole("textbox", { name: /C1 · 2 cells/ });
      assert.equal(await kept.inputValue(), "lost\n=1+A9");
      await clerk.click("Put back");
      await clerk.showsStatus("Saved");
      await clerk.showsCells("B1:C2", "long12\tlost\nbehind12\t1");
    });
  });
});
