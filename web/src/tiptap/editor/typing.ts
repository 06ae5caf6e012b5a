import { Extension, InputRule, type KeyboardShortcutCommand } from "@tiptap/core";
import { Fragment, Slice } from "@tiptap/pm/model";
import { NodeSelection, Plugin, type Transaction } from "@tiptap/pm/state";
import { keyOf } from "../model/parts.js";
import { backspace, deleteForward, enter, indent, lineBreak } from "./keys.js";
import { PasteParser } from "./paste.js";
import { defuse } from "./paste-styles.js";
import { partAt } from "./positions.js";
import { insertPart, movePart, setType, type TextType } from "./structure.js";

const MARKDOWN: [RegExp, TextType][] = [
  [/^# $/, "headline"],
  [/^#{2,3} $/, "subheading"],
  [/^> $/, "quote"],
  [/^[-*] $/, "bulletList"],
  [/^1[.)] $/, "orderedList"],
];

/** The keys, the Markdown shortcuts and the clipboard. */
export function typing(isLocked: (key: string) => boolean): Extension {
  const inLockedPart = (tr: Transaction) => isLocked(keyOf(partAt(tr.selection.$from).node));
  const run =
    (change: (tr: Transaction) => boolean): KeyboardShortcutCommand =>
    ({ editor }) => {
      const { tr } = editor.state;
      const handled = change(tr);
      if (handled) editor.view.dispatch(tr.scrollIntoView());
      return handled;
    };
  const eraseBack: KeyboardShortcutCommand = (props) =>
    (props.editor.can().undoInputRule() && props.editor.commands.undoInputRule()) ||
    run(backspace)(props);

  return Extension.create({
    name: "typing",
    addKeyboardShortcuts: () => ({
      Enter: run((tr) => enter(tr, inLockedPart(tr))),
      "Shift-Enter": run(lineBreak),
      "Mod-Enter": run((tr) => insertPart(tr, "below")),
      "Mod-Shift-Enter": run((tr) => insertPart(tr, "above")),
      Backspace: eraseBack,
      "Shift-Backspace": eraseBack,
      "Mod-Backspace": eraseBack,
      "Alt-Backspace": eraseBack,
      Delete: run(deleteForward),
      "Mod-Delete": run(deleteForward),
      "Alt-Delete": run(deleteForward),
      Tab: run((tr) => !inLockedPart(tr) && indent(tr, 1)),
      "Shift-Tab": run((tr) => !inLockedPart(tr) && indent(tr, -1)),
      "Alt-Shift-ArrowUp": run((tr) => !inLockedPart(tr) && movePart(tr, "up")),
      "Alt-Shift-ArrowDown": run((tr) => !inLockedPart(tr) && movePart(tr, "down")),
      "Mod-a": ({ editor }) => editor.commands.selectAll(),
    }),

    addInputRules: () =>
      MARKDOWN.map(
        ([find, type]) =>
          new InputRule({
            find,
            handler({ state: { tr }, range }) {
              const { parent } = tr.selection.$from;
              if (parent.type.name === "paragraph") setType(tr.delete(range.from, range.to), type);
            },
          }),
      ),

    addProseMirrorPlugins() {
      return [
        new Plugin({
          props: {
            transformCopied: wordsOnly,
            transformPastedHTML: defuse,
            clipboardParser: new PasteParser(this.editor.schema),
            handleClickOn(view, _pos, node, nodePos, { target }) {
              const onPicture = target instanceof Element && target.closest(".collabhub-picture");
              if (!onPicture || node.type.name !== "image") return false;
              view.dispatch(
                view.state.tr.setSelection(NodeSelection.create(view.state.doc, nodePos)),
              );
              view.focus();
              return true;
            },
          },
        }),
      ];
    },
  });
}

/** Words from within one part are copied without it, or a caption's would bring their image. */
function wordsOnly(slice: Slice): Slice {
  const { childCount, firstChild: part } = slice.content;
  if (childCount !== 1 || !part?.isTextblock || !slice.openStart || !slice.openEnd) return slice;
  return new Slice(Fragment.from(part.type.schema.node("paragraph", null, part.content)), 1, 1);
}
