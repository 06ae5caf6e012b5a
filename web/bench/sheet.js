// Times opening a large sheet against Univer alone, and a large paste until another replica has it.
import { test } from "node:test";
import { join } from "../e2e/harness/clients.js";
import { useOffice } from "../e2e/univer/support/office.js";

const ROWS = 10_000;
const COLUMNS = 26;
const ROUNDS = 5;

const office = useOffice([], new URL("sheet-page.js", import.meta.url));

const table = (rows, columns) =>
  Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => (column % 2 ? row * column : `text ${row}`)),
  );
const median = (times) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

/**
 * Playwright has Chromium copy every frame of a socket to this process, which takes both about as
 * long as the client's own work. It has no public way to decline.
 */
function stopCopyingFrames({ page }) {
  return page._connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");
}

/** Runs in the page. Returns the milliseconds until the grid is drawn, and until the data came. */
async function timeOpening({ json, settings }) {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  let arrived = start;
  if (settings) {
    const doc = connect({ url: settings.url, doc: settings.id, token: settings.token });
    await doc.ready;
    arrived = performance.now();
    globalThis.workbook = mountWorkbook({ doc, element: document.querySelector("main") });
  }
  const univer = json ? await enterAlone(json) : workbook.univer;
  while (univer.getCurrentLifecycleStage() < univer.Enum.LifecycleStages.Rendered) await frame();
  await frame();
  await frame();
  return { total: performance.now() - start, loading: arrived - start };
}

test(`opening ${ROWS} × ${COLUMNS} cells`, async (t) => {
  const values = table(ROWS, COLUMNS);
  const ledger = await office.ledger();
  const ops = values.flatMap((cells, row) =>
    cells.map((value, column) => ({ op: "set", key: `s1:${row}:${column}`, value })),
  );
  while (ops.length) await ledger.write(...ops.splice(0, 52_000));
  const cellData = { ...values.map((cells) => ({ ...cells.map((v) => ({ v })) })) };
  const json = JSON.stringify({
    sheetOrder: ["s1"],
    sheets: { s1: { id: "s1", rowCount: ROWS, columnCount: COLUMNS, cellData } },
  });

  const ann = await office.clerk("Ann");
  await stopCopyingFrames(ann);
  const [alone, bound] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [times, source] of [
      [alone, { json }],
      [bound, { settings: office.settings(ledger, "Ann") }],
    ]) {
      await ann.page.reload();
      times.push(await ann.run(timeOpening, source));
    }
  }
  const [univer, total] = [alone, bound].map((times) => median(times.map(({ total }) => total)));
  const mounting = median(bound.map(({ total, loading }) => total - loading));
  const against = (time) => `${time} ms, or ${(time / univer).toFixed(2)} times that`;
  t.diagnostic(`Univer alone, with its data at hand: ${univer} ms`);
  t.diagnostic(`The binding, with its data at hand: ${against(mounting)}`);
  t.diagnostic(`The binding, with loading from the hub: ${against(total)}`);
});

const PASTED = table(5000, 20);
const plain = PASTED.map((cells) => cells.join("\t")).join("\n");
const htmlRow = (cells) => `<tr>${cells.map((value) => `<td>${value}</td>`).join("")}</tr>`;
const html = `<table>${PASTED.map(htmlRow).join("")}</table>`;

/** Returns the milliseconds from the key to the write, and to a client of another replica. */
async function timePaste(t, clipboard) {
  const ledger = await office.ledger();
  await (await office.clerk("Ann")).page.reload();
  const ann = await office.open(ledger, "Ann");
  await stopCopyingFrames(ann);
  const ben = await join(t, office.servers.second, ledger, "Ben");
  const arrival = new Promise((resolve) =>
    ben.subscribe(({ keys }) => keys.size && resolve(Date.now())),
  );
  await ann.run(() => {
    addEventListener("keydown", () => (globalThis.pasted = Date.now()), true);
    const { write } = doc;
    doc.write = (...args) => {
      globalThis.sent = Date.now();
      return write.apply(doc, args);
    };
  });
  await ann.paste("A1", clipboard);
  const arrived = await arrival;
  await ann.isSaved();
  ben.close();
  const { pasted, sent } = await ann.run(() => ({ pasted, sent }));
  return { written: sent - pasted, arrived: arrived - pasted };
}

for (const [form, clipboard] of Object.entries({ text: { plain }, HTML: { plain, html } })) {
  test(`a paste of 100,000 cells as ${form}`, async (t) => {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timePaste(t, clipboard));
    const all = (name) => times.map((time) => time[name]);
    t.diagnostic(`From the key to the write: ${median(all("written"))} ms`);
    t.diagnostic(`From the key to another replica's client: ${median(all("arrived"))} ms`);
  });
}
