import { explain } from "../i18n/explain.js";
import { t } from "../i18n/language.js";
import type { EditorContext } from "../shell/editor.js";
import { type Action, button, field, select } from "../ui/controls.js";
import { showDialog } from "../ui/dialog.js";
import { h, setText } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { entryOf, type Restore } from "./entry.js";
import type { Past } from "./past.js";

/** The menu item that shows who changed what, and restores earlier versions. */
export function historyItem(context: EditorContext, past: () => Past): Action {
  return { label: t.history.heading, icon: "clock", run: () => showHistory(context, past()) };
}

function showHistory({ id, doc, account }: EditorContext, past: Past): void {
  const text = t.history;
  const { current } = past;
  const scopes: Record<string, string> = current ? { current: current.label } : {};
  const scope = select<string>({ ...scopes, all: text.everything }, "current");
  const list = h("ul", { className: "history", ariaLabel: text.changes });
  const status = h("p", { className: "quiet", role: "status" });
  const more = button({ label: text.older, run: load });
  const dialog = showDialog(text.heading, field(text.scope, scope), list, status, more);
  let before: number | undefined;
  let loading: AbortController | undefined;

  const restore: Restore = async (key, value) => {
    // What the editor has to say would be hidden behind the dialog.
    dialog.close();
    if (await past.restore(key, value)) toast(text.restored);
  };

  async function load(): Promise<void> {
    loading?.abort();
    loading = new AbortController();
    const { signal } = loading;
    // A lock on everything covered this key too.
    const keys = current && scope.value === "current" ? [...current.keys, "*"] : [];
    setText(status, t.loading);
    try {
      const page = await account.hub.history(id, { keys, before }, signal);
      if (signal.aborted) return;
      // In another epoch, a key may stand for something else.
      const offer = page.epoch === doc.epoch ? restore : undefined;
      const items = page.history.map((entry) => entryOf(entry, past, offer));
      list.append(...items);
      if (document.activeElement === more) (items[0] ?? scope).focus();
      before = page.history.at(-1)?.seq ?? before;
      offerMore(page.more, text.older);
      setText(status, list.childElementCount || page.more ? "" : text.none);
    } catch (error) {
      if (signal.aborted) return;
      offerMore(true, t.tryAgain);
      setText(status, explain(error));
    }
  }

  function offerMore(offered: boolean, label: string): void {
    more.hidden = !offered;
    setText(more, label);
  }

  function startOver(): void {
    before = undefined;
    more.hidden = true;
    list.replaceChildren();
    load();
  }

  scope.addEventListener("change", startOver);
  dialog.closed.then(() => loading?.abort());
  startOver();
}
