import type { Problem } from "./protocol.js";
import { Backoff, type Clock, Timer } from "./time.js";

/** A token, or a function that gets a fresh one each time that it is called. */
export type TokenSource = string | (() => string | Promise<string>);

/** Leaves a hidden tab, whose timers fire once a minute, two chances before the token expires. */
const MARGIN = 150_000;
const SHORTEST_WAIT = 1000;
/** Timers overflow at 25 days, and then fire at once. */
const LONGEST_WAIT = 86_400_000;

export interface TokenTaker {
  /** The hub's time. The local date may be wrong by any amount. */
  now(): number;
  /** Offers the latest token on the open socket. */
  offer(): Promise<{ ok: true } | { ok: false; error: Problem }>;
  report(problem: Problem): void;
}

/** Gets tokens from the application, and replaces each one before it expires. */
export class Tokens {
  latest = "";
  readonly #source: TokenSource;
  readonly #timer: Timer;
  readonly #backoff = new Backoff();
  #taker: TokenTaker | undefined;

  constructor(source: TokenSource, clock: Clock) {
    this.#source = source;
    this.#timer = new Timer(clock);
  }

  get renewable(): boolean {
    return typeof this.#source !== "string";
  }

  /** Updates `latest`, or says why it could not. */
  async fetch(): Promise<Problem | undefined> {
    const source = this.#source;
    try {
      this.latest = typeof source === "string" ? source : await source();
      return undefined;
    } catch (error) {
      return { code: "unauthorized", message: `could not get a token: ${error}` };
    }
  }

  keepFresh(taker: TokenTaker): void {
    this.#taker = taker;
    this.#backoff.reset();
    const expiry = expiryOf(this.latest);
    if (!this.renewable || !expiry) return;
    const left = expiry - taker.now();
    const wait = Math.min(Math.max(left - MARGIN, left / 2, SHORTEST_WAIT), LONGEST_WAIT);
    this.#timer.start(wait, () => this.#refresh(taker));
  }

  stop(): void {
    this.#taker = undefined;
    this.#timer.stop();
  }

  async #refresh(taker: TokenTaker): Promise<void> {
    let problem = await this.fetch();
    if (!problem && taker === this.#taker) {
      const result = await taker.offer();
      if (!result.ok) problem = result.error;
    }
    if (taker !== this.#taker) return;
    if (!problem) return this.keepFresh(taker);
    this.#timer.start(this.#backoff.next(), () => this.#refresh(taker));
    taker.report(problem);
  }
}

/** Reads a JWT's expiry. If that fails, the hub closes the socket at expiry and a new one opens. */
function expiryOf(token: string): number | undefined {
  try {
    const [, payload = ""] = token.split(".");
    return JSON.parse(atob(payload.replaceAll("-", "+").replaceAll("_", "/"))).exp * 1000;
  } catch {
    return undefined;
  }
}
