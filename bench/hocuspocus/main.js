// Times joining one sheet on collabhub and on Hocuspocus. It runs on Linux.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { startRedis } from "../../web/e2e/harness/servers.js";
import { temporaryDirectory } from "../../web/e2e/harness/system.js";
import { collabhub } from "./collabhub.js";
import { hocuspocus } from "./hocuspocus.js";

const COLUMNS = 20;

const option = (value) => ({ type: "string", default: value });
const { values: options } = parseArgs({
  options: { cells: option("100000"), rounds: option("3"), crowd: option("100") },
});
const rows = Array.from({ length: options.cells / COLUMNS }, (_, row) =>
  Array.from({ length: COLUMNS }, (_, column) => (column % 2 ? row * column + 0.5 : `item ${row}`)),
);

/** Leaves out mapped files, which the system can drop. */
const residentBytes = (pid) =>
  1024 * /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1];

const median = (figures) => figures.sort((a, b) => a - b)[figures.length >> 1];

/** Runs `use` on a new server process, which has served a small document only. */
async function withServer(system, use) {
  const { match, pid, stop } = await system.start();
  (await system.receive(match[1], "small"))();
  await use(match[1], pid);
  await stop("SIGTERM");
}

async function measure(system) {
  const figures = {};
  const record = (name, figure) => (figures[name] = [...(figures[name] ?? []), figure]);
  const time = async (name, action) => {
    gc();
    const start = performance.now();
    const result = await action();
    record(`${name}, ms`, performance.now() - start);
    return result;
  };
  const timeApplying = async (name, url) => {
    const client = await time(name, () => system.apply(url, "sheet"));
    rows.forEach((values, row) => {
      assert.deepEqual(
        values.map((_, column) => client.get(`s1:${row}:${column}`)),
        values,
      );
    });
    client.leave();
  };

  await withServer(system, (url) => system.store(url, "sheet", rows));
  for (let round = 0; round < options.rounds; round++) {
    await withServer(system, async (url, pid) => {
      const receive = () => system.receive(url, "sheet");
      const before = residentBytes(pid);
      const first = await time("cold, received", receive); // It stays, to keep the sheet loaded.
      record("server's bytes a cell", (residentBytes(pid) - before) / options.cells);
      (await time("warm, received", receive))();
      await timeApplying("warm, applied", url);
      if (round === 0 && options.crowd > 0) {
        const crowd = () => Promise.all(Array.from({ length: options.crowd }, receive));
        for (const leave of await time(`${options.crowd} at once, received`, crowd)) leave();
      }
      first();
    });
    await withServer(system, (url) => timeApplying("cold, applied", url));
  }
  return figures;
}

const redis = await startRedis();
const systems = {
  Hocuspocus: hocuspocus(redis),
  Redis: collabhub("--redis", redis.url),
  embedded: collabhub("--data", temporaryDirectory()),
};
const table = {};
for (const [name, system] of Object.entries(systems)) {
  for (const [what, figures] of Object.entries(await measure(system))) {
    table[what] = { ...table[what], [name]: Math.round(median(figures)) };
  }
}
console.table(table);
await redis.stop();
