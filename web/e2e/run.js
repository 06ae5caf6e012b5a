// Builds the hub once, and runs the given test files, or all of them, side by side.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { hubBinary } from "./harness/binary.js";

const all = readdirSync(new URL(".", import.meta.url))
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => fileURLToPath(new URL(name, import.meta.url)));
const files = process.argv.length > 2 ? process.argv.slice(2) : all;

// The slowest tests only wait for the hub's deadlines, so the number of cores is no guide.
const concurrency = `--test-concurrency=${files.length}`;
const flags = ["--test", "--test-reporter=spec", "--test-timeout=300000", concurrency];
const env = { ...process.env, E2E_HUB_BINARY: hubBinary() };
const { status } = spawnSync(process.execPath, [...flags, ...files], { env, stdio: "inherit" });
process.exitCode = status ?? 1;
