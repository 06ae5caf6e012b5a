import type { Change } from "./protocol.js";

/** What has happened since subscribers were last called. */
export interface Update {
  /** The keys for which `get` may now return something else. */
  keys: Set<string>;
  /** A snapshot replaced the content, so any key may have changed. */
  reloaded: boolean;
  /** The hub's changes, in order. After a reload, those that follow the snapshot. */
  changes: Change[];
}

/** Gathers what happens, so that a frame of many changes costs each subscriber one call. */
export class Updates {
  readonly #listeners = new Set<(update: Update) => void>();
  #next: Update | undefined;

  subscribe(listener: (update: Update) => void): () => void {
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
    };
  }

  /** Notes that something happened, and returns the update in which to record the details. */
  note(): Update {
    if (!this.#next) {
      this.#next = { keys: new Set(), reloaded: false, changes: [] };
      queueMicrotask(() => this.publish());
    }
    return this.#next;
  }

  /** Calls the subscribers now, rather than in a microtask. */
  publish(): void {
    const update = this.#next;
    if (!update) return;
    this.#next = undefined;
    for (const listener of [...this.#listeners]) {
      try {
        if (this.#listeners.has(listener)) listener(update);
      } catch (error) {
        // As with DOM events, a failing listener is reported and disturbs nobody else.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
