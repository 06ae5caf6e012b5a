import { h, uniqueId } from "./dom.js";
import { type IconName, icon } from "./icons.js";

export interface Action {
  label: string;
  icon?: IconName;
  run(): void;
}

export type Emphasis = "plain" | "primary" | "danger";

export function button(action: Action, emphasis: Emphasis = "plain"): HTMLButtonElement {
  return h(
    "button",
    { type: "button", className: `button ${emphasis}`, onclick: () => action.run() },
    action.icon && icon(action.icon),
    h("span", {}, action.label),
  );
}

export function iconButton(name: IconName, label: string, run?: () => void): HTMLButtonElement {
  return h(
    "button",
    { type: "button", className: "icon-button", title: label, ariaLabel: label, onclick: run },
    icon(name),
  );
}

export function field(label: string, control: HTMLElement, hint?: string): HTMLElement {
  control.id = uniqueId();
  const note = hint === undefined ? undefined : h("small", { id: uniqueId() }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  return h(
    "div",
    { className: "field" },
    h("label", { htmlFor: control.id }, label),
    control,
    note,
  );
}

/** A drop-down list of `labels`, whose value is the chosen key. */
export function select<Value extends string>(
  labels: Record<Value, string>,
  chosen: NoInfer<Value>,
) {
  const options = Object.entries<string>(labels).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", {}, ...options) as HTMLSelectElement & { value: Value };
}
