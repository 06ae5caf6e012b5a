import { WebSocket } from "ws";
import { connect } from "../../dist/client.js";
import { signToken } from "./tokens.js";
import { until } from "./until.js";

/** Runs timers 20 times as fast, for a client that would spend the test backing off. */
export const hastyClock = {
  now: () => performance.now(),
  after(delay, action) {
    const timer = setTimeout(action, delay / 20);
    return () => clearTimeout(timer);
  },
};

/** Opens a document with the built client, through a hub or a proxy, until the test ends. */
export function open(t, { url }, { id }, user, options) {
  const doc = connect({ url, doc: id, token: signToken(user), WebSocket, ...options });
  t.after(() => doc.close());
  return doc;
}

/** As `open`, and waits until the document has loaded. */
export async function join(...args) {
  const doc = open(...args);
  await until(() => doc.status === "online");
  return doc;
}

export function valuesOf(doc) {
  return Object.fromEntries(doc.entries());
}

export function usersOf(doc) {
  return doc.users.map(({ user }) => user).sort();
}
