import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { startProxy } from "../harness/tcp-proxy.js";
import { until } from "../harness/until.js";
import { useNewsroom } from "./support/newsroom.js";

const TTL = 8000;
const MINE = "You are editing";
const LOST = "Lock lost: type to take it again";

describe("locks that run out", { concurrency: true }, () => {
  const newsroom = useNewsroom(["--lock-ttl", `${TTL}ms`]);

  test("a writer who stalls is told, cannot overwrite her successor, and keeps her text", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one");
    await ann.typeIn(0, " Ann");
    assert.equal((await ann.told("lock-lost")).reason, "expired");
    await ann.seesLocks(LOST);
    await ben.seesLocks();
    await ben.typeIn(0, " Ben");
    await ben.save();
    await ann.told("conflict");
    assert.equal(await ann.run(() => article.save()), false);
    await ann.seesCopies("one Ann");
    assert.deepEqual(await story.texts(), ["one Ben"]);
  });

  test("a laptop that slept catches up, keeps its draft, and locks it at the next key", async (t) => {
    const story = await newsroom.story("one", "two");
    const via = await startProxy(t, newsroom.servers.first);
    const [ann, ben] = await Promise.all([
      newsroom.open(t, story, "Ann", { via }),
      newsroom.open(t, story, "Ben"),
    ]);
    await ann.typeIn(0, " Ann");
    await ben.seesLocks("Ann is editing");
    via.goSilent();
    await ben.seesLocks();
    await ben.typeIn(1, " Ben");
    await ben.save();

    await ann.page.clock.setSystemTime(Date.now() + 8 * 3_600_000);
    via.cut();
    await ann.sees("one Ann", "two Ben");
    await ann.seesLocks(LOST);
    await ann.type("!");
    await ann.click(MINE);
    assert.match(await ann.page.getByRole("dialog").innerText(), /Runs out\s+(now|in \d seconds?)/);
    await ann.save();
    assert.deepEqual(await story.texts(), ["one Ann!", "two Ben"]);
  });

  test("a composition longer than the TTL keeps all my locks, and commits once", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "上", "中", "下");
    const ime = await ann.page.context().newCDPSession(ann.page);
    const compose = (text) =>
      ime.send("Input.imeSetComposition", {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    await ann.typeIn(2, "!");
    await ann.goTo(1);
    await compose("n");
    await ann.seesLocks(MINE, MINE);
    const { expires } = await ann.run((key) => doc.lockOf(key).lock, story.keys[1]);

    let rounds = 0;
    await ben.goTo(0);
    await until(async () => {
      await compose(++rounds % 2 ? "ni" : "nihao");
      await ben.type(rounds % 8 ? "b" : "\n");
      if (rounds % 5 === 0) await ben.save();
      return rounds > 10 && (await ann.run(() => doc.now())) > expires + TTL / 4;
    });
    await ime.send("Input.insertText", { text: "你好" });
    assert.deepEqual(await ann.run(() => notices), []);
    await ann.save();
    assert.deepEqual((await story.texts()).slice(-2), ["中你好", "下!"]);
  });
});
