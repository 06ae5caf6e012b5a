// The editor's engine must agree with exports, which internal/sheetfile tests with the same formulas.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { LocaleType, Univer } from "@univerjs/core";
import { FUniver } from "@univerjs/core/facade";
import { UniverFormulaEnginePlugin } from "@univerjs/engine-formula";
import { UniverSheetsPlugin } from "@univerjs/sheets";
import { UniverSheetsFormulaPlugin } from "@univerjs/sheets-formula";
import "@univerjs/engine-formula/facade";
import "@univerjs/sheets/facade";
import "@univerjs/sheets-formula/facade";

const corpus = JSON.parse(
  readFileSync(new URL("../../internal/sheetfile/testdata/formulas.json", import.meta.url)),
);
const formulaColumn = 25;
const types = { string: 1, number: 2, boolean: 3 };

function cellOf(value) {
  if (typeof value === "string" && value.startsWith("=")) return { f: value };
  return { v: typeof value === "boolean" ? Number(value) : value, t: types[typeof value] };
}

function snapshot() {
  const sheets = {};
  for (const [name, inputs] of Object.entries(corpus.inputs)) {
    const cellData = Array.from(corpus.formulas, () => ({}));
    for (const [cell, value] of Object.entries(inputs)) {
      cellData[Number(cell.slice(1)) - 1][cell.charCodeAt(0) - "A".charCodeAt(0)] = cellOf(value);
    }
    sheets[name] = { id: name, name, rowCount: 1000, columnCount: 30, cellData: { ...cellData } };
  }
  for (const [row, { formula }] of corpus.formulas.entries()) {
    sheets.Data.cellData[row][formulaColumn] = { f: `=${formula}` };
  }
  return { id: "corpus", sheetOrder: Object.keys(sheets), sheets };
}

async function calculate() {
  const univer = new Univer({ locale: LocaleType.EN_US, locales: { [LocaleType.EN_US]: {} } });
  univer.registerPlugin(UniverFormulaEnginePlugin);
  univer.registerPlugin(UniverSheetsPlugin);
  univer.registerPlugin(UniverSheetsFormulaPlugin);
  const api = FUniver.newAPI(univer);
  const workbook = api.createWorkbook(snapshot());
  const applied = api.getFormula().onCalculationResultApplied();
  api.getFormula().executeCalculation();
  await applied;
  const { cellData } = workbook.save().sheets.Data;
  univer.dispose();
  return corpus.formulas.map((_, row) => {
    const { v, t } = cellData[row][formulaColumn];
    return t === types.boolean ? Boolean(v) : v;
  });
}

function same(got, want) {
  if (typeof got === "number" && typeof want === "number")
    return Math.abs(got - want) <= 1e-8 * Math.abs(want);
  return got === (want.error ?? want);
}

test("Univer gives everyday formulas the results that exports carry, but for its known differences", async () => {
  const results = await calculate();
  const wrong = corpus.formulas
    .map(({ formula, want, univer }, row) => ({ formula, got: results[row], want: univer ?? want }))
    .filter(({ got, want }) => !same(got, want));
  assert.deepEqual(wrong, []);
});
