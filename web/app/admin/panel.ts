import { explain } from "../i18n/explain.js";
import { t } from "../i18n/language.js";
import { type Child, h, setChildren, setText } from "../ui/dom.js";
import { strings } from "./i18n/strings.js";

const REFRESH_EVERY = 3000;
/** A call that takes the hub long is made less often, so that a forgotten tab costs little. */
const REST_FACTOR = 20;

/** Shows what a call returns, and keeps that fresh while the tab is seen. */
export class Panel<Data> {
  readonly #content = h("div", { tabIndex: -1 });
  readonly #problem = h("p", { className: "problem", role: "alert" });
  readonly element = h("div", { className: "panel" }, this.#problem, this.#content);
  readonly #load: () => Promise<Data>;
  readonly #render: (data: Data) => Child[];
  readonly #closed: AbortSignal;
  #data: Data | undefined;
  #error: unknown;
  #loads = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(load: () => Promise<Data>, render: (data: Data) => Child[], closed: AbortSignal) {
    this.#load = load;
    this.#render = render;
    this.#closed = closed;
    this.refresh();
  }

  /** The focus stays on the control with the same `data-id`, or else in the panel. */
  draw(): void {
    const content = this.#content;
    const focused = content.contains(document.activeElement);
    const id = CSS.escape((document.activeElement as HTMLElement | null)?.dataset.id ?? "");
    const waiting = !this.#error && h("p", { className: "quiet" }, t.loading);
    setChildren(content, ...(this.#data ? this.#render(this.#data) : [waiting]));
    const control = content.querySelector<HTMLElement>(`[data-id="${id}"]:not(:disabled)`);
    if (focused) (control ?? content).focus({ preventScroll: true });
    const problem = this.#error ? [explain(this.#error), this.#data ? strings().stale : ""] : [];
    setText(this.#problem, problem.join(" ").trim());
  }

  async refresh(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#closed.aborted) return;
    const [load, started] = [++this.#loads, performance.now()];
    if (!document.hidden || !this.#data) {
      const [outcome] = await Promise.allSettled([this.#load()]);
      if (load !== this.#loads) return;
      this.#take(outcome);
    }
    const rest = this.#error ? 0 : REST_FACTOR * (performance.now() - started);
    this.#timer = setTimeout(() => this.refresh(), Math.max(REFRESH_EVERY, rest));
  }

  /** Drawing the same again would only drop the user's selection. */
  #take(outcome: PromiseSettledResult<Data>): void {
    const data = outcome.status === "fulfilled" ? outcome.value : this.#data;
    const error = outcome.status === "rejected" ? outcome.reason : undefined;
    if (!error && !this.#error && JSON.stringify(data) === JSON.stringify(this.#data)) return;
    [this.#data, this.#error] = [data, error];
    this.draw();
  }
}
