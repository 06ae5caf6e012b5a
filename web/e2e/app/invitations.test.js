import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ANN, addressOf, BEN, useNewsroom } from "../harness/newsroom.js";
import { startPrefixProxy } from "../harness/prefix-proxy.js";
import { until } from "../harness/until.js";

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const ENDED = "This invitation is no longer valid";

describe("invitations", () => {
  const { cluster, visit, edit, write } = useNewsroom();

  async function createLink(owner, role) {
    await owner.click("Share");
    await owner.field("Role").selectOption(role);
    await owner.click("Create link");
    return owner.field(`Link for the role ${role}`).inputValue();
  }

  async function join(guest, name) {
    await guest.field("Your name").fill(name);
    await guest.click("Join");
    await guest.text.waitFor();
    return guest;
  }

  const onSecondReplica = (link) => link.replace(cluster.first.url, cluster.second.url);

  test("a guest joins on the other replica, edits, and is the same guest next time", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article, CLIPBOARD);
    const link = await createLink(ann, "Editor");
    await ann.click("Copy");
    await ann.shows("Copied.");
    assert.equal(await ann.clipboard(), link);

    const guest = await visit(t, onSecondReplica(link));
    await guest.shows("Ann invites you to edit");
    await guest.showsHeading("Harbour");
    await guest.click("Join");
    await guest.shows("Please enter your name.");
    await join(guest, "Ann");
    await ann.showsPeople(["Ann", "Owner · you"], ["Ann (guest)", "Editor"]);
    assert.ok(!(await guest.itemsOf("Menu")).includes("Share"));
    await guest.typeAfter("First", " draft");
    await guest.click("Save");
    await article.saves("First draft");

    const again = await guest.newTab(onSecondReplica(link));
    await again.showsPeople(["Ann", "Owner"], ["Ann (guest)", "Editor · you"]);

    await again.choose("Menu", "Sign out");
    await again.shows("You would come back as a new guest.");
    await again.click("Sign out");
    await guest.shows("Ann invites you to edit");
  });

  test("a reader's link in the owner's browser changes neither's role", async (t) => {
    const ann = await edit(t, cluster.first, ANN, await write());
    const guest = await join(await ann.newTab(await createLink(ann, "Reader")), "Gil");
    await guest.shows("You can read this article, but not change it.");
    await guest.showsEditable(false);
    assert.equal(await guest.button("Save").count(), 0);

    await ann.page.reload();
    await ann.button("Share").waitFor();
    await guest.page.goto(addressOf(cluster.first));
    await guest.button("Account: Ann").waitFor();
  });

  test("a link is closed, then withdrawn, and its guest keeps the unsaved text", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    const link = onSecondReplica(await createLink(ann, "Editor"));
    const guest = await join(await visit(t, link), "Gil");
    await guest.typeAfter("First", " and last");

    await article.call("POST", "/revoke", { user: "someone else" });
    await ann.press("Escape");
    await ann.click("Share");
    await ann.shows("Closed to new guests, because someone’s access was revoked.");
    assert.equal(await ann.field("Link for the role Editor").count(), 0);

    await ann.click("Withdraw");
    await ann.shows("There are no links yet.");
    await guest.showsHeading(ENDED);
    assert.equal(await guest.field("Your unsaved text").inputValue(), "First and last");

    const latecomer = await visit(t, link, { refusals: [403] });
    await latecomer.showsHeading(ENDED);
  });

  test("a link lasts as long as was chosen, and no longer than its document", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    await ann.click("Share");
    await ann.field("Expires after").selectOption("1 hour");
    await ann.click("Create link");
    await ann.shows("The link is ready to copy.");
    const [hourly] = (await article.call("GET", "/invitations")).invitations;
    assert.equal(hourly.expires - hourly.created, 3_600_000);

    const brief = await article.call("POST", "/invitations", { role: "reader", ttl: 1000 });
    await until(() => Date.now() > brief.expires);
    const guest = await visit(t, addressOf(cluster.second, { invite: brief.code }), {
      refusals: [403],
    });
    await guest.showsHeading(ENDED);

    await guest.page.goto(addressOf(cluster.second, { invite: hourly.code }));
    await guest.field("Your name").fill("Gil");
    await article.call("DELETE");
    await guest.click("Join");
    await guest.showsHeading(ENDED);
  });

  test("a link can be copied where the page has no clipboard API", async (t) => {
    const ann = await edit(t, cluster.first, ANN, await write(), CLIPBOARD);
    const link = await createLink(ann, "Reader");
    const clipboard = await ann.page.evaluateHandle(() => navigator.clipboard);
    await ann.page.evaluate(() => delete Navigator.prototype.clipboard);
    await ann.click("Copy");
    await ann.shows("Copied.");
    assert.equal(await clipboard.evaluate((original) => original.readText()), link);
  });

  test("everything works where the hub is served only under a path", async (t) => {
    const proxy = await startPrefixProxy(t, cluster.first, "/tools/collab/");
    const article = await write("Proxied");
    const ann = await edit(t, proxy, ANN, article);
    const ben = await edit(t, cluster.second, BEN, article);
    const link = await createLink(ann, "Editor");
    assert.ok(link.startsWith(`${proxy.url}#invite=`));
    await ann.press("Escape");

    const guest = await join(await visit(t, link), "Gil");
    await guest.typeAfter("First", " by proxy");
    await guest.click("Save");
    await ben.part("First by proxy").waitFor();
    await article.saves("First by proxy");
    const { text } = await ann.download(() => ann.choose("Menu", "Export as Markdown"));
    assert.match(text, /First by proxy/);

    await ann.page.getByRole("link", { name: "My documents" }).click();
    await ann.page.getByRole("link", { name: "Proxied" }).waitFor();
    assert.ok(ann.page.url().startsWith(proxy.url));
  });
});
