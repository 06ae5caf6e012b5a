import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { signToken } from "./tokens.js";

/** A document of a test's own, as an admin sees it over REST. */
export class RestDocument {
  #url;

  constructor(hub, id = randomUUID()) {
    this.id = id;
    this.#url = `${hub.url}/v1/docs/${this.id}`;
  }

  async call(method, path = "", body = undefined) {
    const response = await this.#fetch(signToken("admin", { role: "admin" }), method, path, body);
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  async accepts(token) {
    const response = await this.#fetch(token, "GET", "/members");
    await response.text();
    return response.ok;
  }

  /** The content, as an object. */
  async values() {
    const { parts } = await this.call("GET");
    return Object.fromEntries(parts.map(({ key, value }) => [key, value]));
  }

  /** The whole log. */
  async changes() {
    const changes = [];
    for (let more = true; more; ) {
      const page = await this.call("GET", `/changes?after=${changes.at(-1)?.seq ?? 0}`);
      assert.ok(!page.truncated, "the log no longer reaches back");
      changes.push(...page.changes);
      more = page.more;
    }
    return changes;
  }

  /** Every value that `key` has been set to, in order. */
  async history(key) {
    const changes = await this.changes();
    return changes.filter(({ set = {} }) => key in set).map(({ set }) => set[key]);
  }

  #fetch(token, method, path, body) {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    return fetch(this.#url + path, { method, headers, body: JSON.stringify(body) });
  }
}
