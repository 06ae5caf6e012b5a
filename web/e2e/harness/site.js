import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { listen } from "./system.js";

/** The hub's own policy, and the way to a hub on another port. */
const POLICY = {
  "default-src": "'self'",
  "connect-src": "ws://127.0.0.1:*",
  "img-src": "'self' https: http:",
  "base-uri": "'none'",
  "form-action": "'none'",
  "object-src": "'none'",
  "frame-ancestors": "'self'",
};

const HTML = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Editor</title>
<link rel="icon" href="picture.svg"><link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script><main></main></html>`;

const PICTURE = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 2"><path d="M0 0h8v2H0z" fill="#9ab"/></svg>`;

/** Bundles a binding's bare page and serves it. `exceptions` replace parts of the policy. */
export async function startSite(script, exceptions = {}) {
  const directives = Object.entries({ ...POLICY, ...exceptions });
  const policy = directives.map((directive) => directive.join(" ")).join("; ");
  const entryPoints = [fileURLToPath(script)];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    // What a library would load only on demand stays out of the page.
    splitting: true,
    entryNames: "page",
    // React as it is shipped.
    define: { "process.env.NODE_ENV": '"production"' },
    format: "esm",
    outdir: "/",
    write: false,
  });
  const typeOf = (path) => (path.endsWith(".css") ? "text/css" : "text/javascript");
  const files = new Map([
    ["/", ["text/html", HTML]],
    ...outputFiles.map(({ path, contents }) => [path, [typeOf(path), contents]]),
    ["/picture.svg", ["image/svg+xml", PICTURE]],
  ]);
  const server = createServer((request, response) => {
    const [type = "text/plain", body] = files.get(request.url) ?? [];
    response.writeHead(body ? 200 : 404, {
      "content-type": type,
      "content-security-policy": policy,
    });
    response.end(body);
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  return { url, stop: () => server.close().closeAllConnections() };
}
