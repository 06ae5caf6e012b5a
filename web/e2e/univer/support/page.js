// The bare page: the binding, and nothing of the application. One page opens many workbooks in turn.
import { connect } from "../../../src/index.ts";
import { mountWorkbook } from "../../../src/univer/index.ts";
import "../../../src/univer/style.css";
import "./page.css";

function leave() {
  globalThis.workbook?.destroy();
  globalThis.doc?.close();
}

export function enter({ url, id, token, options }) {
  leave();
  const notices = [];
  const doc = connect({ url, doc: id, token });
  const element = document.querySelector("main");
  const onNotice = (notice) => notices.push(notice);
  const workbook = mountWorkbook({ doc, element, onNotice, ...options });
  Object.assign(globalThis, { doc, workbook, notices });
}

const book = () => globalThis.workbook.univer.getActiveWorkbook();
const sheet = () => book().getActiveSheet();

Object.assign(globalThis, { connect, mountWorkbook, enter, leave, book, sheet });
