import { type IUndoRedoItem, LocalUndoRedoService } from "@univerjs/presets";
import type { Direction } from "../model/history.js";

/** The id of the one workbook in an instance of Univer. */
export const UNIT = "workbook";

export const TRAVEL_COMMAND = "collabhub.command.travel";

const PLACEHOLDER: IUndoRedoItem = {
  unitID: UNIT,
  undoMutations: [{ id: TRAVEL_COMMAND, params: { direction: "undo" } }],
  redoMutations: [{ id: TRAVEL_COMMAND, params: { direction: "redo" } }],
};

/**
 * Univer's history is by index, which another person's insert would corrupt. This keeps it for the
 * text in a cell's editor, and leads the workbook's buttons and shortcuts to `TRAVEL_COMMAND`.
 */
export class UndoButtons extends LocalUndoRedoService {
  override pushUndoRedo(item: IUndoRedoItem): void {
    if (item.unitID !== UNIT) super.pushUndoRedo(item);
  }

  enable(isPossible: (direction: Direction) => boolean): void {
    const stacks = { undo: this._undoStacks, redo: this._redoStacks };
    for (const direction of ["undo", "redo"] as const) {
      const stack = isPossible(direction) ? [PLACEHOLDER] : [];
      if (stacks[direction].get(UNIT)?.length === stack.length) continue;
      stacks[direction].set(UNIT, stack);
      this._updateStatus();
    }
  }
}
