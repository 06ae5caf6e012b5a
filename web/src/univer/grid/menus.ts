// Takes Univer's controls for what a workbook cannot store off the screen.
import {
  BORDER_LINE_CHILDREN,
  IAutoFillService,
  IMenuManagerService,
  SetRangeTextColorCommand,
  SetTextRotationCommand,
  SetTextWrapCommand,
} from "@univerjs/preset-sheets-core";
import {
  BorderType,
  CommandType,
  ICommandService,
  type Injector,
  WrapStrategy,
} from "@univerjs/presets";

const REMOVED = [
  "sheet.command.set-shrink-to-fit",
  "sheet.command.add-range-protection-from-toolbar",
  "sheet.contextMenu.permission",
  "sheet.command.add-range-protection-from-sheet-bar",
  "sheet.command.delete-worksheet-protection-from-sheet-bar",
  "sheet.command.change-sheet-protection-from-sheet-bar",
  "sheet.command.view-sheet-permission-from-sheet-bar",
  // Its settings would give each person other results.
  "sheets-formula-ui.operation.calculation-options",
  // It would hide the page's messages and unsaved text.
  "base-ui.operation.toggle-fullscreen",
  // Other controls do the same, and the toolbar needs the room for number formats.
  "sheet.menu.paste",
  "sheet.command.set-range-font-increase",
  "sheet.command.set-range-font-decrease",
  // These insert rows or columns and write into them, before the hub has given out their ids.
  "sheet.command.insert-range-move-down-confirm",
  "sheet.command.insert-range-move-right-confirm",
];

/** Clipped text, and letters stacked from top to bottom. */
const REMOVED_CHOICES = {
  [SetTextWrapCommand.id]: WrapStrategy.CLIP,
  [SetTextRotationCommand.id]: "v",
};

const DIAGONALS = [
  BorderType.TLBR,
  BorderType.TLBC_TLMR,
  BorderType.TLBR_TLBC_TLMR,
  BorderType.BLTR,
  BorderType.MLTR_BCTR,
];

const RESET_COLOR = "sheet.command.reset-range-text-color";

export const MENUS = Object.fromEntries(REMOVED.map((id) => [id, { hidden: true }]));

/** Removes what Univer has no setting for. */
export function trimMenus(injector: Injector): void {
  for (const [id, removed] of Object.entries(REMOVED_CHOICES)) {
    const customizeMenuItem = (_accessor: unknown, item: { selections: { value: unknown }[] }) => ({
      ...item,
      selections: item.selections.filter(({ value }) => value !== removed),
    });
    injector.get(IMenuManagerService).mergeMenu({ [id]: { customizeMenuItem } } as never);
  }

  const straight = BORDER_LINE_CHILDREN.filter(({ value }) => !DIAGONALS.includes(value));
  BORDER_LINE_CHILDREN.splice(0, Infinity, ...straight);

  // Its "Reset" would store the colour of my theme, where a cell should have none.
  const commands = injector.get(ICommandService);
  commands.unregisterCommand(RESET_COLOR);
  commands.registerCommand({
    id: RESET_COLOR,
    type: CommandType.COMMAND,
    handler: () => commands.executeCommand(SetRangeTextColorCommand.id, { value: null }),
  });

  // The menu after a fill would take it back by index, over whatever others have done since.
  const autoFill = injector.get(IAutoFillService);
  autoFill.showMenu$.subscribe(
    (shown) => shown && queueMicrotask(() => autoFill.setShowMenu(false)),
  );
}
