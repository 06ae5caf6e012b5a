import { type ErrorCode, type Problem, problemOf, type ServerMessage } from "./protocol.js";
import type { Session } from "./session.js";
import { OPEN, type Socket } from "./socket.js";
import { Backoff, type Clock, Timer } from "./time.js";
import type { Tokens } from "./tokens.js";
import { Watchdog } from "./watchdog.js";

export type ConnectionStatus = "connecting" | "online" | "reconnecting" | "closed";

/** Frees my locks at once. */
const LEAVING = 1000;
/** Counts as a broken connection, so my locks wait for me. */
const WILL_RESUME = 4000;
const RESUMED_ELSEWHERE = 4409;
/** Comes from a proxy whose limit is below the hub's. */
const MESSAGE_TOO_BIG = 1009;
/** The close codes after which the same hello would only be refused again. */
const REFUSALS = new Map<number, ErrorCode>([
  [1008, "invalid"],
  [4401, "unauthorized"],
  [4403, "forbidden"],
  [4410, "deleted"],
]);

export interface ConnectionOptions {
  session: Session;
  tokens: Tokens;
  clock: Clock;
  dial(): Socket;
  onStatus(): void;
  onError(problem: Problem): void;
}

/** One try at connecting. Whatever an attempt does after it was given up is ignored. */
interface Attempt {
  socket?: Socket;
  open?: boolean;
  answered?: boolean;
  /** The hub's latest message, if that was an error: it explains a close that follows. */
  lastWord?: Problem;
}

/** Keeps a session connected to the hub, over one socket after another. */
export class Connection {
  status: ConnectionStatus = "connecting";
  /** Why the connection is not online, if that is known. */
  error: Problem | undefined;

  readonly #options: ConnectionOptions;
  readonly #backoff = new Backoff();
  readonly #retry: Timer;
  readonly #watchdog: Watchdog;
  #attempt: Attempt | undefined;
  #mayResume = true;
  /** A hello went unanswered, so it may yet arrive and take the session from a later socket. */
  #strayHello = false;
  #hubClockOffset: number;

  constructor(options: ConnectionOptions) {
    const { clock } = options;
    this.#options = options;
    this.#hubClockOffset = Date.now() - clock.now();
    this.#retry = new Timer(clock);
    this.#watchdog = new Watchdog(clock, {
      backlog: () => this.#attempt?.socket?.bufferedAmount ?? 0,
      alive: () => this.#linkLasted(),
      ping: () => this.#ping(),
      dead: () => this.#linkDied(),
    });
  }

  /** The hub's time. */
  now(): number {
    return this.#options.clock.now() + this.#hubClockOffset;
  }

  send(json: string): void {
    const socket = this.#attempt?.socket;
    // A socket begins to close well before its close event, and browsers log a send meanwhile.
    if (socket?.readyState === OPEN) socket.send(json);
  }

  /** Connects now, unless that is under way, done, or over for good. */
  async connect(): Promise<void> {
    if (this.#attempt || this.status === "closed") return;
    const attempt: Attempt = {};
    this.#attempt = attempt;
    this.#retry.stop();
    this.#watchdog.start();
    const problem = await this.#options.tokens.fetch();
    if (attempt !== this.#attempt) return;
    if (problem) {
      this.#reconnect(problem);
      this.#options.onError(problem);
      return;
    }
    try {
      this.#dial(attempt);
    } catch (error) {
      this.#reconnect(unavailable(`could not open a socket: ${error}`));
    }
  }

  /** Cuts short the wait for the next attempt, or for the news that the link has died. */
  hurry(): void {
    if (this.#retry.running) this.connect();
    else this.#ping();
  }

  /** Leaves the document, until `connect` is called again. */
  suspend(): void {
    if (this.status === "closed") return;
    this.#options.session.outbox.flush();
    this.#hangUp(LEAVING);
    this.#interrupted(undefined);
  }

  close(problem: Problem): void {
    if (this.status === "closed") return;
    this.#options.session.outbox.flush();
    this.#hangUp(LEAVING);
    this.#options.session.end(problem);
    this.#setStatus("closed", problem);
  }

  #ping(): void {
    this.send('{"type":"ping"}');
  }

  #dial(attempt: Attempt): void {
    const { session, tokens, dial } = this.#options;
    const socket = dial();
    attempt.socket = socket;
    socket.addEventListener("open", () => {
      if (attempt !== this.#attempt) return;
      attempt.open = true;
      const resume = this.#mayResume ? session.resumePoint : undefined;
      this.send(JSON.stringify({ type: "hello", token: tokens.latest, resume }));
    });
    socket.addEventListener("message", ({ data }) => {
      if (attempt === this.#attempt) this.#receiveFrame(attempt, String(data));
    });
    socket.addEventListener("close", ({ code }) => {
      if (attempt === this.#attempt) this.#closedByHub(code, attempt.lastWord);
    });
    // A close follows every error, but Node throws an error that nobody listens to.
    socket.addEventListener("error", () => {});
  }

  #receiveFrame(attempt: Attempt, frame: string): void {
    attempt.answered = true;
    this.#watchdog.hear();
    try {
      for (const message of JSON.parse(frame)) {
        // The application may have closed the connection in reply to an earlier message.
        if (attempt === this.#attempt) this.#receive(attempt, message);
      }
    } catch (error) {
      if (attempt === this.#attempt) this.#reconnect(unavailable(`bad frame: ${error}`));
    }
    this.#options.session.updates.publish();
  }

  #receive(attempt: Attempt, message: ServerMessage): void {
    const { session, clock, onError } = this.#options;
    session.receive(message);
    attempt.lastWord = undefined;
    if (message.type === "welcome") {
      this.#hubClockOffset = message.at - clock.now();
      this.#mayResume = true;
    } else if (message.type === "ready") {
      this.#goOnline();
    } else if (message.type === "error" && message.id === undefined) {
      attempt.lastWord = problemOf(message);
      onError(attempt.lastWord);
    }
  }

  #goOnline(): void {
    const { session, tokens, onError } = this.#options;
    if (!session.welcome) throw new Error("ready came before welcome");
    session.outbox.connect({ limits: session.welcome.limits, send: (json) => this.send(json) });
    tokens.keepFresh({
      now: () => this.now(),
      offer: () => session.offerToken(() => tokens.latest),
      report: onError,
    });
    this.#setStatus("online", undefined);
  }

  /** Only a connection that lasts resets the delays, not one that is accepted and then closed. */
  #linkLasted(): void {
    if (this.status !== "online") return;
    this.#backoff.reset();
    this.#watchdog.resetPatience();
  }

  #linkDied(): void {
    if (this.#attempt?.open) this.#watchdog.extendPatience();
    this.#reconnect(unavailable("the hub does not answer"));
  }

  #closedByHub(closeCode: number, lastWord: Problem | undefined): void {
    const message = lastWord?.message ?? `the socket closed with code ${closeCode}`;
    const refusal = REFUSALS.get(closeCode);
    const problem = { code: refusal ?? "unavailable", message };
    const curable = refusal === "unauthorized" && this.#options.tokens.renewable;
    const wasSending = this.status === "online";
    this.#hangUp(WILL_RESUME);
    if (closeCode === MESSAGE_TOO_BIG && wasSending) this.#options.session.outbox.refuseLargest();
    if (closeCode === RESUMED_ELSEWHERE) {
      // Two clients that both resumed one session would take it from each other forever.
      this.#mayResume = this.#strayHello;
      this.#strayHello = false;
    }
    if (refusal && !curable) this.close(problem);
    else this.#reconnect(problem);
  }

  #reconnect(problem: Problem): void {
    this.#hangUp(WILL_RESUME);
    this.#retry.start(this.#backoff.next(), () => this.connect());
    this.#interrupted(problem);
  }

  #hangUp(closeCode: number): void {
    const { socket, open, answered } = this.#attempt ?? {};
    if (open && !answered) this.#strayHello = true;
    this.#attempt = undefined;
    this.#retry.stop();
    this.#watchdog.stop();
    this.#options.tokens.stop();
    this.#options.session.outbox.disconnect();
    socket?.close(closeCode);
  }

  #interrupted(error: Problem | undefined): void {
    this.#setStatus(this.status === "connecting" ? "connecting" : "reconnecting", error);
  }

  #setStatus(status: ConnectionStatus, error: Problem | undefined): void {
    const { session, onStatus } = this.#options;
    this.status = status;
    this.error = error;
    onStatus();
    session.updates.note();
    session.updates.publish();
  }
}

function unavailable(message: string): Problem {
  return { code: "unavailable", message };
}
