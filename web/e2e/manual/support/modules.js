import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const WEB = new URL("../../../", import.meta.url);
const { name, exports } = JSON.parse(readFileSync(new URL("package.json", WEB)));

/** The package's entry points, from their source. */
const alias = Object.fromEntries(
  Object.entries(exports).map(([entry, target]) => [
    name + entry.slice(1),
    target.default?.replace(/lib(.*)js$/, "src$1ts") ?? target,
  ]),
);

/** Bundles a sample as its reader's project would. Returns the files by path; the script is /stdin.js. */
export async function bundle(contents, options) {
  const directory = fileURLToPath(WEB);
  const { outputFiles } = await build({
    stdin: { contents, loader: "tsx", resolveDir: directory },
    absWorkingDir: directory,
    alias,
    // A server's libraries are those of this example.
    nodePaths: [fileURLToPath(new URL("../examples/react/node_modules", WEB))],
    bundle: true,
    format: "esm",
    jsx: "automatic",
    outdir: "/",
    write: false,
    ...options,
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [path, text]));
}

/** Imports a sample for a server, which sees `variables` as its environment. */
export async function importSample(code, variables) {
  const define = { "process.env": JSON.stringify(variables) };
  const files = await bundle(code, { platform: "node", define });
  return import(`data:text/javascript,${encodeURIComponent(files["/stdin.js"])}`);
}
