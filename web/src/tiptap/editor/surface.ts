import { Editor, Extension } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { type EditorState, type Plugin, Selection, type Transaction } from "@tiptap/pm/state";
import { newId } from "../../ids.js";
import { type Edit, editBetween, touchedKeys } from "../model/edit.js";
import type { Caret, Direction } from "../model/history.js";
import { keyOf } from "../model/parts.js";
import type { Desk } from "../sync/desk.js";
import { identifyParts } from "./identify.js";
import { caretAt, partAt, resolveCaret, selectedParts } from "./positions.js";
import { ARTICLE_SCHEMA } from "./schema.js";
import { showParts } from "./show.js";
import { typing } from "./typing.js";

declare module "@tiptap/core" {
  interface Commands<ReturnType> {
    articleHistory: {
      undo: () => ReturnType;
      redo: () => ReturnType;
    };
  }
}

/** Marks a transaction that shows the manuscript, and so is no edit of it. */
const SHOWING = "collabhubShowing";
const TRAVEL = "collabhubTravel";
const HISTORY_INPUTS = new Map<string, Direction>([
  ["historyUndo", "undo"],
  ["historyRedo", "redo"],
]);

/** The Tiptap editor: it shows parts, and turns what the user does into edits of the manuscript. */
export class Surface {
  readonly editor: Editor;
  /** The desk is made later, from this editor's schema. */
  readonly #desk: () => Desk;
  /** Stands in while the article has no parts, and becomes its first one when it is typed in. */
  #blank: Node | undefined;

  constructor(desk: () => Desk, plugins: Plugin[]) {
    this.#desk = desk;
    const isLocked = (key: string) => desk().locks.foreign(key) !== undefined;
    this.editor = new Editor({
      element: null,
      editable: false,
      injectCSS: false,
      content: { type: "doc", content: [{ type: "paragraph" }] },
      enableCoreExtensions: { keymap: false, delete: false },
      coreExtensionOptions: { tabindex: { value: "0" } },
      extensions: [...ARTICLE_SCHEMA, typing(isLocked), this.#extension(plugins)],
      editorProps: { handleDOMEvents: { beforeinput: (_view, event) => this.#beforeInput(event) } },
    });
    this.editor.on("beforeTransaction", ({ transaction, nextState }) => {
      if (!transaction.getMeta(SHOWING)) this.#record(transaction, nextState.doc);
    });
  }

  /** Shows `parts`. `annotate` may add to the same transaction, and says whether it did. */
  show(parts: readonly Node[], annotate: (state: EditorState, tr: Transaction) => boolean): void {
    const { view, schema } = this.editor;
    if (parts.length) this.#blank = undefined;
    else this.#blank ??= schema.node("headline", { id: newId() });
    const tr = showParts(view.state, this.#blank ? [this.#blank] : parts);
    const annotated = annotate(view.state, tr);
    if (tr.docChanged || annotated)
      view.dispatch(tr.setMeta(SHOWING, true).setMeta("preventUpdate", true));
  }

  /** The browser reports a moved caret late, and redrawing before then would put it back. */
  readSelection(): void {
    const { view } = this.editor;
    if (view.hasFocus()) view.dom.ownerDocument.dispatchEvent(new Event("selectionchange"));
  }

  goTo(caret: Caret): void {
    const { view } = this.editor;
    const $pos = resolveCaret(view.state.doc, caret);
    if ($pos) view.dispatch(view.state.tr.setSelection(Selection.near($pos)).scrollIntoView());
  }

  #extension(plugins: Plugin[]): Extension {
    const travel =
      (direction: Direction) =>
      () =>
      ({ tr }: { tr: Transaction }) => {
        tr.setMeta(TRAVEL, direction);
        return !this.#desk().readOnly && this.#desk().history.peek(direction) !== undefined;
      };
    // The key is taken even with nothing to undo, or the browser would try its own history.
    const onKey = (direction: Direction) => () => this.#travel(direction);
    return Extension.create({
      name: "article",
      addCommands: () => ({ undo: travel("undo"), redo: travel("redo") }),
      addKeyboardShortcuts: () => ({
        "Mod-z": onKey("undo"),
        "Mod-Shift-z": onKey("redo"),
        "Mod-y": onKey("redo"),
      }),
      addProseMirrorPlugins: () => plugins,
      dispatchTransaction: ({ transaction, next }) => {
        if (this.#admit(transaction)) next(transaction);
        const direction = transaction.getMeta(TRAVEL);
        if (direction) this.#travel(direction);
      },
    });
  }

  #admit(tr: Transaction): boolean {
    if (!tr.docChanged || tr.getMeta(SHOWING)) return true;
    identifyParts(tr);
    return this.#desk().permits(touchedKeys(this.#editTo(tr.doc)));
  }

  #record(tr: Transaction, doc: Node): void {
    const { state } = this.editor;
    if (doc.eq(state.doc)) return;
    const time = tr.getMeta("uiEvent") ? undefined : tr.time;
    this.#desk().record(this.#editTo(doc), caretAt(state.selection.$head), time);
    this.#blank = undefined;
  }

  #editTo(doc: Node): Edit {
    const { state } = this.editor;
    const current = keyOf(partAt(state.selection.$from).node);
    // When two parts change places, the one with the caret has moved, and a locked one has not.
    const weight = (key: string) =>
      this.#desk().locks.foreign(key) ? doc.childCount : key === current ? 0.5 : 1;
    return editBetween(this.#blank ? [] : state.doc.children, doc.children, weight);
  }

  #travel(direction: Direction): true {
    const caret = this.#desk().travel(direction, caretAt(this.editor.state.selection.$head));
    if (caret) this.goTo(caret);
    return true;
  }

  /** Keeps the browser's hands off a locked part. The caret may go there, to read and to copy. */
  #beforeInput(event: InputEvent): boolean {
    const direction = HISTORY_INPUTS.get(event.inputType);
    this.readSelection();
    const refused = direction
      ? this.#travel(direction)
      : !this.#desk().permits(selectedParts(this.editor.state.selection).map(keyOf));
    if (refused) event.preventDefault();
    return refused;
  }
}
