import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import axe from "axe-core";
import { until } from "./until.js";

/** The application in one tab, as its user sees it. */
export class AppPage {
  constructor(page) {
    this.page = page;
  }

  get text() {
    return this.page.locator(".ProseMirror");
  }

  get dialog() {
    return this.page.locator("dialog[open]");
  }

  /** Opens `address` in another tab of the same browser. */
  async newTab(address) {
    const tab = new AppPage(await this.page.context().newPage());
    await tab.page.goto(address);
    return tab;
  }

  /** While a dialog is open, only its buttons count. */
  button(name) {
    const scope = this.page.locator("dialog[open], body:not(:has(dialog[open]))");
    return scope.getByRole("button", { name, exact: true });
  }

  field(label) {
    return this.page
      .getByLabel(label, { exact: true })
      .and(this.page.locator("input, select, textarea"));
  }

  /** The part of the article that has `words`. */
  part(words) {
    return this.text.locator("> *", { hasText: words });
  }

  click(name) {
    return this.button(name).click();
  }

  async choose(menu, item) {
    await this.click(menu);
    await this.page.getByRole("menu").getByText(item, { exact: true }).click();
  }

  async itemsOf(menu) {
    await this.click(menu);
    await this.page.getByRole("menu").waitFor();
    const items = await this.page.getByRole("menuitem").allTextContents();
    await this.press("Escape");
    return items;
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Puts the caret at the end of the one line that has `words`. */
  async placeCaret(words) {
    await this.text.getByText(words).click();
    await this.press("End");
    await this.#editorHasSelection();
  }

  async typeAfter(words, text) {
    await this.placeCaret(words);
    await this.page.keyboard.type(text);
  }

  async selectLine(words) {
    await this.placeCaret(words);
    await this.press("Shift+Home");
    await this.#editorHasSelection();
  }

  /** Returns the name and the text of the file that `action` downloads. */
  async download(action) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  shows(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  showsNo(text) {
    return this.page.getByText(text).first().waitFor({ state: "detached" });
  }

  showsHeading(name) {
    return this.page.getByRole("heading", { name, exact: true }).first().waitFor();
  }

  showsToast(text) {
    return this.page.getByRole("log").getByText(text).waitFor();
  }

  showsStatus(text) {
    return this.page.getByRole("banner").getByText(text, { exact: true }).waitFor();
  }

  showsDocuments(...titles) {
    const links = this.page.getByRole("list", { name: "My documents" }).getByRole("link");
    // Leaving a spreadsheet reloads the page, which fails a look that is under way.
    const shown = () => links.allTextContents().catch(() => undefined);
    return until(async () => isDeepStrictEqual(await shown(), titles));
  }

  /** Each person is a name and a role, as the list behind the avatars gives them. */
  async showsPeople(...people) {
    const entries = this.page.locator(".people li > :not(.collabhub-avatar)");
    await until(async () => isDeepStrictEqual(await entries.allTextContents(), people.flat()));
  }

  showsEditable(editable) {
    return this.page.locator(`.ProseMirror[contenteditable="${editable}"]`).waitFor();
  }

  /** Runs axe-core on all but `exclude`, and checks that nothing sticks out of the window. */
  async audit(exclude = []) {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(
      (exclude) => globalThis.axe.run({ exclude }),
      exclude,
    );
    const findings = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html }) => `${id}: ${html}`),
    );
    assert.deepEqual(findings, []);
    const overflow = () =>
      document.documentElement.scrollWidth - document.documentElement.clientWidth;
    assert.equal(await this.page.evaluate(overflow), 0, "the page scrolls sideways");
  }

  /** The editor learns of a new selection from an event that comes after the key. */
  #editorHasSelection() {
    return this.page.waitForFunction(() => {
      const { view } = document.querySelector(".ProseMirror").editor;
      const { focusNode, focusOffset } = getSelection();
      return view.posAtDOM(focusNode, focusOffset) === view.state.selection.head;
    });
  }
}
