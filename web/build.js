// Writes dist/, which the hub embeds. The same source always gives the same bytes.
import { cp, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/index.ts"],
  outfile: "dist/client.js",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: "/*! @collabhub/client, MIT licence */" },
});
// The example is there to be read, so it is served as it is written.
await cp("example", "dist/example", { recursive: true });
