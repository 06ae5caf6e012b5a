import { createServer, request } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { listen } from "./system.js";

/** Serves `hub` under `prefix`, which ends in a slash, and nothing else. It rewrites no reply. */
export async function startPrefixProxy(t, hub, prefix) {
  const { hostname: host, port } = new URL(hub.url);
  const innerPath = (url) => url.startsWith(prefix) && url.slice(prefix.length - 1);

  const server = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const path = innerPath(url);
    if (!path) return outgoing.writeHead(404).end();
    const forwarded = request({ host, port, method, path, headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(forwarded).on("error", () => outgoing.destroy());
  });

  server.on("upgrade", ({ url, headers }, client) => {
    const path = innerPath(url);
    if (!path) return client.destroy();
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const upstream = connect({ host, port });
    upstream.write(`GET ${path} HTTP/1.1\r\n${lines.join("")}\r\n`);
    pipeline(client, upstream, client, () => {});
  });

  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${await listen(server)}${prefix}` };
}
