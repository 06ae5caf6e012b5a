import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { useBrowser } from "../harness/browser.js";
import { RestDocument } from "../harness/rest.js";
import { startRedis, startReplica } from "../harness/servers.js";
import { freePort, startProcess } from "../harness/system.js";
import { SECRET, WEBHOOK_SECRET } from "../harness/tokens.js";
import { until } from "../harness/until.js";

const SERVER = fileURLToPath(new URL("../../../examples/react/server.js", import.meta.url));

describe("examples/react", () => {
  const browser = useBrowser();

  test("what two people edit reaches the server through signed webhooks", async (t) => {
    const PORT = await freePort();
    const url = `http://127.0.0.1:${PORT}`;
    const redis = await startRedis();
    const webhook = ["--webhook-url", `${url}/webhook`, "--webhook-secret", WEBHOOK_SECRET];
    const hub = await startReplica(redis, ["--origin", url, ...webhook]);
    const secrets = { COLLABHUB_SECRET: SECRET, COLLABHUB_WEBHOOK_SECRET: WEBHOOK_SECRET };
    const variables = { ...secrets, HUB: hub.url, PORT };
    const app = await startProcess(process.execPath, [SERVER], /user=Ben/, variables);
    t.after(() => Promise.all([app, hub, redis].map((server) => server.stop())));
    const saved = async () => (await (await fetch(`${url}/saved`)).json())?.values;
    const saves = (values) => until(async () => isDeepStrictEqual(await saved(), values));

    const [ann, ben] = [await browser.newPage(t), await browser.newPage(t)];
    await ann.goto(`${url}/?user=Ann`);
    await ben.goto(`${url}/?user=Ben`);
    await ann.getByLabel("Title").fill("Launch");
    await ben.getByText("Ann is editing").waitFor();
    await ann.getByLabel("Title").blur();
    await saves({ title: "Launch" });
    await ben.getByLabel("Venue").fill("The roof");
    await ben.getByLabel("Venue").blur();
    await saves({ title: "Launch", venue: "The roof" });

    const stored = new RestDocument(hub, "event");
    const { epoch, seq } = await stored.call("GET");
    await stored.call("POST", "/write", {
      epoch,
      base: seq,
      ops: [{ op: "delete", key: "title" }],
    });
    await saves({ venue: "The roof" });

    const body = JSON.stringify({ type: "document.deleted", data: { doc: "event" } });
    assert.equal((await fetch(`${url}/webhook`, { method: "POST", body })).status, 401);
    assert.deepEqual(await saved(), { venue: "The roof" });
    await stored.call("DELETE");
    await saves(undefined);
  });
});
