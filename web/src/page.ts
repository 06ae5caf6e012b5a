import type { Connection } from "./connection.js";

/** Ties a connection to the life of the page, if there is one. Returns a function that unties it. */
export function followPage(connection: Connection): () => void {
  const listeners = Object.entries({
    // Leaving frees my locks at once, and lets the page into the back/forward cache.
    pagehide: () => connection.suspend(),
    pageshow: () => connection.connect(),
    online: () => connection.hurry(),
    // After a sleep the link may be dead, and my locks gone, with nothing to show it.
    visibilitychange: () => connection.hurry(),
  });
  for (const [type, listener] of listeners) globalThis.addEventListener?.(type, listener);
  return () => {
    for (const [type, listener] of listeners) globalThis.removeEventListener?.(type, listener);
  };
}
