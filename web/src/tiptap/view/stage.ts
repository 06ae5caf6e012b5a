import { DOMSerializer, type Node } from "@tiptap/pm/model";
import type { Labels } from "../labels.js";
import type { Desk } from "../sync/desk.js";

/** What the pieces of the view share. The language may change between two drawings. */
export interface Stage {
  desk: Desk;
  labels: Labels;
  locale: string | undefined;
  /** Puts the focus back into the text, at this part if it is there. */
  focusText(key?: string): void;
}

/** Draws a part outside the editor's own content. */
export function drawPart(part: Node): HTMLElement {
  const drawn = DOMSerializer.fromSchema(part.type.schema).serializeNode(part) as HTMLElement;
  drawn.removeAttribute("data-part");
  return drawn;
}
