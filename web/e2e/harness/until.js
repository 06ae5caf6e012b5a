import { setTimeout } from "node:timers/promises";

/** Longer than any deadline of the hub. Only a failing test waits this long. */
export const PATIENCE = Number(process.env.E2E_PATIENCE ?? 75_000);
const POLL_INTERVAL = 10;

/** Waits until `condition` returns something truthy, and returns that. */
export async function until(condition) {
  const failure = new Error(`this never came true: ${condition}`); // Made here for its stack.
  const deadline = performance.now() + PATIENCE;
  while (performance.now() < deadline) {
    const result = await condition();
    if (result) return result;
    await setTimeout(POLL_INTERVAL);
  }
  throw failure;
}
