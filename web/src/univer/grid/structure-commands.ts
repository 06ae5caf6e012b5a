import {
  CopySheetCommand,
  InsertColByRangeCommand,
  InsertRowByRangeCommand,
  InsertSheetCommand,
  RemoveColByRangeCommand,
  RemoveRowByRangeCommand,
  RemoveSheetCommand,
  SetWorksheetActiveOperation,
  SetWorksheetNameCommand,
  SetWorksheetOrderCommand,
} from "@univerjs/preset-sheets-core";
import {
  CommandType,
  Direction,
  generateRandomId,
  type IRange,
  LocaleService,
} from "@univerjs/presets";
import { type AxisName, idsOf, runsOf } from "../model/axis.js";
import { duplicateOps, lookAlikeOps } from "../model/copying.js";
import type { Sheet } from "../model/layout.js";
import type { SheetOp } from "../model/ops.js";
import type { Desk } from "../sync/desk.js";
import type { Engine } from "./engine.js";

/** The parameters of the commands that are replaced. Each has only some of them. */
interface Params {
  subUnitId?: string;
  range: IRange;
  direction: Direction;
  name: string;
  order: number;
}

/**
 * Replaces Univer's commands on rows, columns and sheets by ones that only send an op. The grid
 * changes when the hub's answer comes, for the author as for everyone else.
 */
export class StructureCommands {
  readonly #engine: Engine;
  readonly #desk: Desk;

  constructor(engine: Engine, desk: Desk) {
    this.#engine = engine;
    this.#desk = desk;
    this.#replace(InsertRowByRangeCommand, (sheet, params) => this.#insert(sheet, "rows", params));
    this.#replace(InsertColByRangeCommand, (sheet, params) =>
      this.#insert(sheet, "columns", params),
    );
    this.#replace(RemoveRowByRangeCommand, (sheet, params) => this.#remove(sheet, "rows", params));
    this.#replace(RemoveColByRangeCommand, (sheet, params) =>
      this.#remove(sheet, "columns", params),
    );
    this.#replace(InsertSheetCommand, () => this.#addSheet((id) => this.#blankSheetOps(id)));
    this.#replace(CopySheetCommand, (sheet) =>
      this.#addSheet((id) => duplicateOps(desk.book, desk.extent, sheet, id)),
    );
    this.#replace(RemoveSheetCommand, ({ id }) => desk.edit([{ op: "removeSheet", sheet: id }]));
    this.#replace(SetWorksheetNameCommand, (sheet, { name }) => {
      if (name !== sheet.name) desk.edit([{ op: "setSheet", sheet: sheet.id, props: { name } }]);
    });
    this.#replace(SetWorksheetOrderCommand, ({ id }, { order }) => {
      const after = desk.book.layout.order.filter((other) => other !== id)[order - 1] ?? null;
      desk.edit([{ op: "moveSheet", sheet: id, after }]);
    });
  }

  #replace({ id }: { id: string }, action: (sheet: Sheet, params: Params) => unknown): void {
    const engine = this.#engine;
    engine.commands.unregisterCommand(id);
    engine.commands.registerCommand({
      id,
      type: CommandType.COMMAND,
      handler: (_accessor, params?: Params) => {
        const sheet = this.#desk.book.layout.sheets.get(
          params?.subUnitId ?? engine.activeSheet.getSheetId(),
        );
        if (!sheet || this.#desk.readOnly) return false;
        action(sheet, params as Params);
        return true;
      },
    });
  }

  async #insert(sheet: Sheet, axis: AxisName, { range, direction }: Params): Promise<void> {
    const desk = this.#desk;
    const [first, last] = endsOf(range, axis);
    const after = first > 0 ? sheet[axis].idAt(first - 1) : null;
    const goesBefore = direction === Direction.UP || direction === Direction.LEFT;
    const model = goesBefore || after === null ? sheet[axis].idAt(first) : after;
    const run = await desk.insert({
      op: "insert",
      sheet: sheet.id,
      axis,
      after,
      count: last - first + 1,
    });
    const now = desk.book.layout.sheets.get(sheet.id);
    if (!run || !now) return;
    // Only the hub's answer gives the ids to style.
    const ops = lookAlikeOps(desk.book, desk.extent, {
      sheet: now,
      axis,
      model,
      ids: idsOf([run]),
    });
    if (ops.length) desk.send(ops);
  }

  #remove(sheet: Sheet, axis: AxisName, { range }: Params): void {
    const ids = runsOf(sheet[axis].idsBetween(...endsOf(range, axis)));
    this.#desk.edit([{ op: "remove", sheet: sheet.id, axis, ids }]);
  }

  #blankSheetOps(id: string): SheetOp[] {
    const { workbook, injector } = this.#engine;
    const { layout } = this.#desk.book;
    const stem = injector.get(LocaleService).t("sheets.tabs.sheet");
    const props = { name: layout.freeName(workbook.generateNewSheetName(stem)) };
    return [{ op: "addSheet", sheet: id, after: layout.order.at(-1) ?? null, props }];
  }

  async #addSheet(opsFor: (id: string) => SheetOp[]): Promise<void> {
    const id = generateRandomId(8);
    const isAdded = await this.#desk.edit(opsFor(id));
    const isTyping = this.#engine.editor.isVisible().visible;
    if (isAdded && !isTyping) this.#engine.show(SetWorksheetActiveOperation, id);
  }
}

function endsOf(range: IRange, axis: AxisName): [first: number, last: number] {
  return axis === "rows" ? [range.startRow, range.endRow] : [range.startColumn, range.endColumn];
}
