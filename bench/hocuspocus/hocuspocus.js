import { fileURLToPath } from "node:url";
import { HocuspocusProvider } from "@hocuspocus/provider";
import Redis from "ioredis";
import * as Y from "yjs";
import { startProcess } from "../../web/e2e/harness/system.js";
import { download } from "./download.js";

const SERVER = fileURLToPath(new URL("server.js", import.meta.url));

// A message is the document's name after its length, and then one of these.
const EMPTY_TOKEN = [2, 0, 0];
const SYNC_FROM_NOTHING = [0, 0, 1, 0];
const SYNC_STATE = Buffer.from([0, 1]);

export const hocuspocus = (redis) => ({
  start: () => startProcess(process.execPath, [SERVER, redis.url], /listening on (\S+)\n/),

  async store(_url, id, rows) {
    const doc = new Y.Doc();
    const cells = doc.getMap("cells");
    doc.transact(() => {
      for (const [row, values] of rows.entries()) {
        for (const [column, value] of values.entries()) cells.set(`s1:${row}:${column}`, value);
      }
    });
    const client = new Redis(redis.url);
    await client.set(id, Buffer.from(Y.encodeStateAsUpdate(doc)));
    await client.quit();
  },

  receive(url, id) {
    const name = [id.length, ...Buffer.from(id)];
    const greeting = [EMPTY_TOKEN, SYNC_FROM_NOTHING].map((rest) =>
      Buffer.from([...name, ...rest]),
    );
    const isState = (frame) => SYNC_STATE.equals(frame.subarray(name.length, name.length + 2));
    return download(url, greeting, isState);
  },

  async apply(url, id) {
    const provider = new HocuspocusProvider({ url, name: id });
    await new Promise((resolve) => provider.on("synced", resolve));
    const cells = provider.document.getMap("cells");
    return { get: (key) => cells.get(key), leave: () => provider.destroy() };
  },
});
