import type { Account } from "./account.js";
import type { Language } from "./i18n/language.js";

/** What fills the window for one route. */
export interface Page {
  readonly element: HTMLElement;
  /** Writes the page in the current language. It is called at first, and after each switch. */
  draw(): void;
  /** Asks the user, if leaving would put anything at risk. */
  mayLeave?(): Promise<boolean>;
  close?(): void;
}

/** What a page can ask of the application around it. */
export interface App {
  /** Opens the current route afresh. */
  reopen(): void;
  signOut(account: Account): void;
  switchLanguage(language: Language): void;
}

export function setWindowTitle(title: string): void {
  document.title = `${title} · collabhub`;
}
