import { explain } from "../i18n/explain.js";
import type { Emphasis } from "./controls.js";
import { type Child, h } from "./dom.js";

export interface FormOptions {
  content: Child[];
  submitLabel: string;
  emphasis?: Emphasis;
  /** They come before the button that submits. */
  otherButtons?: Child[];
  /** What it throws is shown in the form, which keeps its input. */
  submit(): unknown;
}

export function form({ content, submitLabel, emphasis, otherButtons = [], submit }: FormOptions) {
  const problem = h("p", { className: "problem", role: "alert" });
  const send = h("button", { className: `button ${emphasis ?? "primary"}` }, submitLabel);

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    // A button that is really disabled would drop the focus.
    if (send.ariaDisabled) return;
    send.ariaDisabled = "true";
    problem.textContent = "";
    try {
      await submit();
    } catch (error) {
      problem.textContent = explain(error);
    }
    send.ariaDisabled = null;
  }

  const buttons = h("div", { className: "buttons" }, ...otherButtons, send);
  return h("form", { noValidate: true, onsubmit }, ...content, problem, buttons);
}
