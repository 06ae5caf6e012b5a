import { ReplaceTextRunsCommand } from "@univerjs/preset-sheets-core";
import type { IStyleData } from "@univerjs/presets";
import { keyOf, placeOf, WHOLE } from "../model/keys.js";
import type { Patch, Props } from "../model/ops.js";
import { propsIn, propsOf, textStyleOf } from "../model/styles.js";
import type { Desk } from "../sync/desk.js";
import { type Engine, veto } from "./engine.js";
import type { Typist } from "./typist.js";

const INLINE_FORMAT = "doc.command.set-inline-format";

const SWITCHES: Record<string, string> = {
  bold: "bold",
  italic: "italic",
  underline: "underline",
  strikethrough: "strike",
};

const CHOICES: Record<string, (value: never) => IStyleData> = {
  fontsize: (fs: number) => ({ fs: Number(fs) }),
  "font-family": (ff: string) => ({ ff }),
  "text-color": (rgb: string) => ({ cl: { rgb } }),
};

/** A cell has one style, so a format that is chosen while typing goes to the whole of it. */
export function widenInlineFormats(engine: Engine, desk: Desk, typist: Typist): void {
  engine.commands.beforeCommandExecuted(({ id, params }) => {
    if (!id.startsWith(INLINE_FORMAT)) return;
    const { key } = typist;
    const place = key && placeOf(key);
    if (!place) veto();
    const shown = () => ({
      ...desk.book.style(keyOf(place.sheet, WHOLE, place.column)),
      ...desk.book.style(keyOf(place.sheet, place.row, WHOLE)),
      ...desk.book.style(key),
    });
    const { value } = (params ?? {}) as { value?: unknown };
    const props = patchFor(id.slice(INLINE_FORMAT.length + 1), value, shown());
    if (props) {
      desk.edit([{ op: "style", targets: [key], props }]);
      showInEditor(engine, shown());
    } else desk.notify({ type: "unsupported" });
    veto();
  });
}

function patchFor(format: string, value: unknown, shown: Props): Patch | undefined {
  const name = SWITCHES[format];
  if (name) return { [name]: !shown[name] };
  const style = CHOICES[format]?.(value as never);
  const chosen = (name: string) => [name, propsOf(style)[name] ?? null];
  return style && Object.fromEntries(Object.keys(style).flatMap(propsIn).map(chosen));
}

/** The runs of a formula are its colours, and stay. */
function showInEditor(engine: Engine, props: Props): void {
  const editor = engine.cellEditor;
  const dataStream = editor?.getDocumentData().body?.dataStream.slice(0, -2);
  if (!editor || !dataStream || dataStream.startsWith("=")) return;
  const textRuns = [{ st: 0, ed: dataStream.length, ts: textStyleOf(props) }];
  engine.commands.syncExecuteCommand(ReplaceTextRunsCommand.id, {
    unitId: editor.getEditorId(),
    body: { dataStream, textRuns },
    textRanges: editor.getSelectionRanges(),
  });
}
