/** A clock that moves only when a test says so. */
export class ManualClock {
  #now = 0;
  #timers = new Set();
  /** As in a hidden tab, timers fire only at multiples of this. */
  granularity = 1;

  now() {
    return this.#now;
  }

  after(delay, action) {
    const due = Math.ceil((this.#now + delay) / this.granularity) * this.granularity;
    const timer = { due, action };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  get timerCount() {
    return this.#timers.size;
  }

  /** Fires the timers that fall due, in order, and lets promises settle around each. */
  async advance(duration) {
    const end = this.#now + duration;
    await settled();
    while (this.#earliest()?.due <= end) await this.fireNext();
    this.#now = end;
  }

  /** Moves to the next timer and fires it. Returns how long that took. */
  async fireNext() {
    const timer = this.#earliest();
    const waited = Math.max(timer.due - this.#now, 0);
    this.#timers.delete(timer);
    this.#now += waited;
    timer.action();
    await settled();
    return waited;
  }

  /** Moves on without firing anything, as when a laptop sleeps. */
  jump(duration) {
    this.#now += duration;
  }

  #earliest() {
    return [...this.#timers].sort((a, b) => a.due - b.due)[0];
  }
}

/** Resolves once every pending promise callback has run. */
export function settled() {
  return new Promise(setImmediate);
}
