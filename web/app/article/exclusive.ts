import type { Doc, Lock } from "../../src/index.js";
import type { Article } from "../../src/tiptap/index.js";
import { locale } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import { mayEdit } from "../roles.js";
import type { Banner } from "../shell/banner.js";
import type { Action } from "../ui/controls.js";
import { dismissToasts, toast, toastError } from "../ui/toast.js";
import { strings } from "./i18n/strings.js";

export const EVERYTHING = "*";
/** Whoever has the article to themselves may stop to think, or to make a call. */
const TTL = 10 * 60_000;
const TOPIC = "exclusive";

/** Editing with a lock on the whole article. Saving keeps that lock; only ending releases it. */
export class ExclusiveEditing {
  readonly #doc: Doc;
  readonly #article: Article;
  #wasShutOut = false;

  constructor(doc: Doc, article: Article) {
    this.#doc = doc;
    this.#article = article;
  }

  /** Starts or ends it. */
  get action(): Action {
    const { start, end } = strings().exclusive;
    if (!this.#isMine) return { label: start, icon: "lock", run: () => this.#start() };
    return { label: end, icon: "unlock", run: () => this.#article.handOver(EVERYTHING) };
  }

  get banner(): Banner | undefined {
    const text = strings().exclusive;
    const lock = this.#lock;
    const me = this.#doc.me;
    if (this.#isMine) return { icon: "pen", text: text.mine, action: this.action };
    if (!mayEdit(me?.role)) {
      return { icon: "eye", text: lock ? text.theirs(nameOf(lock)) : text.reader };
    }
    const withdraw = { label: text.withdraw, run: () => this.#doc.withdraw(EVERYTHING) };
    const waiting = this.#doc.asks.some(
      (ask) => ask.key === EVERYTHING && ask.session === me?.session,
    );
    if (!lock) return waiting ? { icon: "clock", text: text.waiting, action: withdraw } : undefined;
    if (lock.user === me?.user) {
      const action = { label: text.continueHere, run: () => this.#start() };
      return { icon: "lock", text: text.otherTab, action };
    }
    return {
      icon: "lock",
      text: text.theirs(nameOf(lock)),
      action: waiting ? withdraw : this.#ask,
    };
  }

  /** Offers editing once someone else's exclusive editing has ended. */
  update(): void {
    const { readOnly, editor } = this.#article;
    const shutOut = readOnly === "exclusive";
    if (shutOut === this.#wasShutOut) return;
    this.#wasShutOut = shutOut;
    dismissToasts(TOPIC);
    if (readOnly !== undefined || this.#isMine) return;
    const { free, startEditing } = strings().exclusive;
    toast(free, {
      topic: TOPIC,
      action: { label: startEditing, run: () => editor.commands.focus() },
    });
  }

  /** Says that it ran out, and offers it again. */
  tellExpired(): void {
    toast(strings().exclusive.expired, { topic: TOPIC, problem: true, action: this.action });
  }

  get #lock(): Lock | undefined {
    return this.#doc.locks.find(({ key }) => key === EVERYTHING);
  }

  get #isMine(): boolean {
    const lock = this.#lock;
    return lock !== undefined && lock.session === this.#doc.me?.session;
  }

  get #ask(): Action {
    const run = async () => {
      const result = await this.#doc.ask(EVERYTHING, { ttl: TTL });
      if (!result.ok) toastError(result.error);
    };
    return { label: strings().exclusive.ask, run };
  }

  async #start(): Promise<void> {
    dismissToasts(TOPIC);
    const result = await this.#doc.lock(EVERYTHING, { ttl: TTL, takeover: true });
    if (result.ok) this.#article.editor.commands.focus();
    else if (result.error.locks) this.#tellRefused(result.error.locks);
    else toastError(result.error);
  }

  #tellRefused(locks: Lock[]): void {
    const holders = new Set(locks.filter(({ user }) => user !== this.#doc.me?.user).map(nameOf));
    const text = strings().exclusive.refused(new Intl.ListFormat(locale()).format(holders));
    toast(text, { topic: TOPIC, problem: true, action: this.#ask });
  }
}
