import type { Article, Notice } from "../../src/tiptap/index.js";
import { explain } from "../i18n/explain.js";
import { t } from "../i18n/language.js";
import { nameOf } from "../i18n/names.js";
import type { Action } from "../ui/controls.js";
import { announce, dismissToasts, toast } from "../ui/toast.js";
import { EVERYTHING, type ExclusiveEditing } from "./exclusive.js";
import { strings } from "./i18n/strings.js";

const CONFLICT = "conflict";
const LOSS = "loss";
const SAVING = "saving";

/** Tells the user what happens to their parts, and takes it back when it no longer applies. */
export class Notices {
  readonly #article: Article;
  readonly #exclusive: ExclusiveEditing;
  /** The topics of the requests that have been shown, and are still open. */
  #asks = new Set<string>();
  #saveStatus: Article["saveStatus"] = "saved";

  constructor(article: Article, exclusive: ExclusiveEditing) {
    this.#article = article;
    this.#exclusive = exclusive;
  }

  tell(notice: Notice): void {
    const text = strings().notices;
    switch (notice.type) {
      case "lock-refused":
        this.#warn(CONFLICT, text.refused(notice.name), notice.key);
        break;
      case "conflict":
        this.#warn(CONFLICT, text.conflict, notice.key);
        break;
      case "rolled-back":
        this.#warn(CONFLICT, text.rolledBack, notice.key);
        break;
      case "save-failed":
        if (notice.code === "open_conflict") this.#warn(CONFLICT, text.openConflict, notice.key);
        else this.#warn(SAVING, text.notSaved(explain(notice)), notice.key);
        break;
      case "lock-lost":
        this.#tellLoss(notice);
        break;
      case "blocked":
        toast(text.blocked(notice.name));
        break;
      case "granted":
        if (notice.key === EVERYTHING) toast(text.grantedAll);
        else toast(text.granted, { action: this.#show(notice.key) });
        break;
      case "storage-failed":
        toast(text.storageFailed, { problem: true });
        break;
      default:
        notice satisfies never;
    }
  }

  update(): void {
    this.#updateAsks();
    const { saveStatus } = this.#article;
    if (saveStatus === this.#saveStatus) return;
    if (this.#saveStatus === "conflict") dismissToasts(CONFLICT);
    this.#saveStatus = saveStatus;
    if (saveStatus !== "saved") return;
    dismissToasts(LOSS);
    dismissToasts(SAVING);
    if (!this.#article.autosave) announce(t.shell.saveStatus.saved);
  }

  #updateAsks(): void {
    const { asksForAll, asksForPart, handOver } = strings().notices;
    const open = new Set<string>();
    // Of the requests for one key, the map keeps the first in line.
    const next = new Map(this.#article.asks.toReversed().map((ask) => [ask.key, ask]));
    for (const ask of next.values()) {
      const topic = `ask ${ask.key} ${ask.session}`;
      open.add(topic);
      if (this.#asks.has(topic)) continue;
      const text = (ask.key === EVERYTHING ? asksForAll : asksForPart)(nameOf(ask));
      toast(text, {
        topic,
        action: { label: handOver, run: () => this.#article.handOver(ask.key) },
      });
    }
    for (const topic of this.#asks) if (!open.has(topic)) dismissToasts(topic);
    this.#asks = open;
  }

  #tellLoss({ keys, reason, by }: Extract<Notice, { type: "lock-lost" }>): void {
    const { notices: text, labels } = strings();
    if (reason === "expired" && keys.includes(EVERYTHING)) {
      this.#exclusive.tellExpired();
    } else if (reason === "forced" || this.#article.saveStatus !== "saved") {
      // With autosave, locks on saved text run out all the time, and nothing is at stake.
      this.#warn(LOSS, text.lost(labels.loss(reason, by?.name)));
    }
  }

  #warn(topic: string, text: string, key?: string): void {
    toast(text, { topic, problem: true, action: key === undefined ? undefined : this.#show(key) });
  }

  #show(key: string): Action {
    return { label: strings().notices.show, run: () => this.#article.reveal(key) };
  }
}
