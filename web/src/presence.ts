import { type Change, type Json, type Member, ROLES, type Role } from "./protocol.js";

/** One person, however many tabs they have open. */
export interface User {
  user: string;
  name: string;
  /** The highest role among their sessions. */
  role: Role;
  sessions: Member[];
}

export interface Cursor<State = Json> {
  member: Member;
  state: State;
}

/** Who is in the document, and where. The lists are built on demand and kept until they change. */
export class Presence {
  readonly #members = new Map<string, Member>();
  readonly #cursors = new Map<string, Json>();
  #lists: { members?: Member[]; users?: User[]; cursors?: Cursor[] } = {};

  get members(): readonly Member[] {
    this.#lists.members ??= [...this.#members.values()];
    return this.#lists.members;
  }

  get users(): readonly User[] {
    this.#lists.users ??= groupByUser(this.members);
    return this.#lists.users;
  }

  get cursors(): readonly Cursor[] {
    // Cursors travel apart from changes, so one may arrive before its member or after they left.
    this.#lists.cursors ??= [...this.#cursors].flatMap(([session, state]) => {
      const member = this.#members.get(session);
      return member ? [{ member, state }] : [];
    });
    return this.#lists.cursors;
  }

  load(members: readonly Member[]): void {
    this.#members.clear();
    this.#join(members);
  }

  apply({ left, joined }: Change): void {
    if (!left && !joined) return;
    for (const { session } of left ?? []) {
      this.#members.delete(session);
      this.#cursors.delete(session);
    }
    this.#join(joined ?? []);
  }

  moveCursor(session: string, state: Json): void {
    if (state === null) this.#cursors.delete(session);
    else this.#cursors.set(session, state);
    this.#lists.cursors = undefined;
  }

  clearCursors(): void {
    this.#cursors.clear();
    this.#lists.cursors = undefined;
  }

  #join(members: readonly Member[]): void {
    for (const member of members) this.#members.set(member.session, member);
    this.#lists = {};
  }
}

function groupByUser(members: readonly Member[]): User[] {
  const users = new Map<string, User>();
  for (const member of members) {
    const { user, name, role } = member;
    const entry = users.get(user) ?? { user, name, role, sessions: [] };
    if (ROLES.indexOf(role) > ROLES.indexOf(entry.role)) entry.role = role;
    entry.sessions.push(member);
    users.set(user, entry);
  }
  return [...users.values()];
}
