// The manual's samples for browsers, each in a page that has just the names which it uses.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { useBrowser } from "../harness/browser.js";
import { sample } from "../harness/manual.js";
import { RestDocument } from "../harness/rest.js";
import { useCluster } from "../harness/servers.js";
import { listen } from "../harness/system.js";
import { SECRET, signToken } from "../harness/tokens.js";
import { until } from "../harness/until.js";
import { bundle, importSample } from "./support/modules.js";

const HTML = `<!doctype html><link rel="icon" href="data:,"><link rel="stylesheet" href="stdin.css">
<script type="module" src="stdin.js"></script><input id="field"><input id="input">
<button id="saveButton">Save</button><p id="names"></p><p id="statusLine"></p><p id="unsavedList"></p>
<div id="element" style="height: 400px"></div>`;

const TYPES = { js: "text/javascript", css: "text/css" };

describe("the manual's pages", async () => {
  const cluster = useCluster(["--origin", "127.0.0.1:*"]);
  const browser = useBrowser();
  const signing = sample("docs/configuration.md", "SignJWT");
  const { tokenFor } = await importSample(signing, { COLLABHUB_SECRET: SECRET });

  /** Serves `code` as a site, and returns what opens it as a user. */
  async function publish(t, code) {
    const source = code.replaceAll("https://hub.example.com", cluster.first.url);
    const define = { "process.env.NODE_ENV": '"production"' };
    const built = await bundle(source, { splitting: true, define });
    const files = { "/": HTML, "/stdin.css": "", ...built };
    const site = createServer(async ({ url, headers }, response) => {
      const user = headers["user-agent"];
      response.setHeader("content-type", TYPES[url.split(".").at(-1)] ?? "text/html");
      response.end(url === "/hub-token" ? await tokenFor({ id: user, name: user }) : files[url]);
    });
    const url = `http://127.0.0.1:${await listen(site)}`;
    t.after(() => site.close().closeAllConnections());
    return async (user) => {
      const page = await browser.newPage(t, { userAgent: user });
      await page.goto(url);
      return page;
    };
  }

  const TOKEN = `const token = "${signToken("ann")}";\n`;
  const shows = (page, text) => page.getByText(text, { exact: true }).waitFor();
  const stores = (id, key, value) =>
    until(async () => (await new RestDocument(cluster.first, id).values())[key] === value);

  test("the README's shows who is here, and locks the field while one of them types", async (t) => {
    const visit = await publish(t, sample("README.md", "connect("));
    const ann = await visit("Ann");
    await shows(ann, "Ann");
    const ben = await visit("Ben");
    await shows(ben, "Ann, Ben");
    await ann.locator("#field").fill("Launch");
    await ben.waitForFunction(() => field.readOnly && field.value === "Launch");
    await ann.locator("#field").blur();
    await ben.waitForFunction(() => !field.readOnly);
  });

  test("the client's save, translate and count", async (t) => {
    const [form, ...steps] = ["connect(", "const result", "translate(", '"counter"'].map((words) =>
      sample("docs/client.md", words),
    );
    const translate = "const translate = async (text) => text.toUpperCase();";
    const code = `${form} ${translate} await doc.ready; ${steps.join("")}`;
    const ann = await (await publish(t, code))("Ann");
    await stores("budget", "counter", 1);
    await stores("budget", "title", "BUDGET");
    await ann.locator("#input").fill("Plan");
    await ann.locator("#input").blur();
    await stores("budget", "title", "Plan");
  });

  test("the package's sets a title", async (t) => {
    await (await publish(t, TOKEN + sample("web/README.md", "connect(")))("Ann");
    await stores("budget", "title", "Budget 2027");
  });

  test("the React form counts a vote, beside the avatar stack", async (t) => {
    const render = `import { createRoot } from "react-dom/client"; createRoot(element).render(<App />);`;
    const stack = sample("docs/react.md", "mountAvatars").replace("…", signToken("ben"));
    const code = sample("docs/react.md", "DocProvider") + render + stack;
    const ann = await (await publish(t, code))("Ann");
    await ann.waitForFunction(() => document.querySelectorAll(".collabhub-avatar").length === 4);
    await ann.getByText("0 votes").click();
    await stores("budget", "votes", 1);
  });

  test("the article editor saves what is typed", async (t) => {
    const article = new RestDocument(cluster.first, "front-page");
    const { epoch, seq } = await article.call("PUT", "", { kind: "article" });
    const { pos: _, ...value } = JSON.parse(sample("docs/articles.md", '"paragraph"'));
    const key = crypto.randomUUID();
    const ops = [{ op: "insert", key, after: null, value }];
    await article.call("POST", "/write", { epoch, base: seq, ops });

    const ann = await (await publish(t, TOKEN + sample("docs/tiptap.md", "connect(")))("Ann");
    await ann.getByText("Hello").click();
    await ann.keyboard.type("!");
    await shows(ann, "unsaved");
    await ann.locator("#saveButton").click();
    await shows(ann, "saved");
    assert.match(JSON.stringify((await article.values())[key]), /!/);
  });

  test("the spreadsheet saves a cell", async (t) => {
    const workbook = new RestDocument(cluster.first, "budget");
    await workbook.call("DELETE");
    await workbook.call("PUT", "", { kind: "sheet" });
    const code = `${TOKEN}${sample("docs/univer.md", "connect(")} globalThis.book = workbook;`;
    const ann = await (await publish(t, code))("Ann");
    await ann.waitForFunction(() => globalThis.book?.univer && !book.readOnly);
    await ann.evaluate(() => {
      book.univer.getActiveWorkbook().getActiveSheet().getRange("A1").setValue(7);
    });
    await stores("budget", "s1:0:0", 7);
    await shows(ann, "saved");
  });
});
