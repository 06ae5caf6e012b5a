import type { Json, Op } from "../../src/index.js";
import type { Hub } from "../hub.js";
import { language } from "../i18n/language.js";

const TEXTS = {
  en: {
    title: "Sample spreadsheet",
    sheet: "Budget",
    heading: "Harbour festival budget",
    columns: ["Item", "Due", "Quantity", "Price", "Amount", "Share"],
    items: ["Stage and sound", "Bands", "Market stalls", "Lanterns", "Posters", "Ferry shuttle"],
    total: "Total",
    hint: "Change a quantity, and the totals follow. Share lets others join you.",
    date: "d mmm yyyy",
  },
  de: {
    title: "Beispieltabelle",
    sheet: "Budget",
    heading: "Budget für das Hafenfest",
    columns: ["Posten", "Fällig", "Menge", "Preis", "Betrag", "Anteil"],
    items: ["Bühne und Ton", "Bands", "Marktstände", "Laternen", "Plakate", "Pendelfähre"],
    total: "Summe",
    hint: "Ändern Sie eine Menge, und die Summen folgen. Mit „Teilen“ laden Sie andere ein.",
    date: "dd.mm.yyyy",
  },
  zh: {
    title: "示例表格",
    sheet: "预算",
    heading: "海港节预算",
    columns: ["项目", "到期日", "数量", "单价", "金额", "占比"],
    items: ["舞台和音响", "乐队", "集市摊位", "灯笼", "海报", "接驳渡轮"],
    total: "合计",
    hint: "修改数量，合计会随之更新。点击“共享”即可邀请他人。",
    date: "yyyy-mm-dd",
  },
};

/** For each item: in how many days it is due, its quantity and its price. */
const FIGURES = [
  [14, 1, 4200],
  [30, 5, 850],
  [21, 24, 65],
  [10, 300, 2.4],
  [7, 150, 1.8],
  [30, 12, 140],
] as const;

const [ITEM, DUE, QUANTITY, PRICE, AMOUNT, SHARE] = [0, 1, 2, 3, 4, 5];
const [HEADING, HEADER, FIRST] = [0, 1, 2];
const LAST = FIRST + FIGURES.length - 1;
const TOTAL = LAST + 1;
const HINT = TOTAL + 2;
const UNIX_EPOCH_AS_DATE = 25_569;
const DAY = 86_400_000;
const GREEN = "#1b7244";

type Text = typeof TEXTS.en;

export async function createSampleWorkbook(hub: Hub, id: string): Promise<void> {
  const text = TEXTS[language];
  const { epoch, seq } = await hub.create(id, "sheet", text.title);
  const name = { op: "setSheet", sheet: "s1", props: { name: text.sheet } };
  await hub.write(id, epoch, seq, [name, ...contentOps(text), ...styleOps(text)]);
}

function contentOps(text: Text): Op[] {
  const today = UNIX_EPOCH_AS_DATE + Math.floor(Date.now() / DAY);
  const total = { from: [TOTAL, AMOUNT], fixed: 3 };
  const sumOf = (column: number) => {
    return { formula: ["SUM(", { from: [FIRST, column], to: [LAST, column] }, ")"] };
  };
  const items = FIGURES.flatMap(([days, quantity, price], index) => {
    const row = FIRST + index;
    const amount = { formula: [{ from: [row, QUANTITY] }, "*", { from: [row, PRICE] }] };
    const share = { formula: [{ from: [row, AMOUNT] }, "/", total] };
    return write(row, ITEM, text.items[index] ?? "", today + days, quantity, price, amount, share);
  });
  return [
    ...write(HEADING, ITEM, text.heading),
    ...write(HEADER, ITEM, ...text.columns),
    ...items,
    ...write(TOTAL, ITEM, text.total),
    ...write(TOTAL, AMOUNT, sumOf(AMOUNT), sumOf(SHARE)),
    ...write(HINT, ITEM, text.hint),
  ];
}

function styleOps(text: Text): Op[] {
  const style = (targets: string[], props: Json) => ({ op: "style", targets, props });
  return [
    style([`s1::${ITEM}`], { width: 170 }),
    style(
      [DUE, PRICE, AMOUNT].map((column) => `s1::${column}`),
      { width: 110 },
    ),
    style([`s1:${HEADING}:`], { height: 40 }),
    style(cells(HEADING, ITEM), { bold: true, size: 16, color: GREEN, valign: "middle" }),
    style(cells(HEADER, ITEM, HEADER, SHARE), { bold: true, color: "#ffffff", fill: GREEN }),
    style(cells(HEADER, DUE, HEADER, SHARE), { align: "right" }),
    style(cells(FIRST, DUE, LAST, DUE), { format: text.date }),
    style(cells(FIRST, PRICE, TOTAL, AMOUNT), { format: "#,##0.00" }),
    style(cells(FIRST, SHARE, TOTAL, SHARE), { format: "0.0%" }),
    style(cells(TOTAL, ITEM, TOTAL, SHARE), {
      bold: true,
      fill: "#e4f3ea",
      borderTop: `thin ${GREEN}`,
    }),
    style(cells(HINT, ITEM), { italic: true, color: "#5a606c" }),
  ];
}

function write(row: number, left: number, ...values: Json[]): Op[] {
  return values.map((value, index) => ({ op: "set", key: `s1:${row}:${left + index}`, value }));
}

function cells(top: number, left: number, bottom = top, right = left): string[] {
  const keys = [];
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) keys.push(`s1:${row}:${column}`);
  }
  return keys;
}
