/** Text, and the offset in it at which typing goes on. */
export interface Typed {
  text: string;
  caret: number;
}

/** These keys show that the user is no longer typing into an edit that was cut short. */
const MOVING_ON = /^(Enter|Tab|Escape|F2|Arrow.+)$/;

/**
 * People type on for a while after their edit has been cut short. This keeps those keys from the
 * grid, where they would replace a cell, and adds them to the text that is offered back.
 */
export class Remainder {
  #open: (Typed & { keep(text: string): void }) | undefined;
  /** What an input method has put in so far, and will replace. */
  #composed = "";

  /** It must listen before Univer does. */
  constructor(signal: AbortSignal) {
    const on = <Type extends keyof WindowEventMap>(
      type: Type,
      listener: (event: WindowEventMap[Type]) => void,
    ) => {
      const isForGrid = ({ target }: Event) => (target as Element).id?.startsWith("__editor_");
      const options = { capture: true, signal };
      addEventListener(type, (event) => isForGrid(event) && listener(event), options);
    };
    addEventListener("pointerdown", () => (this.#open = undefined), { capture: true, signal });
    on("keydown", (event) => this.#onKey(event));
    on("beforeinput", (event) => event.isComposing || this.#take(event, event.data ?? ""));
    on("paste", (event) => this.#take(event, event.clipboardData?.getData("text/plain") ?? ""));
    on("compositionupdate", ({ data }) => this.#compose(data));
    on("compositionend", ({ data }) => {
      this.#compose(data);
      this.#composed = "";
    });
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  /** Calls `keep` with the whole text after each key, until the user moves on. */
  open(typed: Typed, keep: (text: string) => void): void {
    this.#open = { ...typed, keep };
  }

  #onKey(event: KeyboardEvent): void {
    if (!this.#open || event.isComposing) return;
    const { text, caret } = this.#open;
    if (MOVING_ON.test(event.key)) this.#open = undefined;
    else if (event.key === "Delete") this.#take(event, "");
    else if (event.key === "Backspace") {
      this.#take(event, "", /.$/su.exec(text.slice(0, caret))?.[0]);
    } else if (!event.ctrlKey && !event.metaKey) event.stopImmediatePropagation();
  }

  #compose(data: string): void {
    this.#insert(data, this.#composed);
    this.#composed = data;
  }

  #take(event: Event, inserted: string, replaced?: string): void {
    if (!this.#open) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#insert(inserted, replaced);
  }

  #insert(inserted: string, replaced = ""): void {
    const open = this.#open;
    if (!open) return;
    const before = open.text.slice(0, open.caret);
    const start = before.endsWith(replaced) ? open.caret - replaced.length : open.caret;
    open.text = before.slice(0, start) + inserted + open.text.slice(open.caret);
    open.caret = start + inserted.length;
    open.keep(open.text);
  }
}
