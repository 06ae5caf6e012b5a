import {
  checkSize,
  EVERYTHING,
  type Limits,
  type Ok,
  type Problem,
  problemOf,
  type Refusal,
} from "./protocol.js";
import { Backoff, type Clock, Timer } from "./time.js";

/** The hub remembers this many outcomes, so an older request could not safely be sent again. */
const WINDOW = 64;

export interface Request {
  encode(id: number): string;
  /** Called once, with the hub's `ok` or with what went wrong. */
  settle(outcome: Ok | Problem): void;
  /** Requests that affect the same keys of the same table must not change places. */
  affects?: { table: "parts" | "locks"; keys: readonly string[] };
}

export interface Link {
  send(json: string): void;
  limits: Limits;
}

/** Numbers requests, paces them, and sends them again until each has one outcome. */
export class Outbox {
  readonly #clock: Clock;
  readonly #backoff = new Backoff();
  /** Runs from an `unavailable` until the unanswered requests are sent again. */
  readonly #stall: Timer;
  /** Runs while the rate allows no further request. */
  readonly #pause: Timer;
  readonly #unanswered = new Map<number, Request>();
  readonly #rateLimited = new Map<number, Request>();
  #waiting: Request[] = [];
  #link: Link | undefined;
  #nextId = 1;
  /** When the requests sent so far will have been paid for, at the hub's rate. */
  #paidUntil = -Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#stall = new Timer(clock);
    this.#pause = new Timer(clock);
  }

  add(request: Request): void {
    this.#waiting.push(request);
    this.#sendPaced();
  }

  connect(link: Link): void {
    this.#link = link;
    this.#sendAgain();
  }

  disconnect(): void {
    this.#link = undefined;
    this.#stall.stop();
    this.#pause.stop();
  }

  /** Sends what the window allows without waiting for the rate: the socket is about to close. */
  flush(): void {
    while (this.#maySend()) this.#sendNext();
  }

  receive(answer: Ok | Refusal, id: number): void {
    const request = this.#unanswered.get(id);
    if (!request) return; // A request that was sent twice is answered twice.
    if (answer.type === "error" && answer.code === "unavailable") {
      if (!this.#stall.running) this.#stall.start(this.#backoff.next(), () => this.#sendAgain());
      return;
    }
    this.#unanswered.delete(id);
    if (answer.type === "ok") {
      this.#backoff.reset();
      this.#refuseOvertaken(id, request);
      request.settle(answer);
    } else if (answer.code === "rate_limited") {
      if (!this.#rateLimited.size) this.#pause.start(this.#backoff.next(), () => this.#sendPaced());
      this.#rateLimited.set(id, request);
    } else {
      request.settle(problemOf(answer));
    }
    this.#sendPaced();
  }

  /** Gives up the request that most likely broke the link, and would break the next one too. */
  refuseLargest(): void {
    const sized = [...this.#unanswered].map(([id, { encode }]) => ({
      id,
      size: encode(id).length,
    }));
    const [largest] = sized.sort((a, b) => b.size - a.size);
    const message = "the message is too large for a proxy on the way to the hub";
    if (largest) this.receive({ type: "error", code: "too_large", message }, largest.id);
  }

  /** Settles every request with `problem`. None of them is sent again. */
  abandon(problem: Problem): void {
    const requests = [...this.#takeRateLimited(), ...this.#unanswered.values(), ...this.#waiting];
    this.#unanswered.clear();
    this.#waiting = [];
    for (const request of requests) request.settle(problem);
  }

  #sendAgain(): void {
    for (const [id, request] of this.#unanswered) this.#send(id, request);
    this.#sendPaced();
  }

  #sendPaced(): void {
    while (!this.#pause.running && this.#maySend()) {
      // Half of the hub's one-second burst is left for requests that bunch up on the way.
      const wait = this.#paidUntil - 500 - this.#clock.now();
      if (wait > 0) this.#pause.start(Math.ceil(wait), () => this.#sendPaced());
      else this.#sendNext();
    }
  }

  #maySend(): boolean {
    if (!this.#link || this.#stall.running) return false;
    // A retry waits for the requests behind it, because any of them may yet overtake it.
    if (this.#rateLimited.size) return !this.#unanswered.size;
    const [oldest = this.#nextId] = this.#unanswered.keys();
    return this.#waiting.length > 0 && this.#nextId - oldest < WINDOW;
  }

  #sendNext(): void {
    if (this.#rateLimited.size) this.#waiting.unshift(...this.#takeRateLimited());
    const request = this.#waiting.shift();
    if (request) this.#send(this.#nextId++, request);
  }

  #send(id: number, request: Request): void {
    if (!this.#link) return;
    const { limits, send } = this.#link;
    const json = request.encode(id);
    // The hub would close the socket, and the same request would follow every reconnect.
    const tooLarge = checkSize("message", json, limits.message);
    if (tooLarge) {
      this.#unanswered.delete(id);
      request.settle(tooLarge);
      return;
    }
    this.#unanswered.set(id, request);
    this.#paidUntil = Math.max(this.#paidUntil, this.#clock.now()) + 1000 / limits.rate;
    send(json);
  }

  #takeRateLimited(): Request[] {
    const inOrder = [...this.#rateLimited].sort(([a], [b]) => a - b);
    this.#rateLimited.clear();
    return inOrder.map(([, request]) => request);
  }

  /** Gives up the retries that would undo `granted`, which was asked for after them. */
  #refuseOvertaken(grantedId: number, granted: Request): void {
    for (const [id, request] of this.#rateLimited) {
      if (id > grantedId || !overlap(request, granted)) continue;
      this.#rateLimited.delete(id);
      request.settle({ code: "rate_limited", message: "a later request got there first" });
    }
  }
}

function overlap({ affects: a }: Request, { affects: b }: Request): boolean {
  if (!a || a.table !== b?.table) return false;
  const keys = new Set(a.keys);
  return keys.has(EVERYTHING) || b.keys.some((key) => key === EVERYTHING || keys.has(key));
}
