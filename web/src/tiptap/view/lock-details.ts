import type { Lock } from "../../protocol.js";
import { button, element, setText } from "./dom.js";
import { describeLock } from "./lock-look.js";
import type { Stage } from "./stage.js";

type Action = [label: string, act: () => void];

/** The pop-up of a pen or padlock: who holds the part, since when, and what I can do about it. */
export class LockDetails {
  readonly dom: HTMLElement;
  readonly #stage: Stage;
  readonly #heading = element("p", { class: "collabhub-details-heading" });
  readonly #loss = element("p");
  readonly #facts = element("dl");
  /** These stay the same elements, so that they keep the focus when their meaning changes. */
  readonly #action = button(() => this.#act?.());
  readonly #setAside = button(() => this.#putAside());
  readonly #close = button(() => this.close(true));
  #act: (() => void) | undefined;
  #open:
    | { key: string; symbol: HTMLElement; opener: Element | null; end: AbortController }
    | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.dom = element(
      "div",
      { class: "collabhub-details", role: "dialog", tabindex: "-1", hidden: "" },
      this.#heading,
      this.#loss,
      this.#facts,
      element("div", { class: "collabhub-actions" }, this.#action, this.#setAside, this.#close),
    );
  }

  toggle(key: string, symbol: HTMLElement): void {
    const wasOpen = this.#open?.key === key;
    this.close(wasOpen);
    if (wasOpen) return;
    const end = new AbortController();
    const { signal } = end;
    this.#open = { key, symbol, opener: document.activeElement, end };
    const closeIfOutside = ({ target }: Event) => {
      if (![this.dom, symbol].some((part) => part.contains(target as Node))) this.close(false);
    };
    document.addEventListener("pointerdown", closeIfOutside, { signal });
    document.addEventListener("focusin", closeIfOutside, { signal });
    this.dom.addEventListener("keydown", ({ key }) => key === "Escape" && this.close(true), {
      signal,
    });
    const ticking = setInterval(() => this.update(), 1000);
    signal.addEventListener("abort", () => clearInterval(ticking));
    symbol.ariaExpanded = "true";
    this.dom.hidden = false;
    this.update();
    this.dom.focus();
  }

  close(returnFocus: boolean): void {
    if (!this.#open) return;
    const { symbol, opener, end } = this.#open;
    this.#open = undefined;
    end.abort();
    symbol.ariaExpanded = "false";
    this.dom.hidden = true;
    if (!returnFocus) return;
    if (opener === symbol && symbol.isConnected) symbol.focus();
    else this.#stage.focusText();
  }

  update(): void {
    if (!this.#open) return;
    const { key, symbol } = this.#open;
    const { desk, labels } = this.#stage;
    const status = desk.doc.lockOf(key);
    const { state, lock, loss } = status;
    const hadFocus = this.dom.contains(document.activeElement);
    if (!symbol.isConnected) {
      this.close(hadFocus);
      return;
    }
    this.dom.ariaLabel = labels.lockDetails;
    setText(this.#heading, describeLock(status, this.#stage));
    setText(this.#loss, loss ? labels.loss(loss.reason, loss.by && desk.nameOf(loss.by)) : "");
    this.#showFacts(lock ? this.#factsOf(lock) : []);
    const [label, act] = (lock && this.#actionFor(lock, state === "mine")) ?? [""];
    this.#act = act;
    this.#action.hidden = !act;
    this.#setAside.hidden = !desk.locks.foreign(key) || !desk.manuscript.drafts.has(key);
    setText(this.#action, label);
    setText(this.#setAside, labels.setAside);
    setText(this.#close, labels.close);
    if (hadFocus && document.activeElement?.closest("[hidden]")) this.dom.focus();
    const frame = this.dom.parentElement?.getBoundingClientRect();
    this.dom.style.top = `${symbol.getBoundingClientRect().bottom - (frame?.top ?? 0)}px`;
  }

  #factsOf(lock: Lock): [string, string][] {
    const { key, since, expires, ttl } = lock;
    const { desk, labels, locale } = this.#stage;
    const now = desk.doc.now();
    const askers = desk.doc.asks.filter((ask) => ask.key === key).map((ask) => desk.nameOf(ask));
    const facts: [string, string][] = [
      [labels.holder, desk.nameOf(lock)],
      [labels.since, new Date(since).toLocaleTimeString(locale, { timeStyle: "short" })],
      // Activity restarts the time to live, so that much before the end is when it was.
      [labels.lastActive, fromNow(Math.min(expires - ttl - now, 0), locale)],
      [labels.expires, fromNow(Math.max(expires - now, 0), locale)],
    ];
    return askers.length ? [...facts, [labels.waiting, askers.join(", ")]] : facts;
  }

  #showFacts(facts: [string, string][]): void {
    const cells = this.#facts.children;
    const texts = facts.flat();
    while (cells.length > texts.length) this.#facts.lastElementChild?.remove();
    for (const [index, text] of texts.entries()) {
      setText(cells[index] ?? this.#facts.appendChild(element(index % 2 ? "dd" : "dt")), text);
    }
  }

  #actionFor({ key, user }: Lock, isMine: boolean): Action | undefined {
    const { desk, labels } = this.#stage;
    const { doc } = desk;
    const line = doc.asks.filter((ask) => ask.key === key);
    const andLeave = (act: () => void) => () => {
      this.close(false);
      this.#stage.focusText(key);
      act();
    };
    if (desk.readOnly) return undefined;
    if (isMine)
      return (
        line[0] && [labels.handOver(desk.nameOf(line[0])), andLeave(() => desk.saver.handOver(key))]
      );
    if (user === doc.me?.user)
      return [labels.takeOver, andLeave(() => desk.locks.claim([key], true))];
    const isWaiting = line.some(({ session }) => session === doc.me?.session);
    return isWaiting
      ? [labels.withdraw, () => doc.withdraw(key)]
      : [labels.ask, () => doc.ask(key)];
  }

  #putAside(): void {
    const key = this.#open?.key;
    this.close(true);
    if (key) this.#stage.desk.setAside(key);
  }
}

function fromNow(milliseconds: number, locale: string | undefined): string {
  const format = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  const seconds = Math.round(milliseconds / 1000);
  return Math.abs(seconds) < 90
    ? format.format(seconds, "second")
    : format.format(Math.round(seconds / 60), "minute");
}
