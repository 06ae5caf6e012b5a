import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { newId } from "../lib/ids.js";
import { isAllowed } from "../lib/tiptap/model/allow-list.js";
import { difference } from "../lib/tiptap/model/difference.js";
import { readPart, toValue } from "../lib/tiptap/model/parts.js";
import { draftsToShare, LiveDrafts } from "../lib/tiptap/sync/live-drafts.js";
import { Author, Hub, paragraph, schema } from "./article-hub.js";
import { ANN, BEN, lock, member } from "./messages.js";
import { online } from "./scripted.js";

const CASES = new URL("../../internal/article/testdata/values.json", import.meta.url);

test("the client allows exactly what the hub allows, and writes it back unchanged", async () => {
  for (const { name, value, allowed } of JSON.parse(await readFile(CASES, "utf8"))) {
    assert.equal(isAllowed(value), allowed, name);
    const part = readPart(schema, "key", value);
    assert.ok(allowed ? readPart(schema, "key", toValue(part)).eq(part) : !part, name);
  }
});

test("an address that the hub would refuse is left out, and its words stay", () => {
  const link = schema.mark("link", { href: "javascript:alert(1)" });
  const value = toValue(schema.node("image", { src: "data:," }, schema.text("words", [link])));
  assert.ok(isAllowed(value));
  assert.deepEqual(value.content, [{ type: "text", text: "words" }]);
});

test("a new key is a lower-case UUID", () => {
  assert.match(newId(), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});

test("the difference is by word, and in Chinese by character", () => {
  const brackets = { both: ["", ""], current: ["[", "]"], mine: ["{", "}"] };
  const show = (...texts) =>
    difference(...texts)
      .map(({ side, text }) => brackets[side].join(text))
      .join("");
  assert.equal(
    show("The old mayor said no.", "The mayor said not yet."),
    "The [old ]mayor said [no]{not yet}.",
  );
  assert.equal(show("市长说不", "市长说好"), "市长说[不]{好}");
  assert.equal(show("", "new"), "{new}");
});

test("of more drafts than fit into a cursor, the latest are shared", () => {
  const ann = new Author(new Hub("a"));
  ann.insert("x".repeat(2000), "a");
  ann.insert("latest", "x".repeat(2000));
  const shared = draftsToShare(ann.manuscript, 1000);
  assert.deepEqual(
    shared.map(({ key, after }) => [key, after]),
    [["latest", "a"]],
  );
});

test("a live draft is shown only if it is allowed, and comes from the part's holder", async () => {
  const locks = [lock(BEN, "held"), lock(BEN, "bad")];
  const { doc, socket } = await online({}, { locks, members: [member(ANN), member(BEN)] });
  const value = toValue(paragraph("held", "words"));
  const drafts = [
    { key: "held", value },
    { key: "free", value },
    { key: "bad", value: { type: "iframe" } },
    null,
  ];
  socket.say({ type: "cursor", session: BEN.session, state: { drafts } });
  assert.deepEqual([...new LiveDrafts(doc, schema).current().keys()], ["held"]);
});
