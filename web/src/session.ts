import { Edits, type LocalCopy } from "./edits.js";
import { Outbox, type Request } from "./outbox.js";
import {
  checkSize,
  EVERYTHING,
  type Limits,
  type Ok,
  type Op,
  type Problem,
  type ResumePoint,
  type Role,
  type ServerMessage,
  type Welcome,
} from "./protocol.js";
import { Replica } from "./replica.js";
import type { Clock } from "./time.js";
import { Updates } from "./updates.js";

/** How a request ended. A refusal is an ordinary outcome, so no promise of one ever rejects. */
export type Result = { ok: true; seq: number } | { ok: false; error: Problem; copy?: LocalCopy };

export interface WriteOptions {
  /** Releases all my locks in the same change, if the write is granted. */
  unlock?: boolean;
  /** The `seq` at which the values were read, if that was before this call. */
  base?: number;
}

export interface Me {
  session: string;
  user: string;
  name: string;
  role: Role;
}

/** Everything that outlives a socket. It takes the hub's messages, and never sees the socket. */
export class Session {
  readonly updates = new Updates();
  readonly replica = new Replica(this.updates);
  readonly edits = new Edits(this.replica, this.updates);
  readonly outbox: Outbox;
  /** The latest greeting. */
  welcome: Welcome | undefined;
  me: Me | undefined;
  #ended: Problem | undefined;
  /** A new session has begun since the last whole snapshot, so nothing vouches for what I saw. */
  #broken = false;

  constructor(clock: Clock) {
    this.outbox = new Outbox(clock);
  }

  get resumePoint(): ResumePoint | undefined {
    if (!this.welcome) return undefined;
    const { key, epoch } = this.welcome;
    return this.replica.awaitsSnapshot ? { key, epoch } : { key, epoch, seq: this.replica.seq };
  }

  receive(message: ServerMessage): void {
    switch (message.type) {
      case "welcome":
        this.#greet(message);
        break;
      case "parts":
        this.replica.addPage(message.parts);
        break;
      case "ready":
        this.#finishSnapshot();
        break;
      case "change":
        this.#finishSnapshot();
        this.replica.apply(message);
        break;
      case "cursor":
        this.replica.presence.moveCursor(message.session, message.state);
        this.updates.note();
        break;
      case "ok":
      case "error":
        if (message.id !== undefined) this.outbox.receive(message, message.id);
    }
  }

  /** Throws, and changes nothing, if `original` cannot be written as JSON. */
  write(original: readonly Op[], { unlock, base }: WriteOptions = {}): Promise<Result> {
    // The round trip shows me what the others will see, and guards against later mutation.
    const json = JSON.stringify(original);
    const ops: Op[] = JSON.parse(json);
    if (!ops.length) return unlock ? this.unlock() : this.#nothingToDo();
    const error = this.#ended ?? checkSizes(json, ops, this.welcome?.limits);
    if (error) return Promise.resolve({ ok: false, error, copy: this.edits.keep(ops, error) });

    const write = this.edits.begin(ops, base);
    const fields = `"base":${write.base},${unlock ? '"unlock":true,' : ""}"ops":${json}`;
    return this.#request(
      (id) => `{"type":"write","id":${id},${fields}}`,
      { table: "parts", keys: ops.map(({ key }) => key ?? EVERYTHING) },
      (result) => {
        if (!result.ok) return { ...result, copy: this.edits.refuse(write, result.error) };
        this.edits.confirm(write, result.seq);
        if (unlock) this.replica.locks.forgetLosses();
        return result;
      },
    );
  }

  lock(keys: readonly string[], ttl?: number, takeover?: boolean): Promise<Result> {
    return this.#request(encoder({ type: "lock", keys, ttl, takeover }), { table: "locks", keys });
  }

  unlock(keys?: readonly string[], force?: boolean): Promise<Result> {
    if (keys?.length === 0) return this.#nothingToDo();
    const forgetLosses = () => {
      this.replica.locks.forgetLosses(keys);
      this.updates.note();
    };
    forgetLosses();
    return this.#request(
      encoder({ type: "unlock", keys, force }),
      { table: "locks", keys: keys ?? [EVERYTHING] },
      (result) => {
        forgetLosses(); // A lock that went while this request waited is not missed either.
        return result;
      },
    );
  }

  ask(key: string, ttl?: number): Promise<Result> {
    return this.#request(encoder({ type: "ask", key, ttl }), { table: "locks", keys: [key] });
  }

  withdraw(key?: string): Promise<Result> {
    const keys = [key ?? EVERYTHING];
    return this.#request(encoder({ type: "withdraw", key }), { table: "locks", keys });
  }

  renew(): Promise<Result> {
    return this.#request(encoder({ type: "renew" }));
  }

  /** The token is read at each sending, so that a resend cannot bring back an older one. */
  offerToken(latest: () => string): Promise<Result> {
    return this.#request((id) => JSON.stringify({ type: "token", id, token: latest() }));
  }

  /** Ends the session for good. The content stays readable, and every edit becomes a local copy. */
  end(problem: Problem): void {
    this.#ended = problem;
    this.outbox.abandon(problem);
    this.edits.shelveDrafts(problem);
    this.replica.locks.load([], problem.code === "deleted" ? "deleted" : "disconnected");
    this.replica.presence.load([]);
    this.replica.asks = [];
    this.updates.note();
  }

  #greet(welcome: Welcome): void {
    // Nothing is sent before the first snapshot, so until then any session will do.
    if (!welcome.resumed && this.replica.epoch !== undefined) {
      this.#broken = true;
      this.outbox.abandon({ code: "session_lost", message: "the session could not be resumed" });
    }
    const { session, user, name, role } = welcome;
    this.me = { session, user, name, role };
    this.welcome = welcome;
    this.replica.greet(welcome);
  }

  #finishSnapshot(): void {
    const { replica } = this;
    if (!replica.awaitsSnapshot) return;
    const { epoch, seq } = replica;
    replica.finishSnapshot();
    // A session resumes into a new epoch only if all that it saw is part of the new history.
    const forked = this.#broken && (epoch !== replica.epoch || replica.seq < seq);
    this.#broken = false;
    const lost = replica.authorship.review(replica.parts, replica.seq, forked);
    const message = "the document no longer has these confirmed values";
    if (lost.length) this.edits.keepLost(lost, { code: "rolled_back", message });
    if (!forked) return;
    // Every edit up to this moment has a base in the old history, where numbers meant other things.
    const problem: Problem = { code: "new_epoch", message: "the document has a new history" };
    this.outbox.abandon(problem);
    this.edits.shelveDrafts(problem);
  }

  #nothingToDo(): Promise<Result> {
    return Promise.resolve({ ok: true, seq: this.replica.seq });
  }

  /** `record` runs as the outcome arrives, before the next message and before the promise. */
  #request(
    encode: Request["encode"],
    affects?: Request["affects"],
    record = (result: Result) => result,
  ): Promise<Result> {
    return new Promise((resolve) => {
      const settle = (outcome: Ok | Problem) => resolve(record(this.#resultOf(outcome)));
      if (this.#ended) settle(this.#ended);
      else this.outbox.add({ encode, affects, settle });
    });
  }

  #resultOf(outcome: Ok | Problem): Result {
    if ("code" in outcome) return { ok: false, error: outcome };
    if (this.me && outcome.role && outcome.role !== this.me.role) {
      this.me = { ...this.me, role: outcome.role };
      this.updates.note();
    }
    return { ok: true, seq: outcome.seq ?? this.replica.seq };
  }
}

function encoder(message: object): Request["encode"] {
  // With the id in front, the hub can name the request even if it cannot read the rest.
  return (id) => JSON.stringify({ id, ...message });
}

function checkSizes(json: string, ops: readonly Op[], limits?: Limits): Problem | undefined {
  let problem = checkSize("message", json, limits?.message);
  for (const op of ops) {
    if (op.op !== "set") continue;
    problem ??= checkSize("value", JSON.stringify(op.value ?? null), limits?.value);
  }
  return problem;
}
