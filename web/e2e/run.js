// Builds the hub once, and runs the given test files, or all of them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { hubBinary } from "./harness/binary.js";

const directory = fileURLToPath(new URL(".", import.meta.url));
const all = readdirSync(directory, { recursive: true })
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => join(directory, name));
const files = process.argv.length > 2 ? process.argv.slice(2) : all;
const env = { ...process.env, E2E_HUB_BINARY: hubBinary() };

// A file with a Chromium keeps a core busy. Those that mostly wait for the hub's deadlines run
// beside them all, and report last.
const onlyWaits = (file) => /(silence|recovery)\.test\.js$/.test(file);
const results = await Promise.all([
  run(
    files.filter((file) => !onlyWaits(file)),
    "inherit",
  ),
  run(files.filter(onlyWaits), "pipe"),
]);
for (const { report } of results) process.stdout.write(report ?? "");
process.exitCode = results.every(({ status }) => status === 0) ? 0 : 1;

async function run(group, stdout) {
  if (group.length === 0) return { status: 0 };
  const concurrency = `--test-concurrency=${availableParallelism()}`;
  const flags = ["--test", "--test-reporter=spec", "--test-timeout=600000", concurrency];
  const stdio = ["ignore", stdout, "inherit"];
  const child = spawn(process.execPath, [...flags, ...group], { env, stdio });
  const [report, [status]] = await Promise.all([
    child.stdout && text(child.stdout),
    once(child, "close"),
  ]);
  return { report, status };
}
