import type { ErrorCode } from "../../src/index.js";
import { t } from "./language.js";

/** A problem whose message is already meant for the user. */
export class Refusal extends Error {}

/** Says what went wrong in the user's language, which the hub's own messages are not in. */
export function explain(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  const { code } = error as { code?: ErrorCode };
  if (code === undefined) reportError(error);
  return (code && t.errors[code]) || t.unexpected;
}
