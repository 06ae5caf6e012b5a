import { isDeepStrictEqual } from "node:util";
import { until } from "./until.js";

/** The example form in one tab, as its user sees it. */
export class ExamplePage {
  constructor(page) {
    this.page = page;
  }

  static async signIn(page, link) {
    const form = new ExamplePage(page);
    await page.goto(link, { waitUntil: "commit" });
    await page.waitForURL(/\/example\//); // The application passes plain documents on to the form.
    await form.shows("Online");
    return form;
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  type(label, text) {
    return this.field(label).pressSequentially(text);
  }

  shows(text) {
    return this.page.getByText(text, { exact: true }).waitFor();
  }

  showsPeople(...names) {
    const people = this.page.getByRole("list", { name: "People here" }).getByRole("listitem");
    return until(async () => isDeepStrictEqual(await people.allTextContents(), names));
  }

  showsValue(label, value) {
    return until(async () => (await this.field(label).inputValue()) === value);
  }

  showsFree(label) {
    return until(() => this.field(label).isEditable());
  }
}
