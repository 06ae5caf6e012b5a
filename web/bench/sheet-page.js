// The bare page, which can also open Univer without the binding.
import { UniverSheetsCorePreset } from "@univerjs/preset-sheets-core";
import english from "@univerjs/preset-sheets-core/locales/en-US";
import { UniverSheetsSortPreset } from "@univerjs/preset-sheets-sort";
import { createUniver } from "@univerjs/presets";

export * from "../e2e/univer/support/page.js";

globalThis.enterAlone = async (json) => {
  const container = document.querySelector("main");
  const presets = [
    UniverSheetsCorePreset({ container, ribbonType: "simple" }),
    UniverSheetsSortPreset(),
  ];
  const { univerAPI } = createUniver({ locale: "enUS", locales: { enUS: english }, presets });
  univerAPI.createWorkbook(JSON.parse(json));
  return univerAPI;
};
