import { Session } from "../lib/session.js";
import { ManualClock } from "./clock.js";
import { parts, READY, set, welcome } from "./messages.js";

/** A session without a socket, loaded with `values` at seq 10. What it sends lands in `sent`. */
export function loadedSession(values = {}, greeting = {}) {
  const clock = new ManualClock();
  const session = new Session(clock);
  const sent = [];
  const send = (json) => sent.push(JSON.parse(json));
  const hear = (...messages) => {
    for (const message of messages) {
      if (message.type === "welcome") session.outbox.disconnect();
      session.receive(message);
      if (message === READY) session.outbox.connect({ send, limits: session.welcome.limits });
    }
  };
  hear(welcome(greeting), parts(values), READY);
  const { edits, replica } = session;
  const write = (key, value, options) => session.write([set(key, value)], options);
  const { locks, presence } = replica;
  return { session, edits, replica, locks, presence, clock, sent, hear, write };
}

/** The values in the local copies, oldest first. */
export function keptValues({ copies }) {
  return copies.flatMap(({ ops }) => ops.map(({ value }) => value));
}
