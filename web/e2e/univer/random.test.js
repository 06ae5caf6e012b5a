import assert from "node:assert/strict";
import { test } from "node:test";
import { picker } from "../../test/picker.js";
import { startProxy } from "../harness/tcp-proxy.js";
import { eventually } from "./support/clerk.js";
import { useOffice } from "./support/office.js";

const SEED = Number(process.env.SEED ?? 1);
const ACTIONS = 1000;
/** Each editor makes this many in a row, while the others make theirs. */
const BURST = 7;
const KINDS = [
  "value",
  "value",
  "formula",
  "formula",
  "paste",
  "style",
  "clear",
  "insertRow",
  "insertColumn",
  "deleteRow",
  "deleteColumn",
  "merge",
  "unmerge",
  "sort",
  "undo",
  "undo",
  "redo",
];

const office = useOffice();

/** Runs in the page, and gives Univer the commands that its menus would. */
async function act(actions) {
  const run = (id, params) => workbook.univer.executeCommand(`sheet.command.${id}`, params);
  for (const { kind, row, column, size, number } of actions) {
    const cell = sheet().getRange(row, column);
    const block = sheet().getRange(row, column, size + 1, 2);
    const touched = sheet()
      .getMergedRanges()
      .filter((merge) => {
        const { startRow, endRow, startColumn, endColumn } = merge.getRange();
        return (
          startRow <= row + size &&
          endRow >= row &&
          startColumn <= column + 1 &&
          endColumn >= column
        );
      });
    const html = `<table><tr><td>${number}</td><td><b>p${number}</b></td></tr></table>`;
    // Formulas lie to the right of what they read, since a circle's result depends on its history.
    const formula = `=SUM(A${row + 1}:A${row + size + 2})+A${size + 1}`;
    await {
      value: () => cell.setValue(number % 3 ? number : `t${number}`),
      formula: () =>
        sheet()
          .getRange(row, column + 1)
          .setValue(formula),
      paste: () =>
        touched.length ||
        (cell.activate() &&
          workbook.univer.executeCommand("sheet.command.paste-by-short-key", {
            htmlContent: html,
          })),
      style: () => block.setFontWeight(number % 2 ? "bold" : "normal"),
      clear: () => block.clearContent(),
      insertRow: () => sheet().insertRowsBefore(row, size),
      insertColumn: () => sheet().insertColumnsAfter(column, 1),
      deleteRow: () => sheet().deleteRows(row, size),
      deleteColumn: () => sheet().deleteColumns(column + 1, 1),
      merge: () =>
        touched.length ||
        run("add-worksheet-merge", {
          unitId: book().getId(),
          subUnitId: "s1",
          // A merge moves a value to its corner, which must not bring a formula into column A.
          selections: [{ ...block.getRange(), endColumn: column && column + 1 }],
          defaultMerge: true,
        }),
      unmerge: () => touched[0]?.breakApart(),
      sort: () => touched.length || block.sort({ column: 0, ascending: number % 2 === 0 }),
      undo: () => workbook.univer.undo(),
      redo: () => workbook.univer.redo(),
    }[kind]();
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/** Runs in the page, and returns all that the grid holds. */
function readGrid() {
  const worksheet = sheet().getSheet();
  const cells = {};
  worksheet.getCellMatrix().forValue((row, column, cell) => {
    const { f, v, s } = cell ?? {};
    const bold = book().getWorkbook().getStyles().get(s)?.bl;
    if (f || bold || (v ?? "") !== "") cells[`${row}:${column}`] = JSON.stringify([f, v, bold]);
  });
  return {
    cells,
    merges: sheet()
      .getMergedRanges()
      .map((range) => range.getA1Notation())
      .sort(),
  };
}

test(`three editors agree with a fresh one after ${ACTIONS} actions (SEED=${SEED})`, async (t) => {
  const pick = picker(SEED);
  const below = (limit) => pick([...Array(limit).keys()]);
  const ledger = await office.ledger();
  const hubs = [office.servers.first, office.servers.second];
  const editors = await Promise.all(
    ["Ann", "Ben", "Cat"].map(async (user, index) => {
      const proxy = await startProxy(t, hubs[index % 2]);
      return { proxy, clerk: await office.open(ledger, user, { via: proxy }) };
    }),
  );

  const action = () => ({
    kind: pick(KINDS),
    row: below(12),
    column: below(5),
    size: 1 + below(2),
    number: below(100),
  });
  for (let done = 0; done < ACTIONS; done += BURST * editors.length) {
    const away = below(4) === 0 ? pick(editors).proxy : undefined;
    away?.holdConnections();
    await Promise.all(
      editors.map(({ clerk }) => clerk.run(act, Array.from({ length: BURST }, action))),
    );
    if (away) away.hub = pick(hubs);
    away?.releaseConnections();
    for (const { clerk } of editors) await clerk.finds(() => doc.status, "online");
  }

  for (const { clerk } of editors) await clerk.run(() => workbook.save());
  assert.ok((await ledger.edits()).length > ACTIONS / 3, "most actions must have had an effect");
  const fresh = await office.open(ledger, "Dan");
  for (const { clerk } of editors) {
    const differences = async () => {
      const [mine, theirs] = await Promise.all([clerk.run(readGrid), fresh.run(readGrid)]);
      const [a, b] = [mine, theirs].map(({ cells, merges }) => ({ ...cells, merges: `${merges}` }));
      return Object.keys({ ...a, ...b }).flatMap((at) =>
        a[at] === b[at] ? [] : `${at}: ${a[at]}, not ${b[at]}`,
      );
    };
    await eventually(differences, []);
    const faults = await clerk.run(() =>
      notices.filter(({ type, code }) => type === "unsupported" || code === "invalid"),
    );
    assert.deepEqual(faults, []);
  }
});
