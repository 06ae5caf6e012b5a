import type { Json } from "../../src/index.js";
import type { HistoryEntry } from "../hub.js";
import { locale, t } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import { button } from "../ui/controls.js";
import { h, uniqueId } from "../ui/dom.js";
import type { Past } from "./past.js";

/** A value can be megabytes, which would stall the layout. */
const LONGEST_PREVIEW = 2000;

export type Restore = (key: string, value: Json) => void;

/** One change of one key. Without `restore`, its versions can only be read. */
export function entryOf(entry: HistoryEntry, past: Past, restore?: Restore): HTMLElement {
  const { key, at, unlocked, value, previous, partial } = entry;
  const text = t.history;
  const date = new Date(at);
  const when = date.toLocaleString(locale(), { dateStyle: "medium", timeStyle: "medium" });
  const heading = h(
    "p",
    {},
    h("strong", {}, nameOf(entry)),
    " · ",
    key === "*" ? text.everything : past.placeOf(key),
  );
  const time = h("small", {}, h("time", { dateTime: date.toISOString() }, when));
  const item = h("li", { tabIndex: -1 }, heading, time);
  if (unlocked) {
    item.append(h("p", { className: "note" }, text.unlocked(nameOf(unlocked))));
    return item;
  }

  function row(label: string, value: Json | undefined) {
    const version = value === undefined ? undefined : past.read(key, value);
    if (version && version.text === undefined) return undefined;
    const words = version?.text ?? "";
    const preview = words.length > LONGEST_PREVIEW ? `${words.slice(0, LONGEST_PREVIEW)}…` : words;
    const className = words ? "words" : "quiet";
    const shown = h("span", { id: uniqueId(), className }, preview || text.nothing);
    const run = () => restore?.(key, value as Json);
    const offer = restore && version?.restorable ? button({ label: text.restore, run }) : undefined;
    offer?.setAttribute("aria-describedby", shown.id);
    return { words, element: h("div", {}, h("dt", {}, label), h("dd", {}, shown, offer)) };
  }

  const [after, before] = [row(text.after, value), row(text.before, previous)];
  if (!after || !before) return item;
  item.append(h("dl", {}, after.element, !partial && before.element));
  if (value !== undefined && previous !== undefined && after.words === before.words) {
    item.append(h("small", { className: "note" }, text.sameText));
  }
  return item;
}
