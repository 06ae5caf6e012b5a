import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./clock.js";
import { HUB_TIME, ok, READY, refusal, welcomeBack } from "./messages.js";
import { dialling, online } from "./scripted.js";

const MINUTE = 60_000;

function tokenUntil(minutes) {
  const claims = { sub: "ann", name: "Änn ???>>>", exp: (HUB_TIME + minutes * MINUTE) / 1000 };
  return `header.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.signature`;
}

/** A callback that gives each of `outcomes` in turn, and throws those that are errors. */
function giving(...outcomes) {
  return async () => {
    const outcome = outcomes.length > 1 ? outcomes.shift() : outcomes[0];
    if (outcome instanceof Error) throw outcome;
    return outcome;
  };
}

async function signedIn(...outcomes) {
  const client = await online({ token: giving(...outcomes) });
  client.socket.answerPings();
  const offered = () => client.socket.sentOf("token").map(({ token }) => token);
  return { ...client, offered };
}

test("a token is replaced on the open socket before it expires by the hub's clock", async (t) => {
  t.mock.method(Date, "now", () => HUB_TIME + 1000 * MINUTE);
  const { doc, clock, socket, offered } = await signedIn(...[10, 20, 30].map(tokenUntil));
  await clock.advance(7 * MINUTE);
  assert.deepEqual([offered(), doc.now()], [[], HUB_TIME + 7 * MINUTE]);
  await clock.advance(MINUTE);
  assert.deepEqual(offered(), [tokenUntil(20)]);

  socket.say({ ...ok(1), role: "reader" });
  assert.equal(doc.me.role, "reader");
  await clock.advance(10 * MINUTE);
  assert.deepEqual(offered(), [tokenUntil(20), tokenUntil(30)]);
});

test("a refresh that fails or is refused is reported and tried again", async () => {
  const outcomes = [tokenUntil(10), new Error("no network"), "refused", tokenUntil(20)];
  const { doc, clock, socket, errors, offered } = await signedIn(...outcomes);
  await clock.advance(8 * MINUTE);
  socket.say(refusal(1, "unauthorized"));
  await clock.advance(1000);
  assert.deepEqual(offered(), ["refused", tokenUntil(20)]);
  assert.deepEqual(
    errors.map(({ message }) => message),
    ["could not get a token: Error: no network", "because of unauthorized"],
  );
  assert.equal(doc.status, "online");
});

test("a resent refresh does not bring back an older token", async () => {
  const { clock, socket, nextSocket } = await signedIn(...[10, 20, 30].map(tokenUntil));
  await clock.advance(8 * MINUTE);
  socket.hangUp();
  const second = (await nextSocket()).say(welcomeBack(10), READY);
  assert.deepEqual(
    second.sent.map(({ token }) => token),
    [tokenUntil(30), tokenUntil(30)],
  );
});

test("after expiry, edits wait until a fresh token can be had", async () => {
  const { doc, socket, nextSocket } = await signedIn("expired", new Error("no network"), "fresh");
  socket.hangUp(4401);
  doc.set("a", 1);
  assert.deepEqual([doc.status, doc.error.code], ["reconnecting", "unauthorized"]);
  const second = (await nextSocket()).say(welcomeBack(10), READY);
  assert.deepEqual([second.sent[0].token, second.sentOf("write").length], ["fresh", 1]);
});

test("a callback that keeps failing is called at growing intervals", async (t) => {
  t.mock.method(Math, "random", () => 1);
  const { doc, clock, sockets, errors } = await dialling({ token: giving(new Error("down")) });
  const delays = [await clock.fireNext(), await clock.fireNext(), await clock.fireNext()];
  await settled();
  assert.deepEqual(delays, [250, 500, 1000]);
  assert.deepEqual([doc.status, sockets, errors.length], ["connecting", [], 4]);
});

test("a callback that hangs is called again", async () => {
  const { nextSocket } = await dialling({ token: giving(new Promise(() => {}), "second") });
  assert.equal((await nextSocket()).sent[0].token, "second");
});

test("a fixed token is never offered again", async () => {
  const { clock, socket } = await online({ token: tokenUntil(1) });
  socket.answerPings();
  await clock.advance(2 * MINUTE);
  assert.deepEqual(socket.sentOf("token"), []);
});
