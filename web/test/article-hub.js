// The model's surroundings, without a socket or a browser.
import { getSchema } from "@tiptap/core";
import { ARTICLE_SCHEMA } from "../lib/tiptap/editor/schema.js";
import { editBetween } from "../lib/tiptap/model/edit.js";
import { History } from "../lib/tiptap/model/history.js";
import { Manuscript } from "../lib/tiptap/model/manuscript.js";
import { keyOf, readPart, textOf, toValue } from "../lib/tiptap/model/parts.js";

export const schema = getSchema(ARTICLE_SCHEMA);

export function paragraph(key, text) {
  return schema.node("paragraph", { id: key }, text ? schema.text(text) : null);
}

/** Applies an article's ops as the hub does, and keeps the log. */
export class Hub {
  log = [];
  #parts = new Map();

  /** Each text becomes a part, with the text as its key. */
  constructor(...texts) {
    const insert = (key, index) => ({
      op: "insert",
      key,
      after: texts[index - 1] ?? null,
      value: toValue(paragraph(key, key)),
    });
    this.write("setup", 0, texts.map(insert));
  }

  get texts() {
    return inOrder(this.#parts).map(([, { node }]) => textOf(node));
  }

  /** Returns whether the write was granted. */
  write(author, base, ops) {
    const parts = new Map(this.#parts);
    const changed = new Map();
    const isOutdated = (key) =>
      this.log.slice(base).some((change) => change.author !== author && change.parts.has(key));
    for (const { op, key, after, value } of ops) {
      if (isOutdated(key) || (after && !parts.has(after))) return false;
      if (parts.has(key) === (op === "insert")) throw new Error(`invalid: ${op} ${key}`);
      const node = value ? readPart(schema, key, value) : parts.get(key).node;
      const pos = after === undefined ? parts.get(key).pos : posAfter(parts, after);
      if (op === "delete") parts.delete(key);
      else parts.set(key, { node, pos });
      changed.set(key, parts.get(key));
    }
    this.#parts = parts;
    this.log.push({ author, parts: changed });
    return true;
  }
}

function inOrder(parts) {
  return [...parts].sort(([, a], [, b]) => (a.pos < b.pos ? -1 : 1));
}

/** Positions are numbers of 60 digits, so that there is always one between two. */
function posAfter(parts, after) {
  const taken = inOrder(parts).map(([, { pos }]) => BigInt(pos));
  const low = after === null ? 0n : BigInt(parts.get(after).pos);
  const high = taken.find((pos) => pos > low) ?? 10n ** 60n;
  return `${(low + high) / 2n}`.padStart(60, "0");
}

/** Someone who edits a manuscript, and hears of the hub's changes only when told to. */
export class Author {
  manuscript = new Manuscript();
  history = new History(this.manuscript);
  seq = 0;
  #hub;
  #save;

  constructor(hub) {
    this.#hub = hub;
    this.catchUp();
  }

  get texts() {
    return this.manuscript.parts.map(textOf);
  }

  get copies() {
    return this.manuscript.copies.map(({ reason, node }) => `${reason}: ${textOf(node)}`);
  }

  get saving() {
    return this.#save !== undefined;
  }

  /** Makes one edit. `change` alters the list of parts in place. */
  edit(change, { time, moving } = {}) {
    const parts = this.manuscript.parts;
    change(parts, (key) => parts.findIndex((part) => keyOf(part) === key));
    const weight = (key) => (key === moving ? 0.5 : 1);
    this.history.do(editBetween(this.manuscript.parts, parts, weight), undefined, time);
  }

  type(key, text, time) {
    const typed = paragraph(key, textOf(this.manuscript.get(key)) + text);
    this.edit((parts, indexOf) => parts.splice(indexOf(key), 1, typed), { time });
  }

  insert(key, after) {
    this.edit((parts, indexOf) => parts.splice(indexOf(after) + 1, 0, paragraph(key, key)));
  }

  delete(key) {
    this.edit((parts, indexOf) => parts.splice(indexOf(key), 1));
  }

  move(key, index) {
    this.edit((parts, indexOf) => parts.splice(index, 0, ...parts.splice(indexOf(key), 1)), {
      moving: key,
    });
  }

  split(key, at, into) {
    const text = textOf(this.manuscript.get(key));
    const halves = [paragraph(key, text.slice(0, at)), paragraph(into, text.slice(at))];
    this.edit((parts, indexOf) => parts.splice(indexOf(key), 1, ...halves));
  }

  /** Appends the next part to this one. */
  merge(key) {
    this.edit((parts, indexOf) => {
      const index = indexOf(key);
      parts.splice(index, 2, paragraph(key, textOf(parts[index]) + textOf(parts[index + 1])));
    });
  }

  catchUp(until = this.#hub.log.length) {
    while (this.seq < until) {
      const { author, parts } = this.#hub.log[this.seq++];
      this.manuscript.receive(parts, author === this);
    }
  }

  /** Returns the ops, without their values. */
  beginSave(withheld) {
    this.#save = { base: this.seq, ops: this.manuscript.beginSave(withheld) };
    return this.#save.ops.map(({ op, key, after }) => [op, key, after].join(" ").trim());
  }

  /** The save reaches the hub. Its answer is still to come. */
  deliverSave() {
    this.#save.granted ??= this.#hub.write(this, this.#save.base, this.#save.ops);
  }

  finishSave() {
    this.deliverSave();
    const { granted } = this.#save;
    this.#save = undefined;
    this.catchUp();
    this.manuscript.endSave();
    return granted;
  }

  save(withheld) {
    this.beginSave(withheld);
    return this.finishSave();
  }
}
