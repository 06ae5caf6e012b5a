// Times the client alone, from the text of frames to its subscribers. There is no socket.
import { connect } from "../dist/client.js";

const ROUNDS = 5;

const cells = (count) =>
  Array.from({ length: count }, (_, i) => {
    const [row, column] = [Math.floor(i / 20), i % 20];
    return [`s1:${row}:${column}`, column % 2 ? row * column : `text ${row}`];
  });

function framesOf(items, size, messages) {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    JSON.stringify(messages(items.slice(i * size, (i + 1) * size), i * size)),
  );
}

const ME = { session: "ann", user: "ann", name: "Ann", role: "editor" };
const WELCOME = { type: "welcome", ...ME, epoch: "e", seq: 1, at: 0, snapshot: true, limits: {} };
const READY = '[{"type":"ready"}]';

const change = (seq, set) => ({ type: "change", seq, at: 0, user: "ben", session: "ben", set });

const workloads = {
  "changes of one cell, 100 in a frame": (all) => [
    READY,
    ...framesOf(all, 100, (some, before) =>
      some.map(([key, value], i) => change(2 + before + i, { [key]: value })),
    ),
  ],
  "cells in one change": (all) => [READY, JSON.stringify([change(2, Object.fromEntries(all))])],
  "parts in a snapshot": (all) => [
    ...framesOf(all, 2500, (some) => [
      { type: "parts", parts: some.map(([key, value]) => ({ key, version: 1, value })) },
    ]),
    READY,
  ],
};

async function time(frames, count) {
  const listeners = {};
  const socket = { send() {}, close() {}, addEventListener: (type, to) => (listeners[type] = to) };
  const WebSocket = new Proxy(class {}, { construct: () => socket });
  const doc = connect({ url: "ws://localhost", doc: "doc", token: "token", WebSocket });
  await new Promise(setImmediate);
  listeners.open();
  listeners.message({ data: JSON.stringify([WELCOME]) });
  gc();
  const start = performance.now();
  for (const data of frames) listeners.message({ data });
  const elapsed = performance.now() - start;
  if (doc.confirmed.size !== count) throw new Error(`it has ${doc.confirmed.size} parts`);
  doc.close();
  return elapsed;
}

for (const count of [100_000, 1_000_000]) {
  for (const [name, workload] of Object.entries(workloads)) {
    const frames = workload(cells(count));
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await time(frames, count));
    console.log(`${count} ${name}: ${Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1])} ms`);
  }
}
