import { connect, createServer } from "node:net";
import { listen } from "./system.js";

/** Stands between clients and `hub` until the test ends. */
export async function startProxy(t, hub) {
  const proxy = new FaultyProxy(hub);
  const server = createServer({ noDelay: true }, (client) => proxy.accept(client));
  proxy.url = `http://127.0.0.1:${await listen(server)}`;
  t.after(() => {
    server.close();
    proxy.cut();
  });
  return proxy;
}

/** A network that fails on request. */
class FaultyProxy {
  url;
  /** Where new connections go. Without a hub they are reset. */
  hub;
  /** How many connections have been passed on. */
  connections = 0;
  #links = new Set();
  #nextReplyBudget = Infinity;
  #held;

  constructor(hub) {
    this.hub = hub;
  }

  /** Breaks the open connections, without a close frame. */
  cut() {
    for (const link of this.#links) link.cut();
    this.#links.clear();
  }

  /** Cuts, and lets nobody through until `hub` is set again. */
  goOffline() {
    this.hub = undefined;
    this.cut();
  }

  /** Cuts, and leaves new connections waiting until `releaseConnections`. */
  holdConnections() {
    this.#held = [];
    this.cut();
  }

  releaseConnections() {
    const held = this.#held;
    this.#held = undefined;
    for (const client of held) this.accept(client);
  }

  /** On the open connections, requests still arrive but nothing comes back. */
  dropReplies() {
    for (const link of this.#links) link.passesReplies = false;
  }

  /** The open connections carry nothing more, not even the news that one end has closed. */
  goSilent() {
    for (const link of this.#links) link.passesReplies = link.passesRequests = false;
  }

  /** Breaks the next connection once the hub has sent this many bytes on it. */
  cutNextAfter(bytes) {
    this.#nextReplyBudget = bytes;
  }

  accept(client) {
    if (this.#held) {
      this.#held.push(client.on("error", () => {}));
      return;
    }
    if (!this.hub) {
      client.resetAndDestroy();
      return;
    }
    const { hostname: host, port } = new URL(this.hub.url);
    const upstream = connect({ host, port, noDelay: true });
    this.#links.add(new Link(client, upstream, this.#nextReplyBudget));
    this.#nextReplyBudget = Infinity;
    this.connections++;
  }
}

class Link {
  passesRequests = true;
  passesReplies = true;
  #sockets;

  constructor(client, upstream, replyBudget) {
    this.#sockets = [client, upstream];
    let bytesLeft = replyBudget;
    client.on("data", (data) => this.passesRequests && upstream.write(data));
    client.on("close", () => this.passesRequests && upstream.end());
    upstream.on("data", (data) => {
      if (!this.passesReplies) return;
      client.write(data.subarray(0, Math.min(bytesLeft, data.length)));
      bytesLeft -= data.length;
      if (bytesLeft <= 0) upstream.destroy();
    });
    upstream.on("close", () => this.passesReplies && client.end());
    for (const socket of this.#sockets) socket.on("error", () => {}); // A close follows.
  }

  cut() {
    for (const socket of this.#sockets) socket.destroy();
  }
}
