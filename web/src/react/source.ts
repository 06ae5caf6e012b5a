import type { Doc } from "../doc.js";

export interface Lifecycle {
  open(): Doc;
  close(doc: Doc): void;
}

/**
 * A document that is open while anything uses it. Making one does nothing, so a render that runs
 * on the server or is thrown away opens no socket.
 */
export class Source {
  readonly #lifecycle: Lifecycle;
  #doc: Doc | undefined;
  #unwatch: (() => void) | undefined;
  #users = 0;

  constructor(lifecycle: Lifecycle) {
    this.#lifecycle = lifecycle;
  }

  get doc(): Doc | undefined {
    return this.#doc;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    const doc = this.#retain();
    const unsubscribe = doc.subscribe(listener);
    return () => {
      unsubscribe();
      this.#release(doc);
    };
  };

  /** Runs an action, even one that comes before the first effect or after the last. */
  act<Outcome>(action: (doc: Doc) => Outcome): Outcome {
    const doc = this.#retain();
    try {
      return action(doc);
    } finally {
      this.#release(doc);
    }
  }

  #retain(): Doc {
    if (!this.#doc) {
      const doc = this.#lifecycle.open();
      this.#unwatch = doc.subscribe(() => this.#closeIfIdle(doc));
      this.#doc = doc;
    }
    this.#users++;
    return this.#doc;
  }

  #release(doc: Doc): void {
    this.#users--;
    this.#closeIfIdle(doc);
  }

  #closeIfIdle(doc: Doc): void {
    if (this.#users) return;
    // StrictMode runs each effect again right after its cleanup.
    queueMicrotask(() => {
      if (this.#users || doc !== this.#doc || doc.saving) return;
      this.#doc = undefined;
      this.#unwatch?.();
      this.#lifecycle.close(doc);
    });
  }
}
