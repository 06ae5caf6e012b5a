import type { Doc } from "../doc.js";
import type { User } from "../presence.js";
import { avatar, disc } from "./avatar.js";

export interface AvatarOptions {
  /** How many people are shown before the rest are counted. */
  max?: number;
  /** What a person's tooltip and screen readers say. By default it is their name. */
  titleOf?: (person: User) => string;
  /** Changes a person's avatar, to add a badge or a picture. */
  decorate?: (element: HTMLElement, person: User) => void;
}

type Crowd = Pick<Doc, "users" | "unlisted">;

/** Makes `element` a row of avatars, one for each person. */
export function drawAvatars(
  element: HTMLElement,
  { users, unlisted }: Crowd,
  { max = 4, titleOf = ({ user, name }) => name || user, decorate }: AvatarOptions = {},
): void {
  const shown = users.slice(0, max);
  const rest = users.length + unlisted - shown.length;
  const discs = shown.map((person) => {
    const element = Object.assign(avatar(person), { title: titleOf(person) });
    decorate?.(element, person);
    return element;
  });
  if (rest) {
    const more = disc(`+${rest}`);
    more.classList.add("collabhub-more");
    discs.push(more);
  }
  element.classList.add("collabhub-avatars");
  element.role = discs.length ? "img" : null;
  element.ariaLabel = discs.map(({ title, dataset }) => title || dataset.text).join(", ") || null;
  element.replaceChildren(...discs);
}

/** Shows who is in `doc`, inside `element`. Returns a function that removes the stack. */
export function mountAvatars({
  doc,
  element,
  ...options
}: AvatarOptions & { doc: Crowd & Pick<Doc, "subscribe">; element: HTMLElement }): () => void {
  const stack = element.appendChild(document.createElement("span"));
  let drawn: Crowd | undefined;
  const draw = () => {
    const { users, unlisted } = doc;
    if (users === drawn?.users && unlisted === drawn.unlisted) return;
    drawn = { users, unlisted };
    drawAvatars(stack, drawn, options);
  };
  const unsubscribe = doc.subscribe(draw);
  draw();
  return () => {
    unsubscribe();
    stack.remove();
  };
}
