/** What the client needs of a WebSocket. The browser's and the `ws` package's both fit. */
export interface Socket {
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(data: string): void;
  close(code: number): void;
  addEventListener(type: "open" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: { code: number }) => void): void;
}

/** The `readyState` of a socket that can send. */
export const OPEN = 1;

export type SocketClass = new (url: string) => Socket;

/** Returns the address of a document's socket, given the address at which the hub is mounted. */
export function socketUrl(hub: string | URL, doc: string): string {
  // These would vanish from the path, and the request would go elsewhere.
  if (/^\.{0,2}$/.test(doc)) throw new TypeError(`"${doc}" is not a document id`);
  const url = new URL(hub, globalThis.location?.href);
  url.protocol = url.protocol.replace("http", "ws");
  if (!/^wss?:$/.test(url.protocol)) throw new TypeError(`"${hub}" is not the address of a hub`);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/v1/docs/${encodeURIComponent(doc)}/ws`;
  url.hash = "";
  return url.href;
}
