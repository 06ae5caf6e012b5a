import { randomUUID } from "node:crypto";
import { AppPage } from "./app-page.js";
import { useBrowser } from "./browser.js";
import { RestDocument } from "./rest.js";
import { useCluster } from "./servers.js";
import { signToken } from "./tokens.js";
import { until } from "./until.js";

export const ANN = { user: "ann", name: "Ann", role: "owner" };
export const BEN = { user: "ben", name: "Ben", role: "editor" };
export const RITA = { user: "rita", name: "Rita", role: "reader" };
export const ADA = { user: "ada", name: "Ada", role: "admin" };

/** An article of a test's own, made of paragraphs. */
export class RestArticle extends RestDocument {
  async create(title, paragraphs) {
    const { epoch, seq } = await this.call("PUT", "", { kind: "article", title });
    const keys = paragraphs.map(() => randomUUID());
    const ops = paragraphs.map((text, index) => {
      const value = { type: "paragraph", content: [{ type: "text", text }] };
      return { op: "insert", key: keys[index], after: keys[index - 1] ?? null, value };
    });
    await this.call("POST", "/write", { epoch, base: seq, ops });
    return this;
  }

  /** The saved parts, in order. */
  async parts() {
    return Object.values(await this.values()).sort((a, b) => (a.pos < b.pos ? -1 : 1));
  }

  async texts() {
    return (await this.parts()).map(({ content = [] }) => content.map(({ text }) => text).join(""));
  }

  /** Waits until a saved part has exactly this text. */
  saves(text) {
    return until(async () => (await this.texts()).includes(text));
  }

  /** Waits until the locks are those of `users`, one for each. */
  isLockedBy(...users) {
    return until(async () => {
      const { locks } = await this.call("GET", "/locks");
      return (
        locks
          .map(({ user }) => user)
          .sort()
          .join() === users.join()
      );
    });
  }
}

/** The address of the application on a hub or behind a proxy, with `fields` in its fragment. */
export function addressOf({ url }, fields = {}) {
  const fragment = new URLSearchParams(fields).toString();
  return url.replace(/\/?$/, "/") + (fragment && `#${fragment}`);
}

export function linkFor(hub, { user, ...claims }, article) {
  return addressOf(hub, { token: signToken(user, claims), ...(article && { doc: article.id }) });
}

/** Gives the enclosing suite two replicas, a Chromium, and ways to put people into articles. */
export function useNewsroom() {
  const cluster = useCluster();
  const browser = useBrowser();

  /** Opens `address` in a browser of its own. */
  async function visit(t, address, options) {
    const tab = new AppPage(await browser.newPage(t, { locale: "en-GB", ...options }));
    await tab.page.goto(address);
    return tab;
  }

  async function edit(t, hub, person, article, options) {
    const tab = await visit(t, linkFor(hub, person, article), options);
    await tab.text.waitFor();
    return tab;
  }

  function write(title = "Harbour", paragraphs = ["First", "Second"]) {
    return new RestArticle(cluster.first).create(title, paragraphs);
  }

  return { cluster, visit, edit, write };
}
