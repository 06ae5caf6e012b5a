// Times keystrokes in a long article in Chromium, while five others type and save in it.
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { WebSocket } from "ws";
import { paragraph, useNewsroom } from "../e2e/binding/support/newsroom.js";
import { signToken } from "../e2e/harness/tokens.js";
import { connect } from "../lib/index.js";

const PARTS = 500;
const OTHERS = 5;
const KEYSTROKES = 600;
/** Everyone types ten keys a second. */
const KEY_INTERVAL = 100;
const KEYS_PER_SAVE = 30;
const TEXT = "The council met late into the night, and agreed on very little. ".repeat(5);

/** Runs in the page: times each key from its keydown to the layout of the changed text. */
function timeKeystrokes() {
  globalThis.durations = [];
  let start;
  addEventListener("keydown", () => (start = performance.now()), true);
  article.editor.on("update", () =>
    queueMicrotask(() => {
      document.body.getBoundingClientRect();
      durations.push(performance.now() - start);
    }),
  );
}

/** Sends what an editor would, without the cost of five more browsers on this computer. */
async function keepTyping(doc, key, signal) {
  await doc.ready;
  for (let keys = 0; !signal.aborted; keys++) {
    if (keys % KEYS_PER_SAVE === 0) await doc.lock(key);
    const value = paragraph(TEXT + "word ".repeat(keys).slice(0, keys));
    doc.setCursor({ drafts: [{ key, value }] });
    if ((keys + 1) % KEYS_PER_SAVE === 0)
      await doc.write([{ op: "edit", key, value }], { unlock: true });
    await setTimeout(KEY_INTERVAL);
  }
  doc.close();
}

const newsroom = useNewsroom();

test(`a keystroke in ${PARTS} parts, while ${OTHERS} others edit`, async (t) => {
  const story = await newsroom.story(...Array(PARTS).fill(TEXT));
  const ann = await newsroom.open(t, story, "Ann");
  const done = new AbortController();
  const others = Array.from({ length: OTHERS }, (_, index) => {
    const token = signToken(`Other ${index}`);
    const doc = connect({ url: newsroom.servers.second.url, doc: story.id, token, WebSocket });
    return keepTyping(doc, story.keys[49 + index * 100], done.signal);
  });

  await ann.goTo(PARTS / 2);
  await ann.run(timeKeystrokes);
  await ann.page.keyboard.type(TEXT.repeat(2).slice(0, KEYSTROKES), { delay: KEY_INTERVAL / 2 });
  const durations = (await ann.run(() => globalThis.durations)).sort((a, b) => a - b);
  done.abort();
  await Promise.all(others);

  const at = (share) => `${durations[Math.ceil(durations.length * share) - 1].toFixed(1)} ms`;
  t.diagnostic(
    `${durations.length} keys: median ${at(0.5)}, p99 ${at(0.99)}. A frame has 16.7 ms.`,
  );
});
