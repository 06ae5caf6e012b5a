import assert from "node:assert/strict";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { describe, test } from "node:test";
import { useBrowser } from "../harness/browser.js";
import { startDeployment } from "../harness/deployment.js";
import { ExamplePage } from "../harness/example-page.js";
import { RestDocument } from "../harness/rest.js";
import { listen } from "../harness/system.js";
import { signInLink, WEBHOOK_SECRET } from "../harness/tokens.js";
import { until } from "../harness/until.js";

/** Keeps each change once. It never asks the hub, so nothing makes up for a webhook that is lost. */
async function startReceiver(t) {
  const changes = [];
  const server = createServer(async (request, response) => {
    const event = await json(request).catch(() => undefined); // Its sender may die half way.
    const seen = changes.at(-1)?.seq ?? 0;
    changes.push(...(event?.data.changes ?? []).filter(({ seq }) => seq > seen));
    response.end();
  });
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${await listen(server)}`, changes };
}

/** Types into one field, until `stop`. */
class Typist {
  text = "";
  sockets = 0;
  #stopped = false;
  #typing;

  async start(page, link, label) {
    page.on("websocket", () => this.sockets++);
    this.form = await ExamplePage.signIn(page, link.replace("#", "example/#"));
    await this.form.field(label).focus();
    this.#typing = this.#type();
  }

  async #type() {
    while (!this.#stopped) {
      const word = `${this.text.length} `;
      await this.form.page.keyboard.type(word, { delay: 50 });
      this.text += word;
    }
  }

  stop() {
    this.#stopped = true;
    return this.#typing;
  }
}

describe("behind nginx", () => {
  const browser = useBrowser();

  test("two people type on while each replica is killed, and webhooks miss nothing", async (t) => {
    const receiver = await startReceiver(t);
    const webhook = ["--webhook-url", receiver.url, "--webhook-secret", WEBHOOK_SECRET];
    const hub = await startDeployment(webhook);
    t.after(hub.stop);
    const stored = new RestDocument(hub);
    const [ann, ben] = [new Typist(), new Typist()];
    const link = (user) => signInLink(hub, stored.id, { user });
    await ann.start(await browser.newPage(t), await link("ann"), "Headline");
    await ben.start(await browser.newPage(t), await link("ben"), "Notes");

    /** Waits until each sees a word that the other has yet to type. */
    async function bothGetThrough() {
      const [headline, notes] = [ann.text.length, ben.text.length];
      const lengthAt = async ({ form }, label) => (await form.field(label).inputValue()).length;
      await until(async () => (await lengthAt(ben, "Headline")) > headline + 5);
      await until(async () => (await lengthAt(ann, "Notes")) > notes + 5);
    }
    await until(() => receiver.changes.some(({ set }) => set));
    for (const index of hub.replicas.keys()) {
      await hub.replicas[index].stop("SIGKILL");
      await bothGetThrough();
      await hub.revive(index);
      await bothGetThrough();
    }
    await Promise.all([ann.stop(), ben.stop()]);
    assert.ok(ann.sockets > 1 && ben.sockets > 1, "each has lost a replica");

    for (const { form } of [ann, ben]) {
      await form.shows("Saved");
      await form.showsValue("Headline", ann.text);
      await form.showsValue("Notes", ben.text);
    }
    assert.deepEqual(await stored.values(), { headline: ann.text, notes: ben.text });

    const log = await stored.changes();
    await until(() => receiver.changes.at(-1).seq >= log.at(-1).seq);
    assert.deepEqual(receiver.changes.slice(0, log.length), log);
    const received = Object.assign({}, ...receiver.changes.map(({ set }) => set));
    assert.deepEqual(received, await stored.values());
  });
});
