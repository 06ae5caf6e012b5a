import { ENGLISH } from "../../../src/univer/index.js";

export const en = {
  labels: ENGLISH,
  skip: "Skip to the cells",
  someone: "Someone",
  reader: "You can read this spreadsheet, but not change it.",
  exclusive: (name: string) => `${name} is editing exclusively. You can read along.`,

  export: {
    xlsx: "Export as XLSX",
    csv: "Export this sheet as CSV",
    working: "Calculating and writing the file…",
    done: (fileName: string) => `“${fileName}” has been downloaded.`,
    failed: "Nothing was exported.",
    savedOnly: "The export has what is saved, without your unsaved text.",
  },

  history: {
    style: (place: string) => `Formatting of ${place}`,
    layout: "Sheets, rows or columns",
  },

  unsaved: {
    heading: "Text that was not saved",
    noPlace: "Deleted cell",
    cells: (place: string, count: string) => `${place} · ${count} cells`,
    restore: "Put back",
    restoreHere: "Put at the selection",
    discard: "Discard",
  },

  notices: {
    blocked: (name: string) => `${name} is editing there, so nothing was changed.`,
    blockedAt: (name: string, place: string) =>
      `${name} is editing ${place}, so nothing was changed.`,
    refused: (why: string) => `Your change was not saved. ${why}`,
    heldBy: (name: string) => `${name} is editing there.`,
    interrupted: {
      locked: (name: string) => `${name} got this cell first.`,
      changed: (name: string) => `${name} changed this cell while you were typing.`,
      removed: () => "The cell that you were editing has been deleted or merged.",
      "read-only": () => "You can no longer edit this spreadsheet.",
      expired: () => "Your lock on the cell ran out.",
      forced: (name: string) => `${name} released your lock on the cell.`,
    },
    lockLost: "You lost your lock on the cell.",
    kept: (what: string) => `${what} Your text is kept above the cells.`,
    undoSkipped: "What someone else has changed since was left as it is.",
    unsupported: "A shared spreadsheet cannot store that, so nothing was changed.",
    storageFailed: "This browser cannot keep your unsaved text. Copy it before you close the page.",
  },
};

export type SheetStrings = typeof en;
