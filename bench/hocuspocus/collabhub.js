import assert from "node:assert/strict";
import { connect } from "../../web/dist/client.js";
import { hubBinary } from "../../web/e2e/harness/binary.js";
import { startProcess } from "../../web/e2e/harness/system.js";
import { SECRET, signToken } from "../../web/e2e/harness/tokens.js";
import { download } from "./download.js";

const token = signToken("ann", { role: "owner" });
const READY = '{"type":"ready"}]';

/** `store` is the flags that say where the hub keeps its documents. */
export const collabhub = (...store) => ({
  start() {
    const args = ["serve", "--listen", "127.0.0.1:0", "--secret", SECRET, ...store];
    return startProcess(hubBinary(), args, /is listening on (\S+)\n/);
  },

  async store(url, id, rows) {
    const response = await fetch(`${url}/v1/docs/${id}/import`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "text/csv" },
      body: rows.join("\n"),
    });
    assert.ok(response.ok, await response.text());
  },

  receive(url, id) {
    const isReady = (frame) => frame.subarray(-READY.length).toString() === READY;
    return download(`${url}/v1/docs/${id}/ws`, [JSON.stringify({ type: "hello", token })], isReady);
  },

  async apply(url, id) {
    const doc = connect({ url, doc: id, token });
    await doc.ready;
    return { get: (key) => doc.get(key), leave: () => doc.close() };
  },
});
