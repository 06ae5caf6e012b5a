import { createElement, StrictMode, startTransition } from "react";
import { hydrateRoot } from "react-dom/client";
import { mountAvatars } from "../../../src/avatars/index.js";
import "../../../src/avatars/style.css";
import { connect } from "../../../src/index.js";
import * as hooks from "../../../src/react/index.js";
import { formOf } from "./form.js";

const { Form, renders } = formOf(hooks);
const main = document.querySelector("main");
const unsaved = [];
let root;

const form = (props) =>
  createElement(
    StrictMode,
    null,
    createElement(Form, { ...props, onUnsaved: (copies) => unsaved.push(...copies) }),
  );

Object.assign(globalThis, {
  renders,
  unsaved,
  hydrate(html, props) {
    main.innerHTML = html;
    root = hydrateRoot(main, form(props));
  },
  update: (props) => startTransition(() => root.render(form(props))),
  unmount: () => root.unmount(),
  showAvatars(options) {
    globalThis.removeAvatars = mountAvatars({ doc: connect(options), element: main, max: 2 });
  },
});
