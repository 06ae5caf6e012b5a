// What the hub says. The client under test is Ann, in session "ann-1".

export const HUB_TIME = 1_800_000_000_000;
export const LIMITS = { message: 4096, value: 1024, cursor: 64, rate: 1000 };
export const ANN = { user: "ann", name: "Ann", session: "ann-1" };
export const BEN = { user: "ben", name: "Ben", session: "ben-1" };
export const READY = { type: "ready" };

export function member(who, role = "editor") {
  return { ...who, role, since: HUB_TIME };
}

export function lock(who, key, ttl = 120_000) {
  return { ...who, key, fence: 1, since: HUB_TIME, ttl, expires: HUB_TIME + ttl };
}

/** Greets a new session, at seq 10, with a snapshot to follow. */
export function welcome(fields) {
  return {
    type: "welcome",
    ...ANN,
    role: "editor",
    key: "key-1",
    epoch: "first",
    seq: 10,
    at: HUB_TIME,
    kind: "plain",
    limits: LIMITS,
    resumed: false,
    snapshot: true,
    members: [member(ANN)],
    locks: [],
    ...fields,
  };
}

/** Greets a resumed session, with a replay from `seq` to follow. */
export function welcomeBack(seq, fields) {
  const { members: _members, locks: _locks, ...rest } = welcome();
  return { ...rest, seq, resumed: true, snapshot: false, ...fields };
}

export function parts(values, version = 1) {
  const page = Object.entries(values).map(([key, value]) => ({ key, version, value }));
  return { type: "parts", parts: page };
}

export function change(seq, author, effects) {
  return { type: "change", seq, at: HUB_TIME, ...author, ...effects };
}

export function ok(id, seq) {
  return { type: "ok", id, seq };
}

export function refusal(id, code, fields) {
  return { type: "error", id, code, message: `because of ${code}`, ...fields };
}

export function set(key, value) {
  return { op: "set", key, value };
}
