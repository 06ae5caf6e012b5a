import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryDirectory } from "./system.js";

const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));

let binary = process.env.E2E_HUB_BINARY;

/** Returns the path of `collabhub`, which it builds the first time. */
export function hubBinary() {
  if (binary) return binary;
  const output = join(temporaryDirectory(), "collabhub");
  execFileSync("go", ["build", "-o", output, "./cmd/collabhub"], { cwd: REPOSITORY });
  binary = output;
  return binary;
}
