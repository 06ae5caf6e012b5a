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

export function kindName(kind: string): string {
  return Object.hasOwn(t.kinds, kind) ? t.kinds[kind as keyof typeof t.kinds] : kind;
}

export function titleOf(title: string | undefined): string {
  return title?.trim() || t.untitled;
}
