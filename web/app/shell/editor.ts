// What the shell and the editor of a kind of document know of each other.
import type { Doc } from "../../src/index.js";
import type { Account } from "../account.js";
import type { MenuGroup } from "../ui/popover.js";

export type SaveStatus = "saved" | "saving" | "unsaved" | "conflict";

export interface EditorContext {
  id: string;
  doc: Doc;
  account: Account;
  /** Tells the shell that `saveStatus` may have changed. */
  onChange(): void;
}

export interface Editor {
  /** Stays in sight below the header. */
  readonly tools: HTMLElement;
  readonly content: HTMLElement;
  readonly saveStatus: SaveStatus;
  /** Is still there after the document has closed. */
  readonly unsavedText: string;
  /** Names the control that leads past the header, if the content is not text. */
  readonly skipLabel?: string;
  /** Writes the editor's controls in the current language. */
  draw(): void;
  menuItems(): MenuGroup;
  /** Takes the focus when the page has opened. */
  arrive(): void;
  focus(): void;
  /** Resolves to whether everything is stored. */
  save(): Promise<boolean>;
  discardUnsaved(): void;
  destroy(): void;
}

export type OpenEditor = (context: EditorContext) => Editor;
