import type { Loss } from "../../locks.js";
import type { ErrorCode } from "../../protocol.js";

/** Something that the user should be told. The page chooses the words. */
export type Notice =
  | { type: "lock-refused"; key: string; name: string }
  | ({ type: "lock-lost"; keys: string[] } & Loss)
  | { type: "blocked"; key: string; name: string }
  | { type: "granted"; key: string }
  | { type: "conflict"; key: string }
  | { type: "rolled-back"; key: string }
  | { type: "save-failed"; code: ErrorCode | "open_conflict"; key?: string }
  | { type: "storage-failed" };

export type Notify = (notice: Notice) => void;
