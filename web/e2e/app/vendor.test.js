import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { appendFile, cp, readdir, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { temporaryDirectory } from "../harness/system.js";

const WEB = fileURLToPath(new URL("../..", import.meta.url));

async function contentsOf(directory, unpack = (bytes) => bytes) {
  const read = async (name) => [name, unpack(await readFile(join(directory, name))).toString()];
  return new Map(await Promise.all((await readdir(directory)).map(read)));
}

const vendorFilesIn = (web) => contentsOf(join(web, "dist/vendor"), gunzipSync);

test("Univer's files stay the same when our code uses more of it", async () => {
  const copy = temporaryDirectory();
  for (const name of [
    "app",
    "build",
    "example",
    "src",
    "build.js",
    "package.json",
    "tsconfig.json",
  ]) {
    await cp(join(WEB, name), join(copy, name), { recursive: true });
  }
  await symlink(join(WEB, "node_modules"), join(copy, "node_modules"));
  await appendFile(
    join(copy, "app/sheet/sheet-editor.ts"),
    'import { greenTheme } from "@univerjs/presets"; console.log(greenTheme);',
  );
  await promisify(execFile)(process.execPath, [join(copy, "build.js")]);

  assert.match([...(await contentsOf(join(copy, "dist/chunks"))).values()].join(), /greenTheme/);
  const [committed, rebuilt] = await Promise.all([vendorFilesIn(WEB), vendorFilesIn(copy)]);
  assert.deepEqual([...rebuilt.keys()], [...committed.keys()]);
  for (const [name, content] of committed) assert.ok(rebuilt.get(name) === content, name);
});

test("the notices cover Univer and what it bundles", async () => {
  const notices = await readFile(join(WEB, "dist/third-party-notices.txt"), "utf8");
  for (const name of ["@univerjs/core", "@univerjs/protocol", "react-dom", "rxjs", "ot-json1"]) {
    assert.match(notices, new RegExp(`^${name} \\d`, "m"));
  }
});
