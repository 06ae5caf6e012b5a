import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { startProxy } from "../harness/tcp-proxy.js";
import { until } from "../harness/until.js";
import { paragraph, useNewsroom } from "./support/newsroom.js";
import { eventually } from "./support/writer.js";

const MINE = "You are editing";

describe("saving", () => {
  const newsroom = useNewsroom();

  /** Ann, behind a network that can fail. She comes back on the other replica. */
  async function onBadNetwork(t, ...parts) {
    const story = await newsroom.story(...parts);
    const via = await startProxy(t, newsroom.servers.first);
    const ann = await newsroom.open(t, story, "Ann", { via });
    via.hub = newsroom.servers.second;
    return { story, ann, via };
  }

  test("a save stores and releases in one change, and moves nobody's caret", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one", "two", "three", "four");
    await ben.goTo(2, 2);
    await ann.typeIn(0, " more\nnew");
    await ann.goTo(2);
    await ann.command("deletePart");
    await ann.goTo(3);
    await ann.command("move", "up");
    await ann.press("Control+s");
    await ann.has("saveStatus", "saved");
    await ben.sees("one more", "new", "four", "three");
    await ben.seesLocks();
    await ben.type("-");
    await ben.sees("one more", "new", "four", "th-ree");

    const { set, deleted, unlocked } = (await story.changes()).findLast(({ set }) => set);
    assert.deepEqual([Object.keys(set).length, deleted.length, unlocked.length], [3, 1, 4]);
  });

  test("a caret stays at its word in a part that someone else changes", async (t) => {
    const { ann, ben } = await newsroom.pair(t, "one two");
    await ben.goTo(0, 4);
    await ann.goTo(0, 0);
    await ann.type("zero ");
    await ann.save();
    await ben.sees("zero one two");
    await ben.seesLocks();
    await ben.type("and ");
    await ben.sees("zero one and two");
  });

  test("two people who insert at one place both keep their part", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one", "two");
    await Promise.all([ann.typeIn(0, "\nAnn"), ben.typeIn(0, "\nBen")]);
    await Promise.all([ann.save(), ben.save()]);
    const texts = await story.texts();
    assert.deepEqual(
      [texts[0], ...texts.slice(1, 3).sort(), texts[3]],
      ["one", "Ann", "Ben", "two"],
    );
    await Promise.all([ann.sees(...texts), ben.sees(...texts)]);
  });

  test("autosave keeps the locks; only a save or leaving releases them", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one");
    await ann.run(() => Object.assign(article, { autosave: true }).autosave);
    await ann.typeIn(0, " auto\nnew");
    await eventually(() => story.texts(), ["one auto", "new"]);
    await ann.has("saveStatus", "saved");
    assert.ok(!(await story.changes()).some(({ unlocked }) => unlocked));
    await ben.seesLocks("Ann is editing", "Ann is editing");
    await ann.save();
    await ben.seesLocks();
    await ann.type("!");
    await ben.seesLocks("Ann is editing");
    await ann.page.goto("about:blank");
    await ben.seesLocks();
  });

  test("what I type while a save is on its way stays, and is locked again", async (t) => {
    const { story, ann, via } = await onBadNetwork(t, "one");
    await ann.typeIn(0, " saved");
    await ann.seesLocks(MINE);
    via.dropReplies();
    await ann.press("Control+s");
    await eventually(() => story.texts(), ["one saved"]);
    await ann.type(" later");
    await ann.has("saveStatus", "saving");
    via.cut();
    await ann.has("saveStatus", "unsaved");
    await ann.seesLocks(MINE);
    await ann.save();
    assert.deepEqual(await story.texts(), ["one saved later"]);
  });

  test("a new part whose neighbour was just deleted is saved behind the one before", async (t) => {
    const { story, ann, via } = await onBadNetwork(t, "one", "two", "three");
    via.holdConnections();
    await ann.typeIn(1, "\nnew");
    await ann.press("Control+s");
    await story.write({ op: "delete", key: story.keys[1] });
    via.releaseConnections();
    await ann.has("saveStatus", "saved");
    assert.deepEqual(await story.texts(), ["one", "new", "three"]);
    assert.deepEqual(await ann.run(() => [...notices, ...doc.copies]), []);
  });

  test("using my copy keeps what I have typed in that part since", async (t) => {
    const { story, ann, via } = await onBadNetwork(t, "one");
    via.holdConnections();
    await ann.typeIn(0, " mine");
    await story.write({ op: "edit", key: story.keys[0], value: paragraph("theirs") });
    via.releaseConnections();
    await ann.seesCopies("one mine");
    await ann.typeIn(0, " later");
    await ann.click("Use my copy");
    await ann.sees("one mine");
    await ann.seesCopies("theirs later");
  });

  test("a conflict shows both versions and the difference, and blocks saving until accepted", async (t) => {
    const { story, ann, via } = await onBadNetwork(t, "The mayor said", "two");
    const [changed, deleted] = story.keys;
    via.holdConnections();
    await ann.typeIn(0, " yes");
    await ann.typeIn(1, " more");
    await ann.press("Control+s");
    await story.write(
      { op: "edit", key: changed, value: paragraph("The mayor said no") },
      { op: "delete", key: deleted },
    );
    via.releaseConnections();
    assert.deepEqual(await ann.told("save-failed"), {
      type: "save-failed",
      code: "open_conflict",
      key: deleted,
    });
    await ann.seesCopies("two more", "The mayor said yes");
    await ann.sees("The mayor said no");
    assert.deepEqual(await ann.run(() => doc.copies), []);

    await ann.run((key) => article.reveal(key), deleted);
    await ann.page
      .locator(".collabhub-conflict:focus")
      .getByRole("button", { name: "Use my copy" })
      .click();
    await ann.sees("The mayor said no", "two more");

    const shown = (name) => ann.page.getByRole("group", { name, exact: true });
    await shown("My copy").getByText("yes").click({ clickCount: 3 });
    await ann.type("x");
    await ann.press("Backspace", "Control+c");
    assert.equal(await shown("My copy").textContent(), "The mayor said yes");
    await ann.click("Current version");
    assert.equal(await shown("Current version").textContent(), "The mayor said no");
    await ann.click("Difference");
    const marked = (tag) => shown("Difference").locator(tag).first().textContent();
    assert.deepEqual([await marked("del"), await marked("ins")], ["no", "yes"]);

    await ann.typeIn(1, " ");
    await ann.press("Control+v");
    await ann.click("Accept current version");
    await ann.save();
    assert.deepEqual(await story.texts(), ["The mayor said no", "two more The mayor said yes"]);
  });

  test("drafts and copies survive a reload, which asks first", async (t) => {
    const { story, ann, via } = await onBadNetwork(t, "one", "two", "three");
    via.holdConnections();
    await ann.typeIn(0, " copy");
    await story.write({ op: "edit", key: story.keys[0], value: paragraph("theirs") });
    via.releaseConnections();
    await ann.seesCopies("one copy");
    await ann.goTo(2);
    await ann.command("deletePart");
    await ann.typeIn(1, " draft\nnew");

    const [question] = await Promise.all([ann.page.waitForEvent("dialog"), ann.reload()]);
    assert.equal(question.type(), "beforeunload");
    await ann.sees("theirs", "two draft", "new");
    await ann.seesCopies("one copy");
    await ann.seesLocks(MINE, MINE);
    await ann.click("Accept current version");
    await ann.save();
    await eventually(() => ann.run(() => localStorage.length), 0);
  });

  test("a crashed tab's draft comes back, but an open tab's is left alone", async (t) => {
    const { story, ann: open, via } = await onBadNetwork(t, "one", "two");
    const stored = (text) =>
      until(() => open.run((text) => Object.values(localStorage).join().includes(text), text));
    via.holdConnections();
    await open.typeIn(0, " open");
    await stored("one open");
    const crashing = await newsroom.open(t, story, "Ann");
    await crashing.typeIn(1, " crashed");
    await crashing.crash();

    const ben = await newsroom.open(t, story, "Ben");
    const next = await newsroom.open(t, story, "Ann");
    await next.seesLocks(MINE);
    await next.sees("one", "two crashed");
    await next.save();
    await stored("one open");
    assert.deepEqual(await story.texts(), ["one", "two crashed"]);
    await ben.has("unsaved", []);
  });

  for (const [fate, outdate] of Object.entries({
    "has lost them": () => localStorage.clear(),
    "has an earlier state": (earlier) => Object.assign(localStorage, earlier),
  })) {
    test(`drafts come back after a crash of the browser, whose localStorage ${fate}`, async (t) => {
      const { story, ann, ben } = await newsroom.pair(t, "one");
      await ann.typeIn(0, " early");
      const earlier = await ann.run(() => ({ ...localStorage }));
      await ann.type(" late");
      await until(async () => (await ben.mirrored()).join().includes("one early late"));
      await ann.crash();
      await until(() => ben.run(() => Object.values(localStorage).join().includes("early late")));
      await ben.run(outdate, earlier);

      const next = await newsroom.open(t, story, "Ann");
      await next.sees("one early late");
      await next.seesLocks(MINE);
      await next.save();
      await eventually(() => next.mirrored(), []);
    });
  }

  test("unsaved text outlasts its document, and enters a new one only as a copy", async (t) => {
    const story = await newsroom.story("one");
    const ann = await newsroom.open(t, story, "Ann", { options: { user: "Ann" } });
    const unsaved = [{ key: story.keys[0], text: "one more" }];
    await ann.typeIn(0, " more");
    await story.call("DELETE");
    await ann.has("readOnly", "closed");
    await ann.has("unsaved", unsaved);
    await ann.reload();
    await ann.has("unsaved", unsaved);

    await story.create(["anew"]);
    await ann.reload();
    await ann.seesCopies("one more");
    await ann.sees("anew");
    await ann.run(() => article.discardUnsaved());
    await eventually(() => ann.run(() => localStorage.length), 0);
  });

  test("a full storage is reported, and saving still works", async (t) => {
    const story = await newsroom.story("one");
    const ann = await newsroom.open(t, story, "Ann");
    await ann.run(() => {
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try {
          localStorage.setItem(`${size}`, "x".repeat(size));
        } catch {} // A smaller one may still fit.
      }
    });
    await ann.typeIn(0, " more");
    await ann.told("storage-failed");
    await ann.save();
  });
});
