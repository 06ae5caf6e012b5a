import { isGuest } from "../account.js";
import { t } from "./language.js";

export interface Person {
  user: string;
  name: string;
}

/** Guests choose their own names, so they are marked wherever they are named. */
export function nameOf({ user, name }: Person): string {
  return isGuest(user) ? t.guest(name) : name || user;
}

export function titleOf(title: string | undefined): string {
  return title?.trim() || t.untitled;
}
