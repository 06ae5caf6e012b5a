const HUES = [0, 25, 45, 100, 150, 185, 215, 250, 280, 310, 335];

/** A person's initials, in a colour that is theirs on every screen. */
export function avatar({ user, name }: { user: string; name: string }): HTMLElement {
  const words = (name || user).match(/[\p{L}\p{N}]+/gu) ?? ["?"];
  const initials = words.slice(0, 2).map(([first]) => first?.toUpperCase());
  const element = disc(initials.join(""));
  element.style.background = colorOf(user);
  return element;
}

/** White text is legible on it. */
export function colorOf(user: string): string {
  const hash = [...user].reduce((sum, letter) => (sum * 37 + letter.charCodeAt(0)) % 9973, 0);
  return `hsl(${HUES[hash % HUES.length]}, 70%, 30%)`;
}

/** It is decoration: whatever shows one also has a text or a label. */
export function disc(text: string): HTMLElement {
  const element = document.createElement("span");
  element.className = "collabhub-avatar";
  element.ariaHidden = "true";
  element.dataset.text = text;
  return element;
}
