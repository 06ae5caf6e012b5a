export type { ConnectionStatus } from "./connection.js";
export { connect, type Doc, type LockOptions, type Options } from "./doc.js";
export type { Draft, LocalCopy, SaveStatus } from "./edits.js";
export type { LockStatus, Loss } from "./locks.js";
export type { Cursor, User } from "./presence.js";
export type {
  Ask,
  Change,
  ErrorCode,
  Json,
  KindOp,
  Limits,
  Lock,
  Member,
  Op,
  Part,
  PlainOp,
  Problem,
  Role,
} from "./protocol.js";
export type { Me, Result, WriteOptions } from "./session.js";
export type { Socket, SocketClass } from "./socket.js";
export type { Clock } from "./time.js";
export type { TokenSource } from "./tokens.js";
export type { Update } from "./updates.js";
