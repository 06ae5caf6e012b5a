import {
  DeviceInputEventType,
  DocIMEInputManagerService,
  type IEditorBridgeService,
  IEditorService,
  IRenderManagerService,
  KeyCode,
  ReplaceTextRunsCommand,
  RichTextEditingMutation,
  SelectionMoveType,
  SetActivateCellEditOperation,
  SetCellEditVisibleOperation,
  SheetCellEditorResizeService,
} from "@univerjs/preset-sheets-core";
import {
  DOCS_NORMAL_EDITOR_UNIT_ID_KEY as CELL_EDITOR,
  FOCUSING_FX_BAR_EDITOR,
  DOCS_FORMULA_BAR_EDITOR_UNIT_ID_KEY as FORMULA_BAR,
  type ICommandInfo,
  IContextService,
} from "@univerjs/presets";
import { EVERYTHING } from "../../protocol.js";
import { contentOfTyped, plainText } from "../model/cells.js";
import { fromA1, toA1 } from "../model/formula.js";
import { type Keepsake, keepsakeOf } from "../model/keepsake.js";
import type { Layout } from "../model/layout.js";
import { contentOp, type SheetOp, same } from "../model/ops.js";
import type { Desk } from "../sync/desk.js";
import type { Interruption } from "../sync/notices.js";
import { type Engine, rectangleOf, veto } from "./engine.js";
import type { Remainder } from "./remainder.js";
import { primaryAt } from "./selection.js";
import { UNIT } from "./undo-buttons.js";

/** One edit of one cell. */
interface Edit {
  key: string;
  /** What had arrived when it began. */
  base: number;
  epoch: string | undefined;
  session: string | undefined;
  original: unknown;
  /** The layout in which `text` names its references. */
  layout: Layout;
  /** Undefined until something is typed. */
  text?: string;
  /** The formula as `follow` has rewritten it, until Univer colours a later one. */
  moved?: string;
  /** The editor has closed, and Univer is about to put the text into the cell. */
  ending?: boolean;
}

type Anchor = Parameters<IEditorBridgeService["setEditCell"]>[0];
type Colouring = { body: { dataStream: string } };

/** Any of these during an edit keeps its lock. */
const ACTIVITY = ["keydown", "pointerdown", "wheel", "beforeinput", "compositionupdate"];

/** What keys, a composition, the clipboard and the fx button do to the text of an editor. */
const INPUT =
  /^doc\.command[.-](insert-text|cover-content|replace-selection|ime-input|inner-(paste|cut)|break-line|delete-)/;

/** Follows the edit of a cell from its lock to its write, and keeps the text if it is cut short. */
export class Typist {
  readonly #engine: Engine;
  readonly #desk: Desk;
  readonly #onChange: () => void;
  #edit: Edit | undefined;
  /** Univer places the editor by this object, and has no other way to move it with its text. */
  #anchor: Anchor | undefined;
  /** Univer cannot take up a composition in the middle, so one that was refused stays refused. */
  #composition: "begun" | "refused" | undefined;
  readonly #remainder: Remainder;

  constructor(
    engine: Engine,
    desk: Desk,
    remainder: Remainder,
    signal: AbortSignal,
    onChange: () => void,
  ) {
    this.#engine = engine;
    this.#desk = desk;
    this.#onChange = onChange;
    this.#remainder = remainder;
    engine.commands.beforeCommandExecuted((command) => this.#inspect(command));
    engine.commands.onCommandExecuted(
      ({ id }) => id === RichTextEditingMutation.id && this.#readText(),
    );
    engine.editor.visible$.subscribe(({ visible }) => visible && this.#begin());
    engine.workbook.activeSheet$.subscribe(() => queueMicrotask(() => this.#ensureSelection()));
    for (const type of ACTIVITY) {
      addEventListener(type, () => this.#edit && desk.doc.touch(), { capture: true, signal });
    }
    const options = { capture: true, signal };
    addEventListener("compositionstart", () => (this.#composition = "begun"), options);
    addEventListener("compositionend", () => this.#endComposition(), options);
    const isInCell = ({ target }: Event) => (target as Element).id === `__editor_${CELL_EDITOR}`;
    for (const type of ["keydown", "beforeinput", "compositionstart"]) {
      addEventListener(type, (event) => isInCell(event) && this.#leaveBar(), options);
    }
  }

  get isEditing(): boolean {
    return this.#edit !== undefined;
  }

  /** The cell that is being edited. */
  get key(): string | undefined {
    return this.#edit?.key;
  }

  get isCommitting(): boolean {
    return !!this.#edit?.ending;
  }

  get draft(): { key: string; text: string } | undefined {
    const { key, text } = this.#edit ?? {};
    return key === undefined || text === undefined ? undefined : { key, text };
  }

  /** What I have typed so far. */
  get keepsake(): Keepsake | undefined {
    return this.#edit && keepsakeOfEdit(this.#edit);
  }

  /** Closes the editor as if the user had clicked elsewhere. */
  finish(): void {
    if (this.#edit && !this.#edit.ending) this.#closeEditor();
  }

  /** Writes what the edit has put into the grid, and unlocks in the same change. */
  commit(ops: SheetOp[]): void {
    const edit = this.#edit;
    if (!edit || !ops.length) {
      this.release();
      return;
    }
    this.#edit = undefined;
    const options = { base: edit.base, unlock: !this.#holdsEverything, precious: true };
    this.#desk.edit(ops, options).then((ok) => ok || this.#unlock(edit.key));
  }

  /** Ends an edit that can no longer be saved. Call it before the grid shows why. */
  check(): void {
    const edit = this.#edit;
    const reason = edit && !edit.ending && this.#obstacle(edit);
    if (!reason) return;
    const { keepsake } = this;
    const { doc, shelf, notify } = this.#desk;
    const name = this.#desk.rivalFor(edit.key)?.name ?? doc.lockOf(edit.key).loss?.by?.name;
    this.#edit = undefined;
    if (keepsake) shelf.add(keepsake);
    // A lock expires only after its holder has stopped typing.
    if (reason !== "expired") this.#keepRemainder(edit, keepsake);
    this.#composition &&= "refused";
    this.#closeEditor(KeyCode.ESC);
    queueMicrotask(() => this.#unlock(edit.key));
    notify({ type: "interrupted", reason, name, kept: !!keepsake });
  }

  #keepRemainder(edit: Edit, kept: Keepsake | undefined): void {
    const editors = this.#engine.injector.get(IEditorService);
    const editor = editors.getEditor(this.#isInBar ? FORMULA_BAR : CELL_EDITOR) || undefined;
    const text = this.#editorText;
    const caret = Math.min(editor?.getSelectionRanges()[0]?.endOffset ?? Infinity, text.length);
    this.#remainder.open({ text, caret }, (text) => {
      const earlier = kept;
      kept = keepsakeOfEdit({ ...edit, text });
      this.#desk.shelf.replace(earlier, kept);
    });
  }

  /** Moves the editor, and the references in it, to where their cells are now. */
  follow(layout: Layout): void {
    const edit = this.#edit;
    if (!edit) {
      this.#followSelection();
      return;
    }
    if (edit.layout === layout) return;
    const earlier = edit.layout;
    const [from, to] = [earlier.locate(edit.key), layout.locate(edit.key)];
    const worksheet = to && this.#engine.worksheet(to.sheet.id);
    if (!from || !worksheet) return;
    edit.layout = layout;
    const { editor, injector } = this.#engine;
    if (this.#anchor) this.#anchor.primary = primaryAt(worksheet, to.row, to.column);
    editor.updateEditLocation(to.row, to.column);
    editor.refreshEditCellPosition();
    injector.get(SheetCellEditorResizeService).fitTextSize();

    const text = this.#editorText;
    if (!text.startsWith("=")) return;
    const move = (text: string) => toA1(fromA1(text, from.sheet, earlier), to.sheet, layout);
    const moved = move(text);
    if (moved === toA1(fromA1(text, from.sheet, earlier), from.sheet, earlier)) return;
    edit.moved = moved;
    this.#replaceText(moved, (offset) =>
      Math.min(move(text.slice(0, offset)).length, moved.length),
    );
  }

  /** The next edit goes to the anchor, which Univer does not move with the selection. */
  #followSelection(): void {
    const { editor, selections, activeSheet } = this.#engine;
    const primary = selections.getCurrentLastSelection()?.primary;
    if (primary && this.#anchor?.sheetId === activeSheet.getSheetId()) {
      this.#anchor.primary = primary;
    }
    editor.refreshEditCellState();
  }

  /** The two editors exchange keystrokes by offset, so they must hold the same text. */
  #replaceText(text: string, moveOffset: (offset: number) => number): void {
    const editors = this.#engine.injector.get(IEditorService);
    const [active, passive] = this.#isInBar
      ? [FORMULA_BAR, CELL_EDITOR]
      : [CELL_EDITOR, FORMULA_BAR];
    const editor = editors.getEditor(active) || undefined;
    const ranges = editor?.getSelectionRanges().map(({ startOffset, endOffset, collapsed }) => ({
      startOffset: moveOffset(startOffset),
      endOffset: moveOffset(endOffset),
      collapsed,
    }));
    (editors.getEditor(passive) || undefined)?.replaceText(text, false);
    editor?.replaceText(text, ranges?.length ? ranges : true);
  }

  get #isInBar(): boolean {
    return this.#engine.injector.get(IContextService).getContextValue(FOCUSING_FX_BAR_EDITOR);
  }

  get #editorText(): string {
    return plainText(this.#engine.cellEditor?.getDocumentData().body?.dataStream ?? "");
  }

  get #holdsEverything(): boolean {
    return this.#desk.doc.lockOf(EVERYTHING).state === "mine";
  }

  #keyAtEditor(): string | undefined {
    const at = this.#engine.editor.getEditLocation();
    return at ? this.#desk.book.layout.sheets.get(at.sheetId)?.keyAt(at.row, at.column) : undefined;
  }

  #inspect({ id, params }: Readonly<ICommandInfo>): void {
    if (id === SetActivateCellEditOperation.id) {
      this.#anchor = params as Anchor;
      this.#leaveBar();
    }
    if (id === ReplaceTextRunsCommand.id) this.#checkColouring(params as Colouring);
    // Univer types into an editor that did not open, and that would spoil the next edit.
    if (INPUT.test(id) && !this.#engine.editor.isVisible().visible) {
      this.#composition &&= "refused";
      veto();
    }
    if (id !== SetCellEditVisibleOperation.id) return;
    const edit = this.#edit;
    if ((params as { visible: boolean }).visible) {
      if (edit && !edit.ending) return;
      const key = this.#keyAtEditor();
      if (this.#composition === "refused" || this.#remainder.isOpen) veto();
      if (this.#desk.readOnly || this.#desk.isBlocked((locked) => locked === key)) {
        this.#composition &&= "refused";
        veto();
      }
    } else if (edit) {
      edit.ending = true;
      // Univer may first go back to the cell's sheet. If it then writes nothing, nothing changed.
      setTimeout(() => this.#edit === edit && this.release());
    }
  }

  /** Univer colours a rewritten formula late, by putting it back over any key pressed since. */
  #checkColouring({ body }: Colouring): void {
    const edit = this.#edit;
    if (edit?.moved === undefined) return;
    if (body.dataStream !== edit.moved) edit.moved = undefined;
    else if (this.#editorText !== edit.moved) veto();
  }

  #endComposition(): void {
    this.#composition = undefined;
    if (this.#engine.editor.isVisible().visible) return;
    // Univer would throw when it looks for the undo step of text that never went in.
    const renders = this.#engine.injector.get(IRenderManagerService);
    for (const id of [CELL_EDITOR, FORMULA_BAR]) {
      renders.getRenderUnitById(id)?.with(DocIMEInputManagerService).setActiveRange(null);
    }
  }

  /** Univer leaves the formula bar only when an edit ends, and so never if it was refused. */
  #leaveBar(): void {
    if (!this.#isInBar || this.#engine.editor.isVisible().visible) return;
    this.#engine.injector.get(IContextService).setContextValue(FOCUSING_FX_BAR_EDITOR, false);
  }

  /** Univer refuses keys as "protected" while a formula points at a sheet that has no selection. */
  #ensureSelection(): void {
    if (!this.#edit || this.#edit.ending) return;
    const { selections, activeSheet } = this.#engine;
    if (selections.getCurrentLastSelection()) return;
    const first = { range: rectangleOf([0, 0, 0, 0]), primary: primaryAt(activeSheet, 0, 0) };
    selections.setSelections(UNIT, activeSheet.getSheetId(), [first], SelectionMoveType.ONLY_SET);
  }

  #begin(): void {
    if (this.#edit?.ending) this.release();
    const key = this.#keyAtEditor();
    if (this.#edit || !key) return;
    const { doc, book } = this.#desk;
    const { seq, epoch } = doc;
    const origin = { base: seq, epoch, session: doc.me?.session };
    this.#edit = { key, ...origin, original: book.content(key), layout: book.layout };
    if (!this.#holdsEverything) doc.lock(key);
    this.#onChange();
  }

  #readText(): void {
    // The formula bar passes its text on to the cell's editor after this.
    queueMicrotask(() => {
      const edit = this.#edit;
      if (!edit || edit.ending || edit.text === this.#editorText) return;
      edit.text = this.#editorText;
      this.#desk.doc.touch();
      this.#desk.shelf.backUp();
      this.#onChange();
    });
  }

  #obstacle({ key, epoch, session, original }: Edit): Interruption | undefined {
    const { doc, book, readOnly } = this.#desk;
    if (readOnly) return "read-only";
    const forked = epoch !== doc.epoch && session !== doc.me?.session;
    if (forked || !book.layout.isWritable(key)) return "removed";
    if (this.#desk.rivalFor(key)) return "locked";
    return (
      doc.lockOf(key).loss?.reason ?? (same(book.content(key), original) ? undefined : "changed")
    );
  }

  #closeEditor(keycode?: KeyCode): void {
    const eventType = keycode ? DeviceInputEventType.Keyboard : DeviceInputEventType.PointerDown;
    this.#engine.editor.disableForceKeepVisible();
    const params = { unitId: UNIT, visible: false, eventType, keycode };
    this.#engine.commands.syncExecuteCommand(SetCellEditVisibleOperation.id, params);
  }

  /** Ends the edit without a write. */
  release(): void {
    const edit = this.#edit;
    if (!edit) return;
    this.#edit = undefined;
    this.#unlock(edit.key);
    this.#desk.shelf.backUp();
    this.#onChange();
  }

  #unlock(key: string): void {
    if (this.#edit?.key !== key) this.#desk.doc.unlock(key);
  }
}

function keepsakeOfEdit({ key, text, layout, epoch }: Edit): Keepsake | undefined {
  const at = layout.locate(key);
  if (!at || !text) return undefined;
  return keepsakeOf([contentOp(key, contentOfTyped(text, at.sheet, layout))], layout, epoch);
}
