import type { Unsaved, Workbook } from "../../src/univer/index.js";
import { locale, t } from "../i18n/language.js";
import type { View } from "../shell/view.js";
import { button } from "../ui/controls.js";
import { h, whenChanged } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toast.js";
import { copyFrom } from "../ui/transfer.js";
import { strings } from "./i18n/strings.js";

/** A refused paste can be megabytes, which would stall the layout. */
const LONGEST_PREVIEW = 2000;

/** Offers back each edit that could not be saved. */
export function unsavedView(workbook: Workbook): View {
  const text = strings().unsaved;
  const element = h("ul", { className: "unsaved", ariaLabel: text.heading });

  function entry({ id, text: content, place, cells, restorable }: Unsaved): HTMLElement {
    const where = place ?? text.noPlace;
    const label = cells > 1 ? text.cells(where, cells.toLocaleString(locale())) : where;
    const value = content.slice(0, LONGEST_PREVIEW);
    const area = h("textarea", { readOnly: true, rows: 1, value, ariaLabel: label });
    const andReturn = (act: () => unknown) => () => {
      act();
      workbook.focus();
    };
    const restore = {
      label: place ? text.restore : text.restoreHere,
      run: andReturn(() => workbook.restore(id)),
    };
    async function copy() {
      area.value = content;
      toast((await copyFrom(area)) ? t.clipboard.copied : t.clipboard.refused);
    }
    const buttons = h(
      "div",
      { className: "buttons" },
      restorable && button(restore, "primary"),
      button({ label: t.rescue.copy, run: copy }),
      button({ label: text.discard, run: andReturn(() => workbook.discard(id)) }),
    );
    return h("li", {}, icon("alert"), h("strong", {}, label), area, buttons);
  }

  const draw = whenChanged((unsaved: readonly Unsaved[]) => {
    element.replaceChildren(...unsaved.map(entry));
    element.hidden = unsaved.length === 0;
  });
  return { element, update: () => draw(workbook.unsaved) };
}
