import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { settled } from "./clock.js";
import {
  ANN,
  BEN,
  change,
  LIMITS,
  lock,
  ok,
  parts,
  READY,
  refusal,
  set,
  welcome,
  welcomeBack,
} from "./messages.js";
import { keptValues } from "./offline.js";
import { dialling, online } from "./scripted.js";

/** Gives the test a page: globals that a browser has and Node lacks. */
function withGlobals(t, globals) {
  Object.assign(globalThis, globals);
  t.after(() => {
    for (const name of Object.keys(globals)) delete globalThis[name];
  });
}

function withPageEvents(t) {
  const page = new EventTarget();
  withGlobals(t, {
    addEventListener: page.addEventListener.bind(page),
    removeEventListener: page.removeEventListener.bind(page),
  });
  return (type) => page.dispatchEvent(new Event(type));
}

describe("addresses", () => {
  for (const [url, expected] of [
    ["http://hub.test:8080", "ws://hub.test:8080"],
    ["https://hub.test/tools/collab/", "wss://hub.test/tools/collab"],
    ["wss://hub.test/collab#top", "wss://hub.test/collab"],
    ["/collab", "wss://app.test/collab"],
    ["..", "wss://app.test/tools"],
  ]) {
    test(`${url} leads to ${expected}`, async (t) => {
      withGlobals(t, { location: { href: "https://app.test/tools/example/" } });
      const { socket } = await dialling({ url, doc: "team 7/ü?" });
      assert.equal(socket.url, `${expected}/v1/docs/team%207%2F%C3%BC%3F/ws`);
    });
  }

  test("an address or id that cannot work throws at once", async () => {
    for (const options of [{ url: "localhost:8080" }, { doc: "" }, { doc: ".." }]) {
      await assert.rejects(dialling(options), TypeError);
    }
  });
});

describe("opening", () => {
  test("the token travels in the hello, and the document is online at ready", async () => {
    const { doc, socket } = await dialling();
    socket.accept().say(welcome({ title: "Budget" }), parts({ a: 1 }));
    assert.deepEqual(socket.sent, [{ type: "hello", token: "token" }]);
    assert.equal(doc.status, "connecting");
    socket.say(READY);
    await doc.ready;
    assert.deepEqual(
      [doc.status, doc.kind, doc.title, doc.get("a")],
      ["online", "plain", "Budget", 1],
    );
    assert.deepEqual(doc.me, { ...ANN, role: "editor" });
  });

  test("a write made before loading claims to have seen nothing", async () => {
    const { doc, socket } = await dialling();
    doc.set("a", 2);
    socket.accept().say(welcome(), parts({ a: 1 }), READY);
    assert.deepEqual(socket.sentOf("write"), [
      { type: "write", id: 1, base: 0, ops: [set("a", 2)] },
    ]);
  });

  test("ready rejects with the hub's reason", async () => {
    const { doc, socket } = await dialling();
    socket.accept().say(refusal(undefined, "forbidden")).hangUp(4403);
    await settled(); // Nobody is waiting yet, and that must not be an unhandled rejection.
    await assert.rejects(doc.ready, { code: "forbidden", message: "because of forbidden" });
  });
});

describe("reconnecting", () => {
  test("the client resumes with the latest key, and sends again only after ready", async () => {
    const { doc, socket, nextSocket } = await online();
    doc.set("title", "new");
    socket.say(change(11, BEN)).hangUp(1012);
    assert.deepEqual([doc.status, doc.saveStatus], ["reconnecting", "saving"]);

    (await nextSocket()).say(welcomeBack(11, { key: "key-2" })).hangUp();
    const third = await nextSocket();
    const resume = { key: "key-2", epoch: "first", seq: 11 };
    assert.deepEqual(third.say(welcomeBack(11)).sent, [{ type: "hello", token: "token", resume }]);
    assert.deepEqual(third.say(READY).sentOf("write"), socket.sentOf("write"));
    assert.deepEqual([doc.status, doc.error], ["online", undefined]);
  });

  for (const [random, expected] of [
    [0, [125, 250, 500, 1000, 2000, 2500, 2500, 2500]],
    [1, [250, 500, 1000, 2000, 4000, 5000, 5000, 5000]],
  ]) {
    test(`delays grow to ${expected.at(-1)} ms while the hub accepts and closes`, async (t) => {
      t.mock.method(Math, "random", () => random);
      const { clock, sockets } = await online();
      const delays = [];
      while (delays.length < expected.length) {
        sockets.at(-1).hangUp(1013);
        delays.push(await clock.fireNext());
        sockets.at(-1).accept().say(welcomeBack(10), READY);
      }
      assert.deepEqual(delays, expected);

      await clock.advance(10_000);
      sockets.at(-1).hangUp();
      assert.equal(await clock.fireNext(), expected[0], "a connection that lasted resets them");
    });
  }

  for (const [what, frame] of [
    ["a gap in the changes", JSON.stringify([change(12, BEN, { set: { title: "skipped" } })])],
    ["a frame that is not JSON", "<html>"],
  ]) {
    test(`${what} makes the client resume, and the old socket is ignored`, async () => {
      const { doc, socket, nextSocket } = await online();
      socket
        .sayRaw(frame)
        .say(change(11, BEN, { set: { title: "stale" } }))
        .hangUp(4410);
      assert.deepEqual([socket.closedWith, doc.get("title")], [4000, "old"]);
      assert.equal((await nextSocket()).sent[0].resume.seq, 10);
    });
  }

  test("a session that was resumed elsewhere is not taken back", async () => {
    const { socket, nextSocket } = await online();
    socket.hangUp(4409);
    assert.deepEqual((await nextSocket()).sent, [{ type: "hello", token: "token" }]);
  });

  test("a session that my own late hello took is taken back, once", async () => {
    const { doc, socket, nextSocket } = await online();
    doc.set("title", "new");
    socket.hangUp();
    (await nextSocket()).hangUp();
    (await nextSocket()).say(welcomeBack(10), READY).hangUp(4409);
    const fourth = (await nextSocket()).say(welcomeBack(10), READY);
    assert.deepEqual([fourth.sent[0].resume?.key, doc.saveStatus], ["key-1", "saving"]);
    fourth.hangUp(4409);
    assert.equal((await nextSocket()).sent[0].resume, undefined);
  });

  test("a write that is too large for a proxy is kept, and not sent again", async () => {
    const { doc, socket, nextSocket } = await online();
    const paste = "x".repeat(1000);
    doc.set("a", "before");
    doc.set("b", paste);
    doc.set("c", "after");
    socket.hangUp(1009);
    const resent = (await nextSocket()).say(welcomeBack(10), READY).sentOf("write");
    assert.deepEqual(
      resent.map(({ ops }) => ops[0].key),
      ["a", "c"],
    );
    assert.deepEqual([keptValues(doc), doc.copies[0].error.code], [[paste], "too_large"]);
  });

  test("an error without an id is reported, and the socket stays", async () => {
    const { doc, socket, errors } = await online();
    socket.say(refusal(undefined, "invalid"));
    await settled();
    assert.deepEqual(errors, [{ code: "invalid", message: "because of invalid" }]);
    assert.equal(doc.status, "online");
  });
});

describe("a silent link", () => {
  test("is pinged, and then given up with the code that keeps my locks", async () => {
    const { doc, clock, socket } = await online();
    await clock.advance(30_000);
    assert.deepEqual([socket.sentOf("ping").length, doc.status], [2, "online"]);
    await clock.advance(10_000);
    assert.deepEqual([socket.closedWith, doc.status], [4000, "reconnecting"]);
  });

  test("gets more time on the next try, in case a large frame is on its way", async () => {
    const { clock, nextSocket } = await online();
    const second = await nextSocket();
    await clock.advance(50_000);
    assert.equal(second.closedWith, undefined);
    await clock.advance(11_000);
    assert.equal(second.closedWith, 4000);
  });

  test("is given up even if it never opened", async () => {
    const { socket, nextSocket } = await dialling();
    await nextSocket();
    assert.deepEqual([socket.closedWith, socket.accept().sent], [4000, []]);
  });

  test("is not suspected in a hidden tab, or after the clock jumps", async () => {
    const { doc, clock, socket, sockets } = await online();
    socket.answerPings();
    clock.granularity = 60_000;
    await clock.advance(3_600_000);
    clock.jump(86_400_000);
    await clock.advance(600_000);
    assert.deepEqual([doc.status, sockets.length], ["online", 1]);
  });

  test("is not suspected while an upload makes progress", async () => {
    const { clock, socket } = await online();
    for (socket.bufferedAmount = 10; socket.bufferedAmount > 0; socket.bufferedAmount--) {
      await clock.advance(10_000);
    }
    assert.equal(socket.closedWith, undefined);
  });
});

describe("closing", () => {
  for (const [closeCode, code] of [
    [1008, "invalid"],
    [4401, "unauthorized"],
    [4403, "forbidden"],
    [4410, "deleted"],
  ]) {
    test(`code ${closeCode} is final, and keeps the text`, async () => {
      const { doc, clock, socket, nextSocket } = await online({}, { locks: [lock(ANN, "b")] });
      socket.hangUp();
      doc.set("a", "written");
      doc.edit("b", "typed");
      const second = await nextSocket();
      second.hangUp(closeCode);
      const late = await doc.set("c", "late");

      assert.deepEqual([doc.status, doc.error.code, late.error.code], ["closed", code, code]);
      assert.deepEqual(keptValues(doc), ["written", "typed", "late"]);
      assert.deepEqual([doc.get("title"), doc.lockOf("b").state], ["old", "lost-free"]);
      assert.deepEqual([second.sentOf("write"), clock.timerCount], [[], 0]);
    });
  }

  test("close leaves, settles every request, and leaves no timer behind", async () => {
    const { doc, clock, socket } = await online({}, { locks: [lock(ANN, "a")] });
    const writing = doc.set("a", 1);
    doc.setCursor("A1");
    doc.touch();
    doc.close();
    assert.deepEqual([socket.closedWith, clock.timerCount, doc.members], [1000, 0, []]);
    assert.deepEqual([(await writing).error.code, keptValues(doc)], ["closed", [1]]);
  });

  test("closing while the token is being fetched opens no socket", async () => {
    let deliver;
    const token = () =>
      new Promise((resolve) => {
        deliver = resolve;
      });
    const { doc, sockets } = await dialling({ token });
    doc.close();
    deliver("token");
    await settled();
    assert.deepEqual(sockets, []);
  });
});

describe("the page", () => {
  test("pagehide flushes and leaves, and pageshow resumes", async (t) => {
    const fire = withPageEvents(t);
    const { doc, clock, socket, nextSocket } = await online({}, { limits: { ...LIMITS, rate: 1 } });
    doc.set("a", 1);
    doc.set("b", 2);
    assert.equal(socket.sentOf("write").length, 1);
    fire("pagehide");
    assert.deepEqual(
      [socket.sentOf("write").length, socket.closedWith, clock.timerCount],
      [2, 1000, 0],
    );

    fire("pageshow");
    const second = await nextSocket();
    second.say(welcomeBack(10), change(11, ANN), change(12, ANN), READY, ok(1, 11), ok(2, 12));
    assert.deepEqual([second.sent[0].resume.key, doc.saveStatus], ["key-1", "saved"]);
  });

  test("coming back to the tab probes the link at once", async (t) => {
    const fire = withPageEvents(t);
    const { socket } = await online();
    fire("visibilitychange");
    assert.equal(socket.sentOf("ping").length, 1);
  });

  test("the network's return cuts the wait short", async (t) => {
    const fire = withPageEvents(t);
    const { socket, sockets } = await online();
    socket.hangUp();
    fire("online");
    await settled();
    assert.equal(sockets.length, 2);
  });
});

test("a write waits for the next socket once this one has begun to close", async () => {
  const { doc, socket, nextSocket } = await online();
  socket.readyState = 2;
  doc.set("title", "new");
  await settled();
  assert.deepEqual(socket.sentOf("write"), []);

  socket.hangUp(1012);
  const next = (await nextSocket()).say(welcomeBack(), READY);
  await settled();
  assert.equal(next.sentOf("write").length, 1);
});
