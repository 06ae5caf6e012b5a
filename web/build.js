// Writes dist/, which the hub embeds. The same source always gives the same bytes.
import { cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

const BUNDLE = { bundle: true, minify: true, format: "esm", target: "es2022" };
const NOTICES = "third-party-notices.txt";

await rm("dist", { recursive: true, force: true });
await build({
  ...BUNDLE,
  entryPoints: ["src/index.ts"],
  outfile: "dist/client.js",
  banner: { js: "/*! @collabhub/client, MIT licence */" },
});
const { metafile } = await build({
  ...BUNDLE,
  entryPoints: [
    { in: "app/main.ts", out: "app" },
    { in: "app/styles/app.css", out: "app" },
    { in: "app/article/article.css", out: "article" },
  ],
  outdir: "dist",
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  charset: "utf8",
  legalComments: "none",
  banner: { js: `/*! collabhub, MIT licence. See also ${NOTICES} */` },
  metafile: true,
});
await writeFile(join("dist", NOTICES), await noticesFor(Object.keys(metafile.inputs)));
await cp("app/static", "dist", { recursive: true });
// The example is there to be read, so it is served as it is written.
await cp("example", "dist/example", { recursive: true });

/** Returns the licences of the packages that `files` belong to. */
async function noticesFor(files) {
  const packages = files.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const notices = await Promise.all([...new Set(packages)].sort().map(noticeOf));
  return (
    ["The application includes these packages.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`) +
    "\n"
  );
}

async function noticeOf(directory) {
  const { name, version } = JSON.parse(await readFile(join(directory, "package.json"), "utf8"));
  const licence = (await readdir(directory)).sort().find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file to ship`);
  return `${name} ${version}\n\n${(await readFile(join(directory, licence), "utf8")).trim()}`;
}
