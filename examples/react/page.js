// Builds the page. In your own project, your bundler does this.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: ["app.jsx"],
  bundle: true,
  format: "esm",
  jsx: "automatic",
  outdir: "out",
  write: false,
  // The client comes from this repository's source, and must use this directory's React.
  alias: {
    "@collabhub/client/react": "../../web/src/react",
    "@collabhub/client/avatars.css": "../../web/src/avatars/style.css",
    react: "react",
  },
});
const output = (name) => outputFiles.find(({ path }) => path.endsWith(name)).contents;

export const files = new Map([
  ["/", ["text/html", readFileSync(new URL("index.html", import.meta.url))]],
  ["/app.js", ["text/javascript", output("app.js")]],
  ["/app.css", ["text/css", output("app.css")]],
]);
