/** A piece of a page that follows some state. `update` is called often, so it must be cheap. */
export interface View {
  element: HTMLElement;
  update(): void;
}

export function updateAll(views: readonly View[]): void {
  for (const view of views) view.update();
}
