// The bare page: the binding, and nothing of the application.
import { connect } from "../../../src/index.ts";
import { mountArticle } from "../../../src/tiptap/index.ts";
import "../../../src/tiptap/style.css";

const { url, id, token, options } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
const notices = [];
const doc = connect({ url, doc: id, token });
const element = document.querySelector("main");
const article = mountArticle({
  doc,
  element,
  onNotice: (notice) => notices.push(notice),
  ...options,
});

Object.assign(globalThis, { doc, article, notices });
