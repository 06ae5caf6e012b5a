// Plain text on the clipboard, as spreadsheets put it there.

/** A field and what ends it. Quotes count only if they enclose all of it. */
const FIELD = /(?:"([^"]*(?:""[^"]*)*)"|([^\t\n]*))(\t|\n|$)/y;

/** Splits text at its tabs and line breaks. Its rows may differ in length. */
export function tableOf(pasted: string): string[][] {
  const text = pasted.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  if (!text.includes('"')) return text.split("\n").map((line) => line.split("\t"));
  let row: string[] = [];
  const rows = [row];
  FIELD.lastIndex = 0;
  for (;;) {
    const [, quoted, bare = "", end] = FIELD.exec(text) ?? [];
    row.push(quoted?.replaceAll('""', '"') ?? bare);
    if (!end) return rows;
    if (end === "\t") continue;
    row = [];
    rows.push(row);
  }
}

/** Whether a number would lose some of these digits: zeros in front, or those after the 15th. */
export function isCode(field: string): boolean {
  return /^\s*(0\d+|[+-]?\d{16,})\s*$/.test(field);
}
