import { isDeepStrictEqual } from "node:util";
import { useBrowser } from "./browser.js";
import { RestDocument } from "./rest.js";
import { useCluster } from "./servers.js";
import { SheetPage } from "./sheet-page.js";
import { until } from "./until.js";

/** A workbook of a test's own. */
class RestWorkbook extends RestDocument {
  async write(...ops) {
    const { epoch, seq } = await this.call("GET");
    await this.call("POST", "/write", { epoch, base: seq, ops });
  }

  saves(key, value) {
    return until(async () => isDeepStrictEqual((await this.values())[key], value));
  }
}

/** Gives the enclosing suite two replicas, a Chromium, and ways to make and visit workbooks. */
export function useOffice() {
  const cluster = useCluster();
  const browser = useBrowser();

  async function visit(t, address, options) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const tab = new SheetPage(
      await browser.newPage(t, { locale: "en-GB", permissions, ...options }),
    );
    await tab.page.goto(address);
    return tab;
  }

  async function createWorkbook(title, ...ops) {
    const workbook = new RestWorkbook(cluster.first);
    await workbook.call("PUT", "", { kind: "sheet", title });
    await workbook.write(...ops);
    return workbook;
  }

  /** The workbook that `tab` has open. */
  function workbookOf({ page }) {
    const id = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("doc");
    return new RestWorkbook(cluster.first, id);
  }

  return { cluster, visit, createWorkbook, workbookOf };
}
