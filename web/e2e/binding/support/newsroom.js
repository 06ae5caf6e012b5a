import { randomUUID } from "node:crypto";
import { after, before } from "node:test";
import { useBrowser } from "../../harness/browser.js";
import { RestDocument } from "../../harness/rest.js";
import { startRedis, startReplica } from "../../harness/servers.js";
import { startSite } from "../../harness/site.js";
import { signToken } from "../../harness/tokens.js";
import { Writer } from "./writer.js";

export function paragraph(text) {
  return { type: "paragraph", content: [{ type: "text", text }] };
}

function textOf({ type, text, content = [] }) {
  if (type === "hardBreak") return "\n";
  return text ?? content.map(textOf).join(type === "list" ? "\n" : "");
}

/** An article as the hub has stored it. */
class Story extends RestDocument {
  keys = [];

  async create(parts) {
    await this.call("PUT", "", { kind: "article" });
    this.keys = parts.map(() => randomUUID());
    const ops = parts.map((part, index) => ({
      op: "insert",
      key: this.keys[index],
      after: this.keys[index - 1] ?? null,
      value: typeof part === "string" ? paragraph(part) : part,
    }));
    if (ops.length) await this.write(...ops);
  }

  async write(...ops) {
    const { epoch, seq } = await this.call("GET");
    await this.call("POST", "/write", { epoch, base: seq, ops });
  }

  async parts() {
    const { parts } = await this.call("GET");
    return parts
      .map(({ key, value }) => ({ key, ...value }))
      .sort((a, b) => (a.pos < b.pos ? -1 : 1));
  }

  async texts() {
    return (await this.parts()).map(textOf);
  }
}

/** Gives the enclosing suite two replicas, a Chromium, and the bare page. */
export function useNewsroom(flags = []) {
  const servers = {};
  before(async () => {
    servers.site = await startSite(new URL("page.js", import.meta.url));
    servers.redis = await startRedis();
    for (const name of ["first", "second"]) {
      servers[name] = await startReplica(servers.redis, ["--origin", servers.site.url, ...flags]);
    }
  });
  after(() => Promise.all(Object.values(servers).map((server) => server.stop())));
  const browser = useBrowser();

  const firstTabs = new WeakMap();
  async function newTab(t) {
    if (firstTabs.has(t)) return (await firstTabs.get(t)).context().newPage();
    firstTabs.set(t, browser.newPage(t));
    return firstTabs.get(t);
  }

  const newsroom = {
    servers,

    async story(...parts) {
      const story = new Story(servers.first);
      await story.create(parts);
      return story;
    },

    /** Ann is on the first replica and the others on the second. All share a browser profile. */
    async open(t, story, user, { via, role, options } = {}) {
      const page = await newTab(t);
      const { url } = via ?? (user === "Ann" ? servers.first : servers.second);
      const settings = { url, id: story.id, token: signToken(user, { role }), options };
      await page.goto(`${servers.site.url}/#${encodeURIComponent(JSON.stringify(settings))}`);
      return new Writer(page).loaded();
    },

    /** A new story, opened by Ann and Ben. */
    async pair(t, ...parts) {
      const story = await newsroom.story(...parts);
      const [ann, ben] = await Promise.all(
        ["Ann", "Ben"].map((user) => newsroom.open(t, story, user)),
      );
      return { story, ann, ben };
    },
  };
  return newsroom;
}
