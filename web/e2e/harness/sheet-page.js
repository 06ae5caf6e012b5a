import { readFile } from "node:fs/promises";
import { AppPage } from "./app-page.js";
import { until } from "./until.js";

/** The application's spreadsheets in one tab. It needs the permission to read the clipboard. */
export class SheetPage extends AppPage {
  get grid() {
    return this.page.locator("canvas[id^=univer-sheet-main]");
  }

  get unsaved() {
    return this.page.getByRole("list", { name: "Text that was not saved" });
  }

  get #nameBox() {
    return this.page.locator("[data-u-comp=defined-name] input");
  }

  /** Univer has buttons with the same names as ours. */
  button(name) {
    return super.button(name).and(this.page.locator(":not([class*=univer-])"));
  }

  /** Waits until the grid takes keys. */
  async opens() {
    await this.grid.waitFor();
    await this.#hasSelected("A1");
  }

  /** Selects a cell or a range, such as `B2:C3`. */
  async select(range) {
    await this.#nameBox.fill(range);
    await this.press("Enter");
    await this.#hasSelected(range);
  }

  /** Leaves the cell's editor open. */
  async typeIn(cell, text) {
    await this.select(cell);
    await this.page.keyboard.type(text);
  }

  async enter(cell, text) {
    await this.typeIn(cell, text);
    await this.press("Enter");
  }

  /** The grid is a canvas, so this copies the cells to read what they show. */
  async showsCells(range, text) {
    await this.select(range);
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await until(async () => {
      await this.press("Control+c");
      return (await this.clipboard()) === text;
    });
    await this.press("Escape");
  }

  async importFile(name, content) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.click("Import"),
    ]);
    await chooser.setFiles({
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(content),
    });
  }

  async dropFiles(...files) {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const { name, bytes } of files)
          transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      files.map(({ name, content }) => ({ name, bytes: [...Buffer.from(content)] })),
    );
    await this.page.dispatchEvent("body", "dragover", { dataTransfer });
    await this.page.dispatchEvent(".drop-zone", "drop", { dataTransfer });
  }

  /** Returns the name and the bytes of the file that a menu item downloads. */
  async exported(item) {
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.choose("Menu", item),
    ]);
    return { name: file.suggestedFilename(), content: await readFile(await file.path()) };
  }

  /** Univer's own markup is not ours to mend. */
  audit() {
    return super.audit([".collabhub-workbook > *", "body > :not(#page, dialog, .toasts)"]);
  }

  async #hasSelected(range) {
    await until(async () => (await this.#nameBox.inputValue()) === range);
    await this.page.locator("[data-u-comp=editor]:focus").waitFor({ state: "attached" });
  }
}
