export type Child = Node | string | false | undefined;

type Tag = keyof HTMLElementTagNameMap;
type Attributes = { [name: `${"aria" | "data"}-${string}`]: string };
// Leaving these out means that text can never become markup.
type Properties<Element> = Partial<Omit<Element, "innerHTML" | "outerHTML" | "style">>;

/** Makes an element. A name with a hyphen sets an attribute, and any other a property. */
export function h<T extends Tag>(
  tag: T,
  properties: Properties<HTMLElementTagNameMap[T]> & Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.includes("-")) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  setChildren(element, ...children);
  return element;
}

export function setChildren(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** Screen readers announce a live region whenever it is written, even with the same text. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

let lastId = 0;

export function uniqueId(): string {
  return `id-${++lastId}`;
}

/** Returns a function that draws only when its arguments differ from those of the last call. */
export function whenChanged<Values extends unknown[]>(
  draw: (...values: Values) => void,
): (...values: Values) => void {
  let drawn: Values | undefined;
  return (...values) => {
    if (drawn?.every((value, index) => value === values[index])) return;
    drawn = values;
    draw(...values);
  };
}

/** Moves the focus among `items` with the given arrow keys, Home and End. */
export function moveFocus(event: KeyboardEvent, items: HTMLElement[], back: string, on: string) {
  const current = items.indexOf(event.target as HTMLElement);
  const target = { [back]: current - 1, [on]: current + 1, Home: 0, End: -1 }[event.key];
  if (target === undefined || current < 0) return;
  event.preventDefault();
  items.at(target % items.length)?.focus();
}

/** Loads a stylesheet of the application, once. */
export async function loadStyles(href: string): Promise<void> {
  if (document.querySelector(`link[href="${href}"]`)) return;
  await new Promise((onload, onerror) => {
    document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }));
  });
}
