import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { picker } from "../../test/picker.js";
import { startProxy } from "../harness/tcp-proxy.js";
import { useNewsroom } from "./support/newsroom.js";

const SEED = Number(process.env.SEED ?? 1);
const STEPS = 500;
const FRACTIONS = Array.from({ length: 100 }, (_, index) => index / 100);

/** A marker is one character that occurs nowhere else, so that no edit can cut it in two. */
const markerOf = (number) => String.fromCodePoint(0x4e00 + number);

/** Runs in the page: puts the caret at a place that is chosen by two fractions. */
function placeCaret([partFraction, offsetFraction]) {
  const { state, view, commands } = article.editor;
  const index = Math.floor(partFraction * state.doc.childCount);
  const offset = Math.round(offsetFraction * state.doc.child(index).content.size);
  commands.setTextSelection(state.doc.resolve(0).posAtIndex(index) + 1 + offset);
  view.focus();
}

/** Runs in the page: notes each marker that the editor takes. A locked part takes none. */
function watchMarkers() {
  globalThis.typed = new Set();
  article.editor.on("update", ({ editor }) => {
    if (editor.state.doc.textContent.includes(globalThis.marker)) typed.add(marker);
  });
}

describe("three editors at random", () => {
  const newsroom = useNewsroom();

  test(`${STEPS} steps with seed ${SEED} end in agreement, and lose no word`, async (t) => {
    const pick = picker(SEED);
    const replicas = [newsroom.servers.first, newsroom.servers.second];
    const originals = Array.from({ length: 8 }, (_, index) => markerOf(STEPS + index));
    const story = await newsroom.story(...originals);
    const desks = await Promise.all(
      ["Ann", "Ben", "Cy"].map(async (user, index) => {
        const via = await startProxy(t, replicas[index % 2]);
        const writer = await newsroom.open(t, story, user, { via });
        await writer.run(watchMarkers);
        return { via, writer };
      }),
    );

    // Resolving a conflict lets saves go on. The copy is counted before it goes.
    const copied = [];
    const resolveConflicts = async (writer) =>
      copied.push(
        ...(await writer.run(() => {
          const texts = article.conflicts.map(({ text }) => text);
          for (const accept of document.querySelectorAll(
            ".collabhub-conflict .collabhub-actions :first-child",
          ))
            accept.click();
          return texts;
        })),
      );
    const actions = {
      async type({ writer }, step) {
        await writer.run((marker) => Object.assign(globalThis, { marker }).marker, markerOf(step));
        await writer.page.keyboard.insertText(markerOf(step));
      },
      split: ({ writer }) => writer.press("Enter"),
      merge: ({ writer }) =>
        writer.run(() => {
          const { commands, state, view } = article.editor;
          commands.setTextSelection(state.selection.$from.start());
          view.dom.dispatchEvent(
            new KeyboardEvent("keydown", { key: "Backspace", cancelable: true }),
          );
        }),
      move: ({ writer }) => writer.command("move", pick(["up", "down"])),
      async save({ writer }) {
        await resolveConflicts(writer);
        await writer.press("Control+s");
      },
      disconnect(desk) {
        if (desk.offline) return;
        desk.offline = pick(["holdConnections", "dropReplies"]);
        desk.via[desk.offline]();
      },
      async reconnect(desk) {
        const { via, writer, offline } = desk;
        desk.offline = undefined;
        via.hub = pick(replicas);
        if (offline === "holdConnections") via.releaseConnections();
        else if (offline) via.cut();
        // Otherwise the delay before the next attempt would keep it away for many steps.
        await writer.run(() => dispatchEvent(new Event("online")));
      },
    };
    const weights = { type: 8, split: 3, merge: 3, move: 2, save: 4, disconnect: 1, reconnect: 2 };
    const choices = Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name));

    for (let step = 0; step < STEPS; step++) {
      const desk = pick(desks);
      await desk.writer.run(placeCaret, [pick(FRACTIONS), pick(FRACTIONS)]);
      await actions[pick(choices)](desk, step);
    }

    for (const desk of desks) await actions.reconnect(desk);
    // A save may wait for someone else's, or bring a conflict to light.
    const unsettled = (writer) => writer.run(async () => !(await article.save()));
    for (let round = 0, again = true; again; round++) {
      assert.ok(round < 20, "the editors never all saved");
      again = false;
      for (const { writer } of desks) {
        await resolveConflicts(writer);
        again = (await unsettled(writer)) || again;
      }
    }

    const texts = await story.texts();
    const keys = (await story.parts()).map(({ key }) => key);
    const typed = [];
    for (const { writer } of desks) {
      await writer.sees(...texts);
      assert.deepEqual(
        await writer.run(() => article.editor.state.doc.children.map(({ attrs }) => attrs.id)),
        keys,
      );
      await writer.has("saveStatus", "saved");
      typed.push(...(await writer.run(() => [...typed])));
    }
    const kept = new Set([...texts, ...copied].join(""));
    assert.deepEqual(
      [...originals, ...typed].filter((marker) => !kept.has(marker)),
      [],
    );
    assert.ok(typed.length > 50, `only ${typed.length} markers were typed`);
    t.diagnostic(`${typed.length} markers, ${texts.length} parts, ${copied.length} copies`);
  });
});
