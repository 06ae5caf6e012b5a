// The application's own copy of the document. A file stands in for a database.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";

const FILE = "saved.json";

/** Returns `{ epoch, seq, values }`, or null. */
export const load = () => (existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : null);

function store({ epoch, seq }, values) {
  const text = JSON.stringify({ epoch, seq, values: Object.fromEntries(values) });
  writeFileSync(`${FILE}.new`, text, { flush: true });
  renameSync(`${FILE}.new`, FILE);
}

/** Brings the copy up to date with a webhook, which may be one that it has had before. */
export async function receive({ type, data }, fetchDocument) {
  if (type === "document.deleted") rmSync(FILE, { force: true });
  if (type !== "document.changed") return;

  const saved = load();
  if (data.truncated || saved?.epoch !== data.epoch || data.changes[0].seq > saved.seq + 1) {
    const document = await fetchDocument();
    const values = document.parts.map(({ key, value }) => [key, value]);
    return store(document, values);
  }
  const values = new Map(Object.entries(saved.values));
  for (const { seq, set = {}, deleted = [] } of data.changes) {
    if (seq <= saved.seq) continue;
    for (const [key, value] of Object.entries(set)) values.set(key, value);
    for (const key of deleted) values.delete(key);
    saved.seq = seq;
  }
  store(saved, values);
}
