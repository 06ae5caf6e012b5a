import { eventually } from "../../binding/support/writer.js";
import { until } from "../../harness/until.js";

export { eventually };

/** Univer's stage at which it has drawn the grid and listens to the keyboard. */
const RENDERED = 2;
const MENU_WAIT = 5000;

/** One tab with the editor, as its user works and sees it. */
export class Clerk {
  #settings;
  /** The types of the browser's own dialogs that have come up. */
  dialogs = [];

  constructor(page) {
    this.page = page;
    page.on("dialog", (dialog) => {
      this.dialogs.push(dialog.type());
      dialog.accept();
    });
  }

  async enter(settings) {
    this.#settings = settings;
    this.dialogs = [];
    await this.run((settings) => enter(settings), settings);
    await this.page.waitForFunction(
      (stage) => workbook.univer?.getCurrentLifecycleStage() >= stage && sheet().getActiveRange(),
      RENDERED,
    );
    return this;
  }

  async reload() {
    await this.page.reload();
    const { dialogs } = this;
    await this.enter(this.#settings);
    this.dialogs = dialogs;
  }

  run(script, argument) {
    return this.page.evaluate(script, argument);
  }

  /** Returns where a cell is on the page, while the sheet is not scrolled. */
  box(name) {
    return this.run((name) => {
      const { startX, startY, endX, endY } = sheet().getRange(name).getCell();
      const { x, y } = document.querySelector(".collabhub-marks").getBoundingClientRect();
      return { x: x + startX, y: y + startY, width: endX - startX, height: endY - startY };
    }, name);
  }

  async middleOf(name) {
    const { x, y, width, height } = await this.box(name);
    return [x + width / 2, y + height / 2];
  }

  /** Clicks a cell, or drags over a range such as `A1:B2`. */
  async select(range) {
    const [first, last] = range.split(":");
    // Univer takes two quick clicks on one cell for a double click.
    if ((await this.selection()) === range && !last) return this.run(() => workbook.focus());
    if (last) await this.drag(await this.middleOf(first), await this.middleOf(last));
    else await this.page.mouse.click(...(await this.middleOf(first)));
    await eventually(() => this.selection(), range);
  }

  async clickFormulaBar() {
    const { x, y } = await this.box("F1");
    await this.page.mouse.click(x, y - 35);
  }

  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 3 });
    await mouse.up();
  }

  /** Returns the middle of the header of a row such as `3`, or of a column such as `B`. */
  async header(name) {
    const corner = await this.box("A1");
    if (/\d/.test(name)) return [corner.x - 20, (await this.middleOf(`A${name}`))[1]];
    return [(await this.middleOf(`${name}1`))[0], corner.y - 10];
  }

  /** Opens the context menu at a point, and follows these entries. */
  async menu(point, ...entries) {
    // A click just after loading does not always open it.
    await until(async () => {
      await this.page.mouse.click(...point, { button: "right" });
      const first = this.page
        .getByText(entries[0] ?? /rows above/, { exact: true })
        .filter({ visible: true });
      return first
        .last()
        .hover({ timeout: MENU_WAIT })
        .then(
          () => true,
          () => false,
        );
    });
    await this.choose(...entries);
  }

  async choose(...entries) {
    for (const entry of entries) {
      await this.page.getByText(entry, { exact: true }).filter({ visible: true }).last().click();
    }
  }

  tool(command) {
    return this.page.locator(`[data-u-command="${command}"]`).filter({ visible: true }).first();
  }

  tab(name) {
    return this.page.getByRole("tab", { name, exact: true });
  }

  selection() {
    return this.run(() => sheet().getActiveRange().getA1Notation());
  }

  /** A line break in `text` presses Enter. */
  async typeIn(name, text) {
    await this.select(name);
    await this.page.keyboard.type(text);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Pastes as from another program. `data` has `plain` text, and perhaps `html`. */
  async paste(name, data) {
    await this.select(name);
    await this.run((data) => {
      const entries = Object.entries(data).map(([type, text]) => [`text/${type}`, text]);
      return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(entries))]);
    }, data);
    await this.press("Control+v");
  }

  /** Waits until these cells of the active sheet give these results from one of Univer's methods. */
  sees(cells, method = "getDisplayValue") {
    const read = ([names, method]) =>
      Object.fromEntries(names.map((name) => [name, sheet().getRange(name)[method]()]));
    return eventually(() => this.run(read, [Object.keys(cells), method]), cells);
  }

  finds(script, expected) {
    return eventually(() => this.run(script), expected);
  }

  /** Waits for the words of the others' selections and locks. */
  seesMarks(...texts) {
    const words = this.page.locator(".collabhub-mark:not([hidden]) > *");
    return eventually(() => words.allTextContents(), texts);
  }

  async seesMarkAt(name) {
    const mark = this.page.locator(".collabhub-mark");
    await until(
      async () => JSON.stringify(await mark.boundingBox()) === JSON.stringify(await this.box(name)),
    );
  }

  isOffered(...entries) {
    const read = () =>
      workbook.unsaved.map(({ text, place }) => (place ? { text, place } : { text }));
    return this.finds(read, entries);
  }

  isSaved() {
    return this.finds(() => workbook.saveStatus, "saved");
  }

  /** Waits for a notice of this type, and takes the first. */
  told(type) {
    const take = (type) => {
      const index = notices.findIndex((notice) => notice.type === type);
      return index >= 0 && JSON.parse(JSON.stringify(notices.splice(index, 1)[0]));
    };
    return until(() => this.run(take, type));
  }
}
