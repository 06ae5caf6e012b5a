// The messages of the hub's WebSocket protocol, version 1. Times are Unix milliseconds.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** The lock key that covers the whole document. */
export const EVERYTHING = "*";

/** Each role includes those before it. */
export const ROLES = ["reader", "editor", "owner", "admin"] as const;
export type Role = (typeof ROLES)[number];

export interface Member {
  session: string;
  user: string;
  name: string;
  role: Role;
  since: number;
}

/** A socket has a `session`. A REST caller has none, and may have an `owner` tag. */
export interface Author {
  user?: string;
  session?: string;
  owner?: string;
}

export interface Lock extends Author {
  key: string;
  user: string;
  name: string;
  fence: number;
  since: number;
  ttl: number;
  expires: number;
}

/** A request for a lock that someone else holds. */
export interface Ask {
  key: string;
  user: string;
  name: string;
  session: string;
  since: number;
  ttl: number;
  /** The lowest is first in line. */
  order: number;
}

export type UnlockReason = "released" | "expired" | "left" | "forced" | "taken" | "deleted";

export interface Part {
  key: string;
  version: number;
  /** Absent if the part was deleted. */
  value?: Json;
}

export type PlainOp = { op: "set"; key: string; value: Json } | { op: "delete"; key: string };

/** An operation that a kind of document adds. With a `key`, its base is tracked like a set's. */
export interface KindOp {
  op: string;
  key?: string;
  [field: string]: unknown;
}

export type Op = PlainOp | KindOp;

export type ErrorCode =
  | "unauthorized"
  | "forbidden"
  | "locked"
  | "conflict"
  | "invalid"
  | "too_large"
  | "rate_limited"
  | "deleted"
  | "unavailable"
  // The client adds these three. A request that was on its way may or may not have been applied.
  | "session_lost"
  | "new_epoch"
  | "closed"
  // The client adds this to writes that were confirmed, and that the document has lost since.
  | "rolled_back";

export interface Problem {
  code: ErrorCode;
  message: string;
  /** With `locked`: the locks that are in the way. */
  locks?: Lock[];
  /** With `conflict`: the parts as they were then. */
  parts?: Part[];
}

/** Sizes in bytes, and requests per second. */
export interface Limits {
  message: number;
  value: number;
  cursor: number;
  rate: number;
}

export interface ResumePoint {
  key: string;
  epoch: string;
  seq?: number;
}

export interface Welcome {
  type: "welcome";
  session: string;
  key: string;
  user: string;
  name: string;
  role: Role;
  epoch: string;
  seq: number;
  at: number;
  kind: string;
  title?: string;
  unlisted?: number;
  limits: Limits;
  resumed: boolean;
  snapshot: boolean;
  members?: Member[];
  asks?: Ask[];
  locks?: Lock[];
}

export interface Change extends Author {
  type: "change";
  seq: number;
  at: number;
  name?: string;
  title?: string;
  unlisted?: number;
  set?: Record<string, Json>;
  deleted?: string[];
  locked?: Lock[];
  renewed?: boolean;
  unlocked?: { key: string; reason: UnlockReason }[];
  asked?: Ask[];
  unasked?: { key: string; session: string }[];
  joined?: Member[];
  left?: { session: string; user: string }[];
}

export interface Ok {
  type: "ok";
  id: number;
  seq?: number;
  role?: Role;
}

export interface Refusal extends Problem {
  type: "error";
  id?: number;
}

export type ServerMessage =
  | Welcome
  | Change
  | Ok
  | Refusal
  | { type: "parts"; parts: Part[] }
  | { type: "cursor"; session: string; state: Json }
  | { type: "ready" }
  | { type: "pong" };

export function isPlain(op: Op): op is PlainOp {
  return op.op === "set" || op.op === "delete";
}

export function problemOf({ type: _type, id: _id, ...problem }: Refusal): Problem {
  return problem;
}

/** Returns a problem if `json` takes more than `limit` bytes on the wire. */
export function checkSize(what: string, json: string, limit = Infinity): Problem | undefined {
  // A UTF-16 unit takes at most three bytes, which spares most texts the encoding.
  if (json.length * 3 <= limit || new TextEncoder().encode(json).length <= limit) return undefined;
  return { code: "too_large", message: `the ${what} is larger than ${limit} bytes` };
}
