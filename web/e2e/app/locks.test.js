import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ADA, ANN, addressOf, BEN, linkFor, useNewsroom } from "../harness/newsroom.js";
import { startProxy } from "../harness/tcp-proxy.js";

describe("locks on the article page", () => {
  const { cluster, visit, edit, write } = useNewsroom();

  async function annAndBen(t) {
    const article = await write();
    const [ann, ben] = await Promise.all([
      edit(t, cluster.first, ANN, article),
      edit(t, cluster.second, BEN, article),
    ]);
    return { article, ann, ben };
  }

  test("an admin releases all locks; the holders are told by whom, and keep their text", async (t) => {
    const { article, ann, ben } = await annAndBen(t);
    const ada = await edit(t, cluster.first, ADA, article);
    await ann.typeAfter("First", " by Ann");
    await ben.typeAfter("Second", " by Ben");
    await article.isLockedBy("ann", "ben");
    assert.ok(!(await ann.itemsOf("Menu")).includes("Release all locks"));

    await ada.choose("Menu", "Release all locks");
    await ada.click("Release");
    await ada.showsToast("All locks have been released.");
    await article.isLockedBy();
    for (const holder of [ann, ben]) {
      await holder.showsToast("Ada released your lock. Your text is still here.");
      await holder.click("Save");
    }
    await article.saves("First by Ann");
    await article.saves("Second by Ben");
  });

  test("saving with an open conflict gives an error that leads to the part", async (t) => {
    const filler = Array.from({ length: 40 }, (_, index) => `Filler ${index}.`);
    const article = await write("Long", ["First", ...filler]);
    const ann = await edit(t, cluster.first, ANN, article);
    const ben = await edit(t, cluster.second, BEN, article);
    await ann.typeAfter("First", " by Ann");
    await ben.part("First by Ann").waitFor();
    await article.isLockedBy("ann");
    await article.call("POST", "/unlock", { force: true });
    await ben.showsNo("First by Ann");
    await ben.typeAfter("First", " by Ben");
    await ben.click("Save");
    await ann.showsStatus("Conflict");

    await ann.typeAfter("Filler 39.", " More.");
    await ann.click("Save");
    await ann.showsToast("Not saved: resolve the conflict first.");
    await ann.audit();
    await ann.click("Show the part");
    await ann.page.waitForFunction(() => {
      const { textContent } = document.activeElement;
      const { top, bottom } = document.activeElement.getBoundingClientRect();
      const header = document.querySelector("header").getBoundingClientRect();
      return !textContent.includes("Filler") && top >= header.bottom && bottom <= innerHeight;
    });
    await ann.click("Accept current version");
    await ann.click("Save");
    await article.saves("Filler 39. More.");
    assert.equal((await article.texts())[0], "First by Ben");
  });

  test("whoever loses the race for a part is told who won", async (t) => {
    const article = await write();
    const network = await startProxy(t, cluster.first);
    const ann = await edit(t, network, ANN, article);
    const ben = await edit(t, cluster.second, BEN, article);
    network.holdConnections();
    await ann.showsStatus("Offline");
    await ben.typeAfter("First", " by Ben");
    await article.isLockedBy("ben");
    await ann.typeAfter("First", " by Ann");
    network.releaseConnections();
    await ann.showsToast("Ben got this part first. What you typed is kept as a copy.");
  });

  test("a holder is told of a request, and hands the part over", async (t) => {
    const { article, ann, ben } = await annAndBen(t);
    await ann.typeAfter("First", " by Ann");
    await ben.page.getByRole("button", { name: "Ann is editing" }).click();
    await ben.click("Ask for this part");
    await ann.showsToast("Ben asks for a part that you hold.");
    await ann.click("Save and hand over");
    await ben.showsToast("The part that you asked for is now yours.");
    await article.isLockedBy("ben");
    await article.saves("First by Ann");
  });

  test("a guest who takes someone's name is marked wherever she is named", async (t) => {
    const article = await write();
    const { code } = await article.call("POST", "/invitations", { role: "editor" });
    const [ben, guest] = await Promise.all([
      edit(t, cluster.first, BEN, article),
      visit(t, addressOf(cluster.second, { invite: code })),
    ]);
    await guest.field("Your name").fill("Ann");
    await guest.click("Join");
    await guest.typeAfter("First", " by a guest");
    await ben.click("Ann (guest) is editing");
    await ben.page.getByRole("definition").getByText("Ann (guest)", { exact: true }).waitFor();
    await ben.click("Close");
    await ben.typeAfter("First by a guest", "!");
    await ben.showsToast("Ann (guest)");

    await ben.typeAfter("Second", " by Ben");
    await guest.click("Ben is editing");
    await guest.click("Ask for this part");
    await ben.shows("Waiting: Ann (guest)");
    await ben.click("You are editing");
    await ben.page.getByRole("definition").getByText("Ann (guest)", { exact: true }).waitFor();
    await ben.button("Save and hand over to Ann (guest)").waitFor();
  });

  test("exclusive editing outlasts a save, and the others are offered editing after it", async (t) => {
    const { article, ann, ben } = await annAndBen(t);
    await ann.choose("Menu", "Edit exclusively");
    await ben.shows("Ann is editing exclusively. You can read along.");
    await ben.showsEditable(false);

    await ann.typeAfter("First", " alone");
    await ben.part("First alone").waitFor();
    await ann.click("Save");
    await article.saves("First alone");
    await article.isLockedBy("ann");

    await ann.typeAfter("Second", " too");
    await ann.click("End exclusive editing");
    await article.saves("Second too");
    await ben.showsToast("The article is free again.");
    await ben.click("Start editing");
    await ben.text.and(ben.page.locator(":focus")).waitFor();
    await ben.page.keyboard.type("!");
    await article.isLockedBy("ben");
  });

  test("a refusal of exclusive editing names the holder, who can be asked", async (t) => {
    const { article, ann, ben } = await annAndBen(t);
    await ben.typeAfter("Second", " by Ben");
    await article.isLockedBy("ben");
    await ann.choose("Menu", "Edit exclusively");
    await ann.showsToast("Exclusive editing is not possible while parts are held by Ben.");
    await ann.click("Ask for the article");
    await ann.shows("You have asked for the whole article.");
    await ben.click("Save");
    await ann.shows("You are editing exclusively.");

    await ben.click("Ask for the article");
    await ann.showsToast("Ben asks for the whole article.");
    await ben.click("Withdraw my request");
    await ann.showsNo("Ben asks for the whole article.");
    await ben.click("Ask for the article");
    await ann.click("Save and hand over");
    await ben.shows("You are editing exclusively.");
  });

  test("exclusive editing that runs out is offered again", async (t) => {
    const ann = await visit(t, "about:blank");
    await ann.page.routeWebSocket(/\/ws$/, (socket) => {
      const hub = socket.connectToServer();
      socket.onMessage((text) => hub.send(text.replace(/"ttl":\d+/, '"ttl":1000')));
    });
    await ann.page.goto(linkFor(cluster.second, ANN, await write()));
    await ann.choose("Menu", "Edit exclusively");
    await ann.showsToast("Your exclusive editing has run out.");
    await ann.button("Edit exclusively").waitFor();
  });

  test("the exclusive editor can open the article again, and continue there", async (t) => {
    const article = await write();
    const ann = await edit(t, cluster.first, ANN, article);
    await ann.choose("Menu", "Edit exclusively");
    await article.isLockedBy("ann");
    const again = await ann.newTab(addressOf(cluster.first, { doc: article.id }));
    await again.shows("You are editing exclusively in another tab.");
    await again.click("Continue here");
    await again.showsEditable(true);
    await ann.shows("You are editing exclusively in another tab.");
    await ann.showsEditable(false);
  });
});
