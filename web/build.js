// Writes dist/, which the hub embeds. The same source always gives the same bytes.
import { cp, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { noticesFor } from "./build/notices.js";
import { buildUniver } from "./build/univer.js";

const directory = fileURLToPath(new URL(".", import.meta.url));
process.chdir(directory);

const BUNDLE = {
  absWorkingDir: directory,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  write: false,
};
const APPLICATION = { ...BUNDLE, charset: "utf8", legalComments: "none", metafile: true };
const NOTICES = "third-party-notices.txt";

const client = await build({
  ...BUNDLE,
  entryPoints: ["src/index.ts"],
  outfile: "dist/client.js",
  banner: { js: "/*! @collabhub/client, MIT licence */" },
});
const univer = await buildUniver(APPLICATION);
const app = await build({
  ...APPLICATION,
  entryPoints: [
    { in: "app/main.ts", out: "app" },
    { in: "app/styles/app.css", out: "app" },
    { in: "app/admin/admin.css", out: "admin" },
    { in: "app/article/article.css", out: "article" },
    { in: "app/sheet/sheet.css", out: "sheet" },
  ],
  outdir: "dist",
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  banner: { js: `/*! collabhub, MIT licence. See also ${NOTICES} */` },
  plugins: [univer.plugin],
});
const files = [
  ...[...client.outputFiles, ...app.outputFiles].map(({ path, contents }) => [path, contents]),
  ...univer.files,
  [NOTICES, await noticesFor([...Object.keys(app.metafile.inputs), ...univer.inputs])],
];

// Only now, so that a build that fails leaves the last one for Go to embed.
await rm("dist", { recursive: true, force: true });
await cp("app/static", "dist", { recursive: true });
// The example is there to be read, so it is served as it is written.
await cp("example", "dist/example", { recursive: true });
for (const [name, contents] of files) {
  const path = resolve("dist", name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, contents);
}
