import type { Loss } from "../../locks.js";
import type { ErrorCode } from "../../protocol.js";

export type Interruption = "locked" | "changed" | "removed" | "read-only" | Loss["reason"];

/** Something that the user should be told. */
export type Notice =
  | { type: "blocked"; name: string; place?: string }
  | { type: "refused"; code: ErrorCode; name?: string; kept: boolean }
  | { type: "interrupted"; reason: Interruption; name?: string; kept: boolean }
  | { type: "rolled-back"; kept: boolean }
  | { type: "undo-skipped" }
  | { type: "unsupported" }
  | { type: "storage-failed" };

export type Notify = (notice: Notice) => void;
