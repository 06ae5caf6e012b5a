// Styles between the workbook's properties and Univer's.
import type {
  IBorderData,
  IBorderStyleData,
  IStyleData,
  ITextStyle,
  Nullable,
} from "@univerjs/presets";
import type { Props } from "./ops.js";

// Each name is at the index that is its number in Univer.
const ALIGNS = [undefined, "left", "center", "right", "justify"];
const VALIGNS = [undefined, "top", "middle", "bottom"];
const LINES = [
  undefined,
  "thin",
  "hair",
  "dotted",
  "dashed",
  "dashDot",
  "dashDotDot",
  "double",
  "medium",
  "mediumDashed",
  "mediumDashDot",
  "mediumDashDotDot",
  "slantDashDot",
  "thick",
];
const OVERFLOW = 1;
const WRAP = 3;

const SIDES = [
  ["borderTop", "t"],
  ["borderRight", "r"],
  ["borderBottom", "b"],
  ["borderLeft", "l"],
] as const;

/** The names that spreadsheets put on the clipboard. */
const NAMED_COLORS = new Map(
  Object.entries({
    black: "#000000",
    windowtext: "#000000",
    white: "#ffffff",
    red: "#ff0000",
    lime: "#00ff00",
    blue: "#0000ff",
    yellow: "#ffff00",
    aqua: "#00ffff",
    fuchsia: "#ff00ff",
    gray: "#808080",
    silver: "#c0c0c0",
    maroon: "#800000",
    green: "#008000",
    navy: "#000080",
    olive: "#808000",
    purple: "#800080",
    teal: "#008080",
    orange: "#ffa500",
  }),
);

/** Returns Univer's style for the properties of a cell, a row or a column. */
export function styleOf(props: Props): IStyleData | undefined {
  const { bold, italic, underline, strike, wrap, color, fill, align, valign } = props;
  const cl = color === undefined ? undefined : { rgb: String(color) };
  const when = <Value>(prop: unknown, value: Value) => (prop === undefined ? undefined : value);
  const borders = SIDES.filter(([name]) => props[name]).map(([name, side]) => {
    const [line, rgb] = String(props[name]).split(" ");
    return [side, { s: LINES.indexOf(line), cl: { rgb } }];
  });
  const style = defined({
    bl: when(bold, Number(bold)),
    it: when(italic, Number(italic)),
    ul: when(underline, { s: Number(underline), ...(cl && { cl }) }),
    st: when(strike, { s: Number(strike), ...(cl && { cl }) }),
    tb: when(wrap, wrap ? WRAP : OVERFLOW),
    cl,
    bg: when(fill, { rgb: fill }),
    ff: props.font,
    fs: props.size,
    ht: when(align, ALIGNS.indexOf(String(align))),
    vt: when(valign, VALIGNS.indexOf(String(valign))),
    // Univer turns clockwise, and spreadsheets the other way.
    tr: when(props.rotation, { a: 0 - Number(props.rotation) }),
    n: when(props.format, { pattern: props.format }),
    bd: borders.length ? Object.fromEntries(borders) : undefined,
  });
  return Object.keys(style).length ? (style as IStyleData) : undefined;
}

/** Returns the part of that style which a run of text takes. */
export function textStyleOf(props: Props): ITextStyle {
  const { bl, it, ul, st, cl, ff, fs } = styleOf(props) ?? {};
  return defined<unknown>({ bl, it, ul, st, cl, ff, fs });
}

/** Returns as much of Univer's style as a workbook can store. */
export function propsOf(style: Nullable<IStyleData>): Props {
  if (!style) return {};
  const flag = (value: Nullable<number>) => (typeof value === "number" ? value === 1 : undefined);
  const format = style.n?.pattern;
  const borders: IBorderData = style.bd || {};
  return defined({
    bold: flag(style.bl),
    italic: flag(style.it),
    underline: flag(style.ul?.s),
    strike: flag(style.st?.s),
    wrap: style.tb ? style.tb === WRAP : undefined,
    color: hexColor(style.cl?.rgb),
    fill: hexColor(style.bg?.rgb),
    font: firstFont(style.ff),
    size: style.fs ? clamp(style.fs, 1, 409) : undefined,
    align: ALIGNS[style.ht || 0],
    valign: VALIGNS[style.vt || 0],
    rotation: style.tr?.a ? clamp(-style.tr.a, -90, 90) : undefined,
    format: format && format !== "General" && /^\P{C}{1,255}$/u.test(format) ? format : undefined,
    ...Object.fromEntries(SIDES.map(([name, side]) => [name, borderOf(borders[side])])),
  }) as Props;
}

/** Returns a CSS colour as `#rrggbb`, unless it is transparent or unknown. */
export function hexColor(css: Nullable<string>): string | undefined {
  const color = (css || "").trim().toLowerCase();
  if (/^#[0-9a-f]{6}(?!00)([0-9a-f]{2})?$/.test(color)) return color.slice(0, 7);
  if (/^#[0-9a-f]{3}$/.test(color)) return color.replace(/[^#]/g, "$&$&");
  const numbers = /^rgba?\(/.test(color) && color.match(/[\d.]+/g)?.map(Number);
  if (!numbers || numbers.length < 3 || numbers[3] === 0) return NAMED_COLORS.get(color);
  const bytes = numbers.slice(0, 3).map((value) => clamp(Math.round(value) || 0, 0, 255));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function defined<Value>(record: Record<string, Value | undefined>): Record<string, Value> {
  const entries = Object.entries(record);
  return Object.fromEntries(
    entries.filter((entry): entry is [string, Value] => entry[1] !== undefined),
  );
}

function firstFont(family: Nullable<string>): string | undefined {
  const name = (family || "").split(",")[0]?.replace(/["']/g, "").trim();
  return name && /^[\p{L}\p{M}\p{N} _.+&-]{1,64}$/u.test(name) ? name : undefined;
}

function borderOf(border: Nullable<IBorderStyleData>): string | undefined {
  const line = border && LINES[border.s];
  return line ? `${line} ${hexColor(border.cl?.rgb) ?? "#000000"}` : undefined;
}

/** The properties that each field of Univer's style holds. */
const PROPS_OF_FIELD: Record<string, string[]> = {
  bl: ["bold"],
  it: ["italic"],
  ul: ["underline"],
  st: ["strike"],
  tb: ["wrap"],
  cl: ["color"],
  bg: ["fill"],
  ff: ["font"],
  fs: ["size"],
  ht: ["align"],
  vt: ["valign"],
  tr: ["rotation"],
  n: ["format"],
  bd: SIDES.map(([name]) => name),
};

/** Names the properties in a field of Univer's style, or with `null` in all of them. */
export function propsIn(field: string | null): string[] {
  return field === null ? Object.values(PROPS_OF_FIELD).flat() : (PROPS_OF_FIELD[field] ?? []);
}
