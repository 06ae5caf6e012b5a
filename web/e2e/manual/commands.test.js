// The manual's samples for a shell and a backend, with only their addresses changed.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { hubBinary } from "../harness/binary.js";
import { sample } from "../harness/manual.js";
import { RestDocument } from "../harness/rest.js";
import { startRedis } from "../harness/servers.js";
import { environment, listen, startProcess, temporaryDirectory } from "../harness/system.js";
import { SECRET } from "../harness/tokens.js";
import { until } from "../harness/until.js";
import { importSample } from "./support/modules.js";

const PATH = dirname(hubBinary()) + delimiter + process.env.PATH;

/** Runs a sample that ends by starting a hub. Returns the secrets that it had, too. */
async function serve(code) {
  const script = code.replace("collabhub serve", "env | grep SECRET=; exec $&");
  const variables = { PATH, COLLABHUB_SECRET: SECRET, COLLABHUB_LISTEN: "127.0.0.1:0" };
  const ready = /(.*)is listening on (\S+)\n/s;
  const { match, stop } = await startProcess("bash", ["-ec", script], ready, variables);
  const secrets = [...match[1].matchAll(/^(COLLABHUB_\w+)=(.*)$/gm)].map((line) => line.slice(1));
  return { url: match[2], secrets: Object.fromEntries(secrets), stop };
}

describe("the manual's commands", () => {
  const cwd = temporaryDirectory();
  let redis;
  let hub;
  before(async () => {
    redis = await startRedis();
    const replica = sample("README.md", "--redis").replace("redis://redis:6379", redis.url);
    hub = await serve(replica.replace(":8080", "127.0.0.1:0"));
  });
  after(() => Promise.all([hub.stop(), redis.stop()]));

  async function run(code, { url, secrets } = hub) {
    const env = { ...environment, ...secrets, PATH, COLLABHUB_HUB: url };
    const script = `exec 2>&1\n${code.replaceAll("http://127.0.0.1:8080", url)}`;
    return (await promisify(execFile)("bash", ["-ec", script], { cwd, env })).stdout;
  }

  async function write(stored, key, value) {
    const { epoch, seq } = await stored.call("GET");
    await stored.call("POST", "/write", { epoch, base: seq, ops: [{ op: "set", key, value }] });
  }

  test("start a hub with a secret of its own", async (t) => {
    const own = await serve(sample("README.md", "--origin"));
    t.after(() => own.stop());
    assert.notEqual(own.secrets.COLLABHUB_SECRET, SECRET);
    assert.equal(await run("collabhub who --json", own), "[]\n");
  });

  test("sign a token and a link", async () => {
    const [token, link] = (await run(sample("docs/configuration.md", "--link"))).split("\n");
    assert.ok(await new RestDocument(hub, "team7:plan").accepts(token));
    assert.ok(link.startsWith(`${hub.url}/#token=`), link);
  });

  test("lock a file over REST", async () => {
    const output = await run(sample("docs/rest.md", "curl").replaceAll("curl", "curl -s"));
    const [none, taken, refused, renewed] = output.trim().split("\n").map(JSON.parse);
    assert.deepEqual(none.locks, []);
    assert.deepEqual([refused.status, refused.message], [423, "the document is locked by Ann"]);
    assert.equal(renewed.locks[0].fence, taken.locks[0].fence);
    assert.deepEqual(await new RestDocument(hub, "report.docx").call("GET", "/locks"), none);
  });

  test("list and release locks", async () => {
    const budget = new RestDocument(hub, "budget");
    await budget.call("POST", "/lock", { keys: ["s1:4:2"] });
    assert.match(await run(sample("docs/operations.md", "unlock")), /"key":"s1:4:2"/);
    assert.deepEqual((await budget.call("GET", "/locks")).locks, []);
  });

  test("import and export", async () => {
    writeFileSync(join(cwd, "prices.csv"), "Café,3\n", "latin1");
    await run(sample("docs/files.md", "collabhub import"));
    assert.equal(readFileSync(join(cwd, "utf-8.csv"), "utf8"), "\ufeffCafé,3\n");
  });

  test("back up and restore", async () => {
    await write(new RestDocument(hub, "budget"), "a", 1);
    const output = await run(sample("docs/backup.md", "hub-monday"));
    assert.match(output, /Restored: 0\..*Restored: 1\./s);
  });

  test("restore the file that it shows", async () => {
    writeFileSync(join(cwd, "shown.gz"), gzipSync(sample("docs/backup.md", "crc32")));
    await run("collabhub restore shown.gz --doc budget --replace");
    assert.deepEqual(await new RestDocument(hub, "budget").values(), { a: { b: true } });
  });

  test("send webhooks that its receiver accepts", async (t) => {
    const receiver = createServer();
    const url = `http://127.0.0.1:${await listen(receiver)}`;
    const command = sample("docs/webhooks.md", "collabhub serve");
    const sender = await serve(command.replace("https://app.example.com", url));
    t.after(() => Promise.all([sender.stop(), receiver.close().closeAllConnections()]));
    const { eventOf } = await importSample(sample("docs/webhooks.md", "verify"), sender.secrets);
    const events = [];
    receiver.on("request", async (request, response) => {
      events.push(await eventOf(request));
      response.end();
    });

    await write(new RestDocument(sender, "budget"), "a", 7);
    const { type, data } = await until(() => events[0]);
    const shown = JSON.parse(sample("docs/webhooks.md", "timestamp"));
    assert.deepEqual(
      [type, Object.keys(data), data.changes[0].set],
      [shown.type, Object.keys(shown.data), shown.data.changes[0].set],
    );
  });
});
