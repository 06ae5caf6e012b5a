import { type Clock, Timer } from "./time.js";

const TICK = 10_000;
/** How many silent ticks make a link count as dead. */
const LEAST_PATIENCE = 3;
const MOST_PATIENCE = 24;

export interface Watched {
  /** How many bytes wait to be sent. */
  backlog(): number;
  /** Called at a tick before which the hub was heard. */
  alive(): void;
  ping(): void;
  dead(): void;
}

/**
 * Notices a link that has gone silent. It counts ticks and never reads the time, so neither a
 * hidden tab's slow timers nor a jump of the clock can look like silence.
 */
export class Watchdog {
  readonly #timer: Timer;
  readonly #link: Watched;
  #heard = false;
  #silentTicks = 0;
  #backlog = 0;
  #patience = LEAST_PATIENCE;

  constructor(clock: Clock, link: Watched) {
    this.#timer = new Timer(clock);
    this.#link = link;
  }

  start(): void {
    this.#heard = false;
    this.#silentTicks = this.#backlog = 0;
    this.#timer.start(TICK, () => this.#tick());
  }

  stop(): void {
    this.#timer.stop();
  }

  hear(): void {
    this.#heard = true;
  }

  /** A large frame on a slow link looks like silence too, and must get through in the end. */
  extendPatience(): void {
    this.#patience = Math.min(this.#patience * 2, MOST_PATIENCE);
  }

  resetPatience(): void {
    this.#patience = LEAST_PATIENCE;
  }

  #tick(): void {
    this.#timer.start(TICK, () => this.#tick());
    // A ping waits behind a large upload, whose progress must then do for a sign of life.
    const backlog = this.#link.backlog();
    const alive = this.#heard || backlog < this.#backlog;
    this.#backlog = backlog;
    this.#heard = false;
    this.#silentTicks = alive ? 0 : this.#silentTicks + 1;
    if (alive) this.#link.alive();
    else if (this.#silentTicks < this.#patience) this.#link.ping();
    else this.#link.dead();
  }
}
