import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { until } from "../../harness/until.js";

/** Waits until `read` gives `expected`. A failure shows what it gave instead. */
export async function eventually(read, expected) {
  let actual;
  await until(async () => {
    actual = await read();
    return isDeepStrictEqual(actual, expected);
  }).catch((error) => {
    assert.deepEqual(actual, expected);
    throw error;
  });
}

/** One tab with the editor, as its user works and sees it. */
export class Writer {
  constructor(page) {
    this.page = page;
    page.on("dialog", (dialog) => dialog.accept());
  }

  async loaded() {
    await until(() => this.run(() => globalThis.article && article.readOnly !== "loading"));
    return this;
  }

  async reload() {
    await this.page.reload();
    await this.loaded();
  }

  async crash() {
    const crashed = this.page.waitForEvent("crash");
    const cdp = await this.page.context().newCDPSession(this.page);
    cdp.send("Page.crash").catch(() => {}); // It never answers.
    await crashed;
  }

  /** The stored entries that have reached IndexedDB. */
  mirrored() {
    return this.run(async () => {
      const resultOf = (request) =>
        new Promise((resolve) => {
          request.onsuccess = () => resolve(request.result);
        });
      const database = await resultOf(indexedDB.open("collabhub"));
      const rows = await resultOf(database.transaction("drafts").objectStore("drafts").getAll());
      database.close();
      return rows.map(({ value }) => value);
    });
  }

  run(script, argument) {
    return this.page.evaluate(script, argument);
  }

  /** Puts the caret into the part with this index, by default at its end. */
  goTo(index, offset = undefined) {
    return this.run(
      ([index, offset]) => {
        const { state, view, commands } = article.editor;
        const part = state.doc.child(index);
        const depth = part.isTextblock ? 1 : 2;
        const from = state.doc.resolve(0).posAtIndex(index);
        commands.setTextSelection(
          offset == null ? from + part.nodeSize - depth : from + depth + offset,
        );
        view.focus();
      },
      [index, offset],
    );
  }

  async typeIn(index, text) {
    await this.goTo(index);
    await this.type(text);
  }

  /** A line break in `text` presses Enter. */
  type(text) {
    return this.page.keyboard.type(text);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  command(name, ...args) {
    return this.run(([name, args]) => article.commands[name](...args), [name, args]);
  }

  paste(data) {
    return this.run((data) => {
      const clipboardData = new DataTransfer();
      for (const [type, text] of Object.entries(data)) clipboardData.setData(`text/${type}`, text);
      article.editor.view.dom.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, cancelable: true }),
      );
    }, data);
  }

  async save() {
    assert.ok(await this.run(() => article.save()), JSON.stringify(await this.run(() => notices)));
  }

  /** The text of each part on the page, other people's new parts included. */
  texts() {
    return this.page
      .locator("[data-part], .collabhub-preview > *")
      .evaluateAll((parts) =>
        parts.map((part) =>
          (part.matches("ul, ol") ? [...part.children] : [part])
            .map((line) => line.textContent)
            .join("\n"),
        ),
      );
  }

  types() {
    return this.page
      .locator("[data-part]")
      .evaluateAll((parts) => parts.map((part) => part.dataset.type));
  }

  sees(...texts) {
    return eventually(() => this.texts(), texts);
  }

  /** The names of the pens and padlocks, from top to bottom. */
  seesLocks(...names) {
    const symbols = this.page.locator(".collabhub-symbol");
    return eventually(
      () => symbols.evaluateAll((all) => all.map((symbol) => symbol.ariaLabel)),
      names,
    );
  }

  seesCopies(...texts) {
    return eventually(() => this.run(() => article.conflicts.map(({ text }) => text)), texts);
  }

  has(property, value) {
    return eventually(() => this.run((name) => article[name], property), value);
  }

  is(status) {
    return eventually(() => this.run(() => doc.status), status);
  }

  /** Waits for a notice of this type, and returns the first. */
  told(type) {
    return until(() => this.run((type) => notices.find((notice) => notice.type === type), type));
  }
}
