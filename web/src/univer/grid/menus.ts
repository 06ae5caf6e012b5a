/** Univer's controls for what a workbook cannot store. */
const REMOVED = [
  "sheet.command.set-shrink-to-fit",
  "sheet.command.add-range-protection-from-toolbar",
  "sheet.contextMenu.permission",
  "sheet.command.add-range-protection-from-sheet-bar",
  "sheet.command.delete-worksheet-protection-from-sheet-bar",
  "sheet.command.change-sheet-protection-from-sheet-bar",
  "sheet.command.view-sheet-permission-from-sheet-bar",
];

export const MENUS = Object.fromEntries(REMOVED.map((id) => [id, { hidden: true }]));
