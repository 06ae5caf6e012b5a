// Builds Univer by itself, so that browsers and Git keep its files however our code changes.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { build } from "esbuild";

const PRESETS = ["@univerjs/preset-sheets-core", "@univerjs/preset-sheets-sort"];
const LANGUAGES = ["en-US", "de-DE", "zh-CN"];

/** Each file stands in for the imports that it is made of. */
const BUNDLES = [
  { name: "univer", loader: "js", imports: ["@univerjs/presets", ...PRESETS] },
  { name: "univer", loader: "css", imports: PRESETS.map((preset) => `${preset}/lib/index.css`) },
  ...PRESETS.flatMap((preset) =>
    LANGUAGES.map((language) => ({
      name: `univer-${preset.split("-").at(-1)}-${language}`,
      loader: "js",
      imports: [`${preset}/locales/${language}`],
      exported: "{ default }",
    })),
  ),
];

/** Cells are never hyphenated, and the dictionaries would nearly double the download. */
const withoutHyphenation = {
  name: "without-hyphenation",
  setup({ onLoad }) {
    onLoad({ filter: /engine-render.lib.es.doc-skeleton-[\w-]+\.js$/ }, async ({ path }) => {
      const loaders = /^\t\["[\w-]+"\]: \(\) => import\("\.\/[\w-]+\.js"\),?\n/gm;
      return { contents: (await readFile(path, "utf8")).replace(loaders, "") };
    });
  },
};

/**
 * Returns the gzipped `files` by their paths in dist/, the `inputs` that went into them, and a
 * `plugin` that leads our imports of Univer there.
 */
export async function buildUniver(options) {
  const { version } = JSON.parse(await readFile("node_modules/@univerjs/presets/package.json"));
  const built = await Promise.all(BUNDLES.map((bundle) => buildBundle(bundle, version, options)));
  const paths = new Map(built.flatMap(({ imports, path }) => imports.map((name) => [name, path])));
  return {
    files: new Map(built.map(({ path, gzipped }) => [`${path}.gz`, gzipped])),
    inputs: built.flatMap(({ inputs }) => inputs),
    plugin: redirectImports(paths),
  };
}

async function buildBundle({ name, loader, imports, exported = "*" }, version, options) {
  const statement = loader === "css" ? "@import" : `export ${exported} from`;
  const contents = imports.map((path) => `${statement} "${path}";`).join("\n");
  const { outputFiles, metafile } = await build({
    ...options,
    stdin: { contents, loader, resolveDir: "." },
    banner: { [loader]: `/*! Univer ${version}, Apache-2.0. See third-party-notices.txt */` },
    plugins: [withoutHyphenation],
  });
  const inputs = Object.keys(metafile.inputs);
  if (inputs.some((input) => /engine-render.lib.es.de-1996/.test(input))) {
    throw new Error("this version of Univer loads its hyphenation dictionaries in another way");
  }
  const plain = outputFiles[0].contents;
  // The file is cached for good, so its name must also change if React or esbuild changes it.
  const digest = createHash("sha256").update(plain).digest("hex").slice(0, 8);
  const path = `vendor/${name}-${version}-${digest}.${loader}`;
  const gzipped = await gzip(plain, `dist/${path}.gz`);
  return { imports, path, gzipped, inputs };
}

/** Each version of zlib packs differently, so a committed file stays if it has the same content. */
async function gzip(plain, committedPath) {
  const committed = await readFile(committedPath).catch(() => undefined);
  if (committed && gunzipSync(committed).equals(plain)) return committed;
  return gzipSync(plain, { level: 9 });
}

function redirectImports(paths) {
  return {
    name: "univer",
    setup({ onResolve }) {
      onResolve({ filter: /^(@univerjs\/|(react|react-dom|rxjs)($|\/))/ }, ({ path, kind }) => {
        if (!paths.has(path)) return { errors: [{ text: `${path} is in no vendor file` }] };
        // Stylesheets are at the top of dist/, and an editor's code is in chunks/.
        return {
          path: `${kind === "import-rule" ? "." : ".."}/${paths.get(path)}`,
          external: true,
        };
      });
    },
  };
}
