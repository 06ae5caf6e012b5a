// Processes, directories and ports. None of them outlives the test process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const children = new Set();
const directories = [];

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  for (const path of directories) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** The environment, without the settings of a hub that the developer may be running. */
export const environment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("COLLABHUB_")),
);

export function temporaryDirectory() {
  directories.push(mkdtempSync(join(tmpdir(), "collabhub-e2e-")));
  return directories.at(-1);
}

/** Starts a program in an empty directory, and waits until its output matches `ready`. */
export async function startProcess(command, args, ready, variables = {}) {
  const env = { ...environment, ...variables };
  const child = spawn(command, args, { cwd: temporaryDirectory(), env });
  children.add(child);
  const exited = once(child, "close").finally(() => children.delete(child));
  let output = "";
  const match = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const found = ready.exec(output);
        if (found) resolve(found);
      });
    }
    exited.then(() => reject(new Error(`${command} ended:\n${output}`)), reject);
  });
  /** Returns the exit code. */
  const stop = async (signal = "SIGKILL") => {
    child.kill(signal);
    const [code] = await exited;
    return code;
  };
  return { match, pid: child.pid, stop };
}

/** Has `server` listen on a free port of the loopback interface, and returns the port. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

export async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}
