// How each lock state looks and reads. They differ in shape and in words, not only in colour.
import type { LockStatus } from "../../locks.js";
import type { Stage } from "./stage.js";

export type ShownState = Exclude<LockStatus["state"], "none">;

const PEN = "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4";
const BODY = "M5 11h14v10H5z";
const SHAPES: Record<ShownState, string> = {
  mine: PEN,
  theirs: `${BODY}M8 11V7a4 4 0 0 1 8 0v4M12 15v2`,
  "lost-free": `${PEN}M4 4l16 16`,
  "lost-theirs": "M2 11h13v10H2zM5 11V7a3.5 3.5 0 0 1 7 0v4M20.5 6v9M20.5 19.5v1",
};

export function lockIcon(state: ShownState): SVGElement {
  const create = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [icon, path] = [create("svg"), create("path")];
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  path.setAttribute("d", SHAPES[state]);
  icon.append(path);
  return icon;
}

export function describeLock({ state, lock }: LockStatus, { desk, labels }: Stage): string {
  if (state === "none") return "";
  if (state === "mine") return labels.mine;
  if (state === "lost-free") return labels.lostFree;
  if (lock.session && lock.user === desk.doc.me?.user) return labels.otherTab;
  const name = desk.nameOf(lock);
  return state === "theirs" ? labels.theirs(name) : labels.lostTheirs(name);
}
