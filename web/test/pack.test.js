// Installs the packed file in a new project, without a network. Its peers are links to ours.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { sample } from "../e2e/harness/manual.js";

const web = fileURLToPath(new URL("..", import.meta.url));
const project = fs.mkdtempSync(join(tmpdir(), "collabhub-pack-"));

/** Those of Vite's template for React and TypeScript. */
const COMPILER_OPTIONS = {
  target: "es2022",
  lib: ["es2022", "dom", "dom.iterable"],
  module: "esnext",
  moduleResolution: "bundler",
  jsx: "react-jsx",
  strict: true,
  verbatimModuleSyntax: true,
  noEmit: true,
  types: [],
};

const EDITORS = `import { connect } from "@collabhub/client";
import { mountArticle } from "@collabhub/client/tiptap";
import "@collabhub/client/tiptap.css";
import { mountWorkbook } from "@collabhub/client/univer";
import "@collabhub/client/univer.css";

const options = { doc: connect({ url: "/", doc: "a", token: "t" }), element: document.body };
mountWorkbook(options).univer?.getActiveWorkbook();
// @ts-expect-error: the types of the peers have come through
mountArticle(options).editor.nonsense;`;

function run(command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: project, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout.trim();
}

function addPeers(...names) {
  for (const name of names) {
    const path = join(project, "node_modules", name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.symlinkSync(join(web, "node_modules", name), path, "junction");
  }
}

/** Type-checks and bundles one file. */
async function compile(name, source, { skipLibCheck = false, external } = {}) {
  const compilerOptions = { ...COMPILER_OPTIONS, skipLibCheck };
  const config = { compilerOptions, files: [name, "styles.d.ts"] };
  fs.writeFileSync(join(project, name), source);
  fs.writeFileSync(join(project, "tsconfig.json"), JSON.stringify(config));
  run(join(web, "node_modules/.bin/tsc"));
  const options = { bundle: true, write: false, outdir: "out", format: "esm", external };
  const { outputFiles } = await build({ ...options, absWorkingDir: project, entryPoints: [name] });
  return outputFiles.map(({ text }) => text).join();
}

before(() => {
  fs.writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  fs.writeFileSync(join(project, "styles.d.ts"), 'declare module "*.css";');
  const file = run("npm", "pack", "--ignore-scripts", "--silent", web);
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${file}`);
});
after(() => fs.rmSync(project, { recursive: true }));

test("it installs alone, and the manual's avatar stack builds", async () => {
  const installed = fs.readdirSync(join(project, "node_modules"), { recursive: true });
  const manifests = installed.filter((path) => path.endsWith("package.json"));
  assert.deepEqual(manifests, [join("@collabhub", "client", "package.json")]);
  assert.match(
    await compile("stack.ts", sample("docs/react.md", "mountAvatars")),
    /\.collabhub-avatar \{/,
  );
});

test("with React, the manual's form builds", async () => {
  addPeers("react", "@types/react");
  assert.match(
    await compile("App.tsx", sample("docs/react.md", "DocProvider")),
    /function useField/,
  );
});

test("with Tiptap and Univer, the editors build", async () => {
  addPeers("@tiptap", "@univerjs");
  const options = { skipLibCheck: true, external: ["@tiptap/*", "@univerjs/*"] };
  assert.match(await compile("editors.ts", EDITORS, options), /\.collabhub-workbook/);
});
