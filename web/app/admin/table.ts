import { locale } from "../i18n/language.js";
import { type Child, h } from "../ui/dom.js";
import { strings } from "./i18n/strings.js";

/** A document can have far more locks than a page can redraw. The command line lists them all. */
const MAX_ROWS = 1000;

export type Column<Row> = [heading: string, cell: (row: Row) => Child];

export function table<Row>(
  { heading, none }: { heading: string; none: string },
  rows: Row[],
  columns: Column<Row>[],
): HTMLElement {
  if (rows.length === 0) return h("p", { className: "quiet" }, none);
  const headings = columns.map(([text]) => (text ? h("th", { scope: "col" }, text) : h("td")));
  const line = (row: Row) =>
    h("tr", {}, ...columns.map(([label, cell]) => h("td", { "data-label": label }, cell(row))));
  const head = h("thead", {}, h("tr", {}, ...headings));
  const body = h("tbody", {}, ...rows.slice(0, MAX_ROWS).map(line));
  const shown = h("table", { ariaLabel: heading }, head, body);
  return h("div", {}, shown, notShown(rows.length - MAX_ROWS));
}

export function notShown(left = 0): Child {
  return left > 0 && h("p", { className: "quiet" }, strings().more(count(left)));
}

/** A name with the id that it stands for. Each is isolated, so that it cannot reorder the other. */
export function named(name: string, id: string): HTMLElement {
  return h("span", { className: "named" }, h("bdi", {}, name), h("small", {}, h("bdi", {}, id)));
}

export function count(value: number): string {
  return value.toLocaleString(locale());
}

export function time(value: number): string {
  return new Date(value).toLocaleString(locale(), { dateStyle: "short", timeStyle: "medium" });
}
