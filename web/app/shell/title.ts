import { t } from "../i18n/language.js";
import { titleOf } from "../i18n/names.js";
import { setWindowTitle } from "../page.js";
import { mayManage } from "../roles.js";
import { h, whenChanged } from "../ui/dom.js";
import { toastError } from "../ui/toast.js";
import type { EditorContext } from "./editor.js";
import type { View } from "./view.js";

/** However it is written, a title of this length fits the hub's 1,024 bytes. */
export const LONGEST_TITLE = 300;

export function titleInput(value = ""): HTMLInputElement {
  return h("input", {
    value,
    placeholder: t.untitled,
    maxLength: LONGEST_TITLE,
    autocomplete: "off",
  });
}

/** The document's title, which an owner can change in place. */
export function titleView({ id, doc, account }: EditorContext): View {
  const heading = h("h1");
  const input = Object.assign(titleInput(), { ariaLabel: t.title });
  const element = h("div", { className: "title" }, heading, input);
  let typing = false;

  function revert() {
    typing = false;
    input.value = doc.title;
  }

  async function rename() {
    const title = input.value.trim();
    if (!typing || title === doc.title) return revert();
    typing = false;
    try {
      await account.hub.rename(id, title);
    } catch (error) {
      // The words stay in the field, for another try.
      typing = true;
      toastError(error);
    }
  }

  input.addEventListener("input", () => {
    typing = true;
  });
  input.addEventListener("blur", () => typing && rename());
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (isComposing) return;
    if (key === "Enter" && typing) rename();
    if (key === "Escape") revert();
  });

  const draw = whenChanged((title: string, editable: boolean) => {
    setWindowTitle(titleOf(title));
    heading.textContent = titleOf(title);
    heading.classList.toggle("unseen", editable);
    input.hidden = !editable;
    if (!typing) input.value = title;
  });
  return { element, update: () => draw(doc.title, mayManage(doc.me?.role)) };
}
