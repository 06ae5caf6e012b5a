import { after, afterEach, before } from "node:test";
import { useBrowser } from "../../harness/browser.js";
import { RestDocument } from "../../harness/rest.js";
import { useCluster } from "../../harness/servers.js";
import { startSite } from "../../harness/site.js";
import { signToken } from "../../harness/tokens.js";
import { Clerk } from "./clerk.js";

/** What Univer needs beyond the hub's own policy. */
const POLICY_EXCEPTIONS = { "style-src": "'self' 'unsafe-inline'", "img-src": "'self' data:" };

export const ANY_LOCAL_ORIGIN = ["--origin", "127.0.0.1:*"];

/** Returns the key of a cell such as `B3`, in a sheet whose ids are still its indexes. */
export function key(name, sheet = "s1") {
  return `${sheet}:${name.slice(1) - 1}:${name.charCodeAt(0) - 65}`;
}

/** A workbook as the hub has stored it. */
export class Ledger extends RestDocument {
  async create(cells, ...more) {
    await this.call("PUT", "", { kind: "sheet" });
    const ops = Object.entries(cells).map(([name, value]) => ({
      op: "set",
      key: key(name),
      value,
    }));
    if (ops.length + more.length) await this.write(...ops, ...more);
  }

  async write(...ops) {
    const { epoch, seq } = await this.call("GET");
    await this.call("POST", "/write", { epoch, base: seq, ops });
  }

  async part(name) {
    return (await this.values())[name];
  }

  /** The changes to parts after the ones that set the workbook up. */
  async edits() {
    return (await this.changes()).filter(
      ({ session, set, deleted }) => session && (set || deleted),
    );
  }
}

/** Gives the enclosing suite two replicas, a Chromium, and a lasting tab for each user. */
export function useOffice(flags = [], script = new URL("page.js", import.meta.url)) {
  const browser = useBrowser();
  const servers = useCluster([...ANY_LOCAL_ORIGIN, ...flags]);
  const clerks = new Map();
  let site;
  before(async () => {
    site = await startSite(script, POLICY_EXCEPTIONS);
  });
  afterEach(() => Promise.all([...clerks.values()].map((clerk) => clerk.run(() => leave()))));
  after(() => site.stop());

  const office = {
    servers,

    /** A new workbook with these values, by the names of their cells. */
    async ledger(cells = {}, ...more) {
      const ledger = new Ledger(servers.first);
      await ledger.create(cells, ...more);
      return ledger;
    },

    async clerk(user) {
      if (!clerks.has(user)) {
        const permissions = ["clipboard-read", "clipboard-write"];
        const viewport = { width: 1280, height: 640 };
        const page = await browser.newPage({ name: user }, { permissions, viewport });
        await page.goto(site.url);
        clerks.set(user, new Clerk(page));
      }
      return clerks.get(user);
    },

    /** Ann is on the first replica and the others on the second. */
    settings(ledger, user, { via, options, ...claims } = {}) {
      const { url } = via ?? (user === "Ann" ? servers.first : servers.second);
      return { url, id: ledger.id, token: signToken(user, claims), options };
    },

    async open(ledger, user, options) {
      return (await office.clerk(user)).enter(office.settings(ledger, user, options));
    },

    /** A new workbook, opened by Ann and Ben. */
    async pair(...content) {
      const ledger = await office.ledger(...content);
      const [ann, ben] = await Promise.all(["Ann", "Ben"].map((user) => office.open(ledger, user)));
      return { ledger, ann, ben };
    },
  };
  return office;
}
