import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { useBrowser } from "../harness/browser.js";
import { RestDocument } from "../harness/rest.js";
import { useCluster } from "../harness/servers.js";
import { startProcess } from "../harness/system.js";
import { SECRET } from "../harness/tokens.js";

const APP = fileURLToPath(new URL("../../../examples/sqlite/app.py", import.meta.url));

const press = (page, name) => page.getByRole("button", { name }).click();
const shows = (page, text) => page.getByText(text, { exact: true }).waitFor();

describe("examples/sqlite", () => {
  const cluster = useCluster(["--origin", "127.0.0.1:*"]);
  const browser = useBrowser();

  test("a holder who has lost the lock is refused by the fence, and keeps her text", async (t) => {
    const args = [APP, "--port", "0", "--hub", cluster.first.url];
    const app = await startProcess("python3", args, /(\S+=)Ann\n/, { COLLABHUB_SECRET: SECRET });
    t.after(() => app.stop());
    async function visit(user) {
      const page = await browser.newPage(t, { refusals: [409, 423] });
      await page.goto(app.match[1] + user);
      return page;
    }
    const ann = await visit("Ann");
    await shows(ann, "Here: Ann");
    const ben = await visit("Ben");
    await shows(ann, "Here: Ann, Ben");

    await press(ann, "Edit");
    await ann.getByLabel("Your text").fill("Ann's text");
    await shows(ben, "Ann is editing");
    await press(ben, "Edit");
    await shows(ben, "the document is locked by Ann");

    // To the application, this is the same as her TTL running out.
    const inHub = new RestDocument(cluster.second, "note-1");
    await inHub.call("POST", "/unlock", { keys: ["*"], force: true });
    await press(ben, "Edit");
    await ben.getByLabel("Your text").fill("Ben's text");
    await press(ben, "Save");
    await shows(ann, "Ben's text");

    await press(ann, "Save");
    await shows(ann, "someone else has opened the note since you did");
    await ben.reload();
    await shows(ben, "Ben's text");

    await press(ann, "Edit");
    await ann.getByRole("alert").filter({ hasText: "someone" }).waitFor({ state: "detached" });
    await press(ann, "Save");
    await shows(ben, "Ann's text");
    assert.deepEqual(await inHub.values(), {});
  });
});
