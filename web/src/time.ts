/** The client's only source of time. */
export interface Clock {
  /** Milliseconds since any fixed moment. */
  now(): number;
  /** Calls `action` after `delay` milliseconds or later. Returns a function that cancels it. */
  after(delay: number, action: () => void): () => void;
}

export const systemClock: Clock = {
  // Unlike the date, this does not jump when someone sets the computer's clock.
  now: () => performance.now(),
  after(delay, action) {
    const handle = setTimeout(action, delay);
    return () => clearTimeout(handle);
  },
};

/** Holds at most one scheduled action. */
export class Timer {
  readonly #clock: Clock;
  #cancel: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get running(): boolean {
    return this.#cancel !== undefined;
  }

  start(delay: number, action: () => void): void {
    this.stop();
    this.#cancel = this.#clock.after(delay, () => {
      this.#cancel = undefined;
      action();
    });
  }

  stop(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}

const FIRST_DELAY = 250;
/** A session has 10 seconds to resume with its locks. The rest is for a token and a handshake. */
const LONGEST_DELAY = 5000;

/** Delays that double, with jitter so that clients who were cut off together return apart. */
export class Backoff {
  #ceiling = FIRST_DELAY;

  next(): number {
    const delay = (this.#ceiling * (1 + Math.random())) / 2;
    this.#ceiling = Math.min(this.#ceiling * 2, LONGEST_DELAY);
    return delay;
  }

  reset(): void {
    this.#ceiling = FIRST_DELAY;
  }
}

/** Acts at once, then at most once per rest period, and never forgets the last request. */
export class Throttle {
  readonly #rest: Timer;
  readonly #action: () => number;
  #requested = false;

  /** `action` returns how long to rest after it. */
  constructor(clock: Clock, action: () => number) {
    this.#rest = new Timer(clock);
    this.#action = action;
  }

  request(): void {
    this.#requested = this.#rest.running;
    if (this.#requested) return;
    this.#rest.start(this.#action(), () => {
      if (this.#requested) this.request();
    });
  }

  reset(): void {
    this.#rest.stop();
  }
}
