import assert from "node:assert/strict";
import { test } from "node:test";
import { join } from "../harness/clients.js";
import { startRedis, startReplica } from "../harness/servers.js";
import { startProxy } from "../harness/tcp-proxy.js";
import { until } from "../harness/until.js";
import { eventually } from "./support/clerk.js";
import { ANY_LOCAL_ORIGIN, key, Ledger, useOffice } from "./support/office.js";

const office = useOffice();

const insert = (axis) => ({ op: "insert", sheet: "s1", axis, after: null, count: 1 });

const COSTS = [
  { op: "addSheet", sheet: "s2", props: { name: "Costs" } },
  { op: "set", key: key("A1", "s2"), value: 7 },
];

/** Ann behind a network that can fail. */
async function behindProxy(t, ledger) {
  const proxy = await startProxy(t, office.servers.first);
  return { proxy, ann: await office.open(ledger, "Ann", { via: proxy }) };
}

test("a selection shows with its name, and follows inserts", async () => {
  const { ledger, ann, ben } = await office.pair();
  await ann.select("C5");
  await ben.seesMarks("Ann");
  await ben.seesMarkAt("C5");
  await ledger.write(insert("rows"));
  await ben.seesMarkAt("C6");
  await eventually(() => ann.selection(), "C6");
});

test("typing locks the cell and shows the draft; Enter writes and Escape does not", async () => {
  const { ledger, ann, ben } = await office.pair();
  await ann.typeIn("B2", "12%");
  await ben.seesMarks("Ann is editing", "12%");
  await ben.typeIn("B2", "x");
  assert.deepEqual(await ben.told("blocked"), { type: "blocked", name: "Ann", place: "Sheet1!B2" });
  await ann.press("Enter");
  await ben.sees({ B2: "12%" });
  const [{ set, unlocked }, ...more] = await ledger.edits();
  assert.deepEqual(set, { [key("B2")]: 0.12, [`${key("B2")}:style`]: { format: "0%" } });
  assert.deepEqual([unlocked.length, more], [1, []]);

  await ann.typeIn("C3", "never mind");
  await ben.seesMarks("Ann is editing", "never mind");
  await ben.run(() => workbook.setLabels({ editing: (name) => `${name} tippt` }));
  await ben.seesMarks("Ann tippt", "never mind");
  await ann.press("Escape");
  await ben.seesMarks("Ann");
  await ann.isSaved();
  assert.equal(await ledger.part(key("C3")), undefined);
});

test("an edit begins with the latest value, and keeps its text when the cell is styled", async () => {
  const { ledger, ann, ben } = await office.pair({ B2: "old" });
  await ann.select("B2");
  await ledger.write({ op: "set", key: key("B2"), value: "new" });
  await ann.sees({ B2: "new" });
  await ann.press("F2", "e");
  await ledger.write({ op: "style", targets: [key("B2")], props: { bold: true } });
  await ann.finds(() => sheet().getRange("B2").getCellStyleData()?.bl, 1);
  await ann.press("r", "Enter");
  await ben.sees({ B2: "newer" });
  assert.deepEqual(await ledger.part(`${key("B2")}:style`), { bold: true });
});

test("the editor, its lock and its references follow an inserted row and column", async () => {
  const { ledger, ann, ben } = await office.pair({ A1: 20 });
  await ann.typeIn("C5", "=A1+1");
  await ben.seesMarks("Ann is editing", "=A1+1");
  await ledger.write(insert("rows"), insert("columns"));
  await ben.seesMarks("Ann is editing", "=B2+1");
  await ben.seesMarkAt("D6");
  await ann.press("0", "Enter");
  for (const clerk of [ann, ben]) await clerk.sees({ C5: "", D6: "30" });
  await eventually(() => ann.selection(), "D7");
});

test("the formula bar locks too, and a formula can point at another sheet", async () => {
  const { ann, ben } = await office.pair({}, ...COSTS);
  await ann.select("B2");
  await ann.clickFormulaBar();
  await ann.page.keyboard.type("bar");
  await ben.seesMarks("Ann is editing", "bar");
  await ann.press("Enter");
  await ann.typeIn("C3", "=");
  await ann.tab("Costs").click();
  await ann.page.mouse.click(...(await ann.middleOf("A1")));
  await ben.seesMarks("Ann is editing", "=Costs!A1");
  await ann.press("Enter");
  await ben.sees({ B2: "bar", C3: "7" });
  await ben.finds(() => doc.locks, []);
});

test("typing goes to the selected cell after an insert has moved it", async () => {
  const ledger = await office.ledger({ C4: "above", B5: "beside" });
  const ann = await office.open(ledger, "Ann");
  await ann.select("C5");
  await ledger.write(insert("rows"), insert("columns"));
  await eventually(() => ann.selection(), "D6");
  await ann.press("8", "Enter");
  await ann.sees({ D5: "above", C6: "beside", D6: "8", C5: "" });
  await eventually(() => ledger.part(key("C5")), 8);
});

test("the caret keeps its place when references move, in the cell and in the formula bar", async () => {
  for (const isInBar of [false, true]) {
    const { ledger, ann, ben } = await office.pair({ A9: 100 });
    await ann.select("C3");
    await (isInBar ? ann.clickFormulaBar() : ann.press("F2"));
    await ann.page.keyboard.type("=A9+13");
    await ann.press("ArrowLeft");
    await ledger.write(insert("rows"));
    await ben.seesMarks("Ann is editing", "=A10+13");
    await ann.press("2", "Enter");
    await ben.sees({ C4: "223" });
  }
});

test("a formula goes on after pointing at a sheet that I have not yet seen", async () => {
  const { ann, ben } = await office.pair({}, ...COSTS);
  await ann.typeIn("C3", "=");
  await ann.tab("Costs").click();
  await ann.page.mouse.click(...(await ann.middleOf("A1")));
  await ben.seesMarks("Ann is editing", "=Costs!A1");
  await ann.page.keyboard.type("+1\n");
  await ben.sees({ C3: "8" });
});

test("other people's changes leave the keyboard where it is", async () => {
  const ledger = await office.ledger();
  const ann = await office.open(ledger, "Ann");
  await ann.select("B2");
  const field = await ann.page.evaluateHandle(() =>
    document.body.appendChild(document.createElement("input")),
  );
  await field.evaluate((input) => input.focus({ preventScroll: true }));
  await ledger.write({ op: "set", key: key("B2"), value: "new" }, insert("rows"));
  await ann.sees({ B3: "new" });
  const hasFocus = await field.evaluate((input) => input === document.activeElement);
  await field.evaluate((input) => input.remove());
  assert.ok(hasFocus);
});

test("the loser of a race is offered the text, also after a reload", async (t) => {
  const ledger = await office.ledger();
  const { proxy, ann } = await behindProxy(t, ledger);
  const ben = await office.open(ledger, "Ben");
  proxy.holdConnections();
  await ben.typeIn("B2", "first");
  await ben.finds(() => doc.lockOf("s1:1:1").state, "mine");
  await ann.typeIn("B2", "second");
  proxy.releaseConnections();
  const notice = { type: "interrupted", reason: "locked", name: "Ben", kept: true };
  assert.deepEqual(await ann.told("interrupted"), notice);
  await ben.press("Enter");

  await ann.reload();
  assert.deepEqual(ann.dialogs, ["beforeunload"]);
  await ann.isOffered({ text: "second", place: "Sheet1!B2" });
  await ann.sees({ B2: "first" });
  assert.ok(await ann.run(() => workbook.restore(workbook.unsaved[0].id)));
  await ben.sees({ B2: "second" });
  await ann.isSaved();
});

test("text is kept when its lock is taken away, and when the editor closes on it", async (t) => {
  const { ledger, ann, ben } = await office.pair();
  await ann.typeIn("B2", "forced");
  await ben.seesMarks("Ann is editing", "forced");
  const token = office.settings(ledger, "Eve", { role: "admin" }).token;
  const admin = await join(t, office.servers.second, ledger, "Eve", { token });
  await admin.unlock(undefined, { force: true });
  assert.equal((await ann.told("interrupted")).reason, "forced");
  await ann.typeIn("C3", "half");
  await office.open(ledger, "Ann");
  await ann.isOffered({ text: "forced", place: "Sheet1!B2" }, { text: "half", place: "Sheet1!C3" });
  await ann.run(() => workbook.discard());
  await ann.isSaved();
});

test("text for a row that was deleted meanwhile is restored at the selection", async (t) => {
  const ledger = await office.ledger({ B3: "below" });
  const { proxy, ann } = await behindProxy(t, ledger);
  proxy.holdConnections();
  await ann.typeIn("B2", "sent\n");
  await ann.typeIn("C2", "typed");
  await ledger.write({ op: "remove", sheet: "s1", axis: "rows", ids: [[1, 1]] });
  proxy.releaseConnections();
  await ann.isOffered({ text: "typed" }, { text: "sent" });
  await ann.sees({ B2: "below", C2: "" });
  await ann.select("D4");
  await ann.run(() => workbook.restore(workbook.unsaved[0].id));
  await ann.sees({ D4: "typed" });
});

test("when the session and the history are lost, the grid starts over and my text is kept", async (t) => {
  const ledger = await office.ledger({ A1: "old", A2: "gone" }, insert("rows"));
  const { proxy, ann } = await behindProxy(t, ledger);
  const redis = await startRedis();
  const hub = await startReplica(redis, ANY_LOCAL_ORIGIN);
  t.after(() => hub.stop().then(() => redis.stop()));
  const values = { A1: "new", B1: { formula: [{ from: [0, 0] }] } };
  await new Ledger(hub, ledger.id).create(values);

  proxy.holdConnections();
  await ann.typeIn("C3", "sent\n");
  await ann.typeIn("D4", "typed");
  proxy.hub = hub;
  proxy.releaseConnections();
  await ann.sees({ A1: "new", B1: "new", A2: "", A3: "", C3: "", D4: "" });
  await ann.finds(() => workbook.unsaved.map(({ text }) => text).sort(), ["sent", "typed"]);
});

test("a composition that outlasts the TTL keeps its lock, and commits once", async () => {
  const { ledger, ann, ben } = await office.pair();
  const ttl = 4000;
  const ime = await ann.page.context().newCDPSession(ann.page);
  const compose = (text) =>
    ime.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await ann.select("B2");
  await compose("n");
  await ben.seesMarks("Ann is editing", "n");
  await ann.run(([key, ttl]) => doc.lock(key, { ttl }), [key("B2"), ttl]);
  const end = (await ann.run(() => doc.now())) + ttl * 1.25;
  let round = 0;
  await until(async () => {
    await compose(round % 2 ? "ni" : "nih");
    await ben.run((value) => void sheet().getRange("B3").setValue(value), round++);
    return (await ann.run(() => doc.now())) > end;
  });
  await ime.send("Input.insertText", { text: "你好" });
  await ben.seesMarks("Ann is editing", "你好");
  await ann.press("Enter");
  await ben.sees({ B2: "你好" });
  assert.deepEqual(await ledger.history(key("B2")), ["你好"]);
});

test("a reader sees everything and changes nothing, as does an editor under a lock on *", async () => {
  const ledger = await office.ledger({ A1: 1, B1: { formula: [{ from: [0, 0] }, "*2"] } });
  const ann = await office.open(ledger, "Ann");
  for (const [role, reason, value] of [
    ["reader", "reader", 2],
    ["editor", "exclusive", 3],
  ]) {
    const ben = await office.open(ledger, "Ben", { role });
    if (reason === "exclusive") await ann.run(() => doc.lock("*"));
    await ben.finds(() => workbook.readOnly, reason);
    await ben.typeIn("A1", "9");
    await ben.press("Delete", "Control+b");
    await ben.paste("A1", { plain: "pasted" });
    await ann.typeIn("A1", `${value}\n`);
    await ben.sees({ A1: `${value}`, B1: `${value * 2}` });
    assert.deepEqual(await ben.run(() => [workbook.saveStatus, notices]), ["saved", []]);
  }
  assert.equal((await ledger.edits()).length, 2);
  assert.equal(await ann.run(() => doc.lockOf("*").state), "mine");
});

test("when the workbook is deleted, what was being typed stays readable", async () => {
  const ledger = await office.ledger();
  const ann = await office.open(ledger, "Ann");
  await ann.typeIn("B2", "last words");
  await ledger.call("DELETE");
  await ann.finds(() => workbook.readOnly, "closed");
  await ann.isOffered({ text: "last words", place: "Sheet1!B2" });
});

test("markup stays text, and a malformed cursor shows nothing", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const ledger = await office.ledger(
    { A1: markup },
    { op: "setSheet", sheet: "s1", props: { name: markup } },
  );
  const ann = await office.open(ledger, "Ann", { name: markup });
  const ben = await office.open(ledger, "Ben");
  const eve = await join(t, office.servers.second, ledger, "Eve");
  eve.setCursor({
    sheet: "s1",
    ranges: [[-5, 0, 1e15, 0], "x", [1, 1, 1, 1]],
    draft: { key: key("B2"), text: "forged" },
  });
  await ann.typeIn("C3", markup);
  await ben.seesMarks("Eve", `${markup} is editing`, markup);
  await ben.sees({ A1: markup });
  await ben.tab(markup).waitFor();
  assert.deepEqual([await ben.page.locator("img[src=x]").count(), ben.dialogs], [0, []]);
});

test("what is typed after an interruption joins the kept text, and changes no cell", async (t) => {
  const { ledger, ann, ben } = await office.pair({ B2: "old" });
  await ann.select("B2");
  await ann.press("F2", "ArrowLeft");
  await ann.page.keyboard.type("-he");
  await ben.seesMarks("Ann is editing", "ol-hed");
  const token = office.settings(ledger, "Eve", { role: "admin" }).token;
  const admin = await join(t, office.servers.second, ledger, "Eve", { token });
  await admin.unlock(undefined, { force: true });
  await ann.told("interrupted");
  await ann.page.keyboard.type("llo wx");
  await ann.press("Backspace", "Delete");
  const ime = await ann.page.context().newCDPSession(ann.page);
  await ime.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
  await ime.send("Input.insertText", { text: "你" });
  await ann.finds(() => workbook.unsaved.map(({ text }) => text), ["ol-hello w你d"]);
  await ann.press("Escape");
  await ann.typeIn("D4", "next\n");
  await ben.sees({ B2: "old", D4: "next" });
});

test("a format that is chosen while typing goes to the whole cell, and a number stays one", async () => {
  const { ledger, ann, ben } = await office.pair();
  await ann.typeIn("B2", "1");
  await ann.press("Control+b", "2");
  await ann.tool("sheet.command.set-range-italic").click();
  await ann.press("3", "Enter", "Control+u");
  await ann.select("C2");
  await ann.press("F2", "Control+b", "4", "Enter");
  await ben.sees({ B2: 123, C2: 4 }, "getRawValue");
  const values = await ledger.values();
  assert.deepEqual(
    [key("B2"), `${key("B2")}:style`, key("C2"), `${key("C2")}:style`].map((name) => values[name]),
    [123, { bold: true, italic: true }, 4, { bold: true }],
  );
  assert.deepEqual(await ann.run(() => notices), []);
});

test("a formula bar that was entered while read-only takes keys once editing is allowed", async () => {
  const { ann, ben } = await office.pair();
  await ben.select("B2");
  await ann.run(() => doc.lock("*"));
  await ben.finds(() => workbook.readOnly, "exclusive");
  await ben.clickFormulaBar();
  await ann.run(() => doc.unlock());
  await ben.finds(() => workbook.readOnly, undefined);
  await ben.page.keyboard.type("again\n");
  await ann.sees({ B2: "again" });
});
