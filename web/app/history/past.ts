// What the history panel needs to know of an editor.
import type { Json } from "../../src/index.js";

/** A value that a key has had. */
export interface Version {
  /** Absent if there is none to show, as with a style. */
  text?: string;
  /** Whether I may write it now, and that would change something. */
  restorable: boolean;
}

export interface Past {
  /** The cell or part that the user is in, with every key that belongs to it. */
  current?: { label: string; keys: string[] };
  /** Names what a key stands for. */
  placeOf(key: string): string;
  read(key: string, value: Json): Version;
  /** Resolves to whether it is stored. If not, the editor says why. */
  restore(key: string, value: Json): Promise<boolean>;
}
