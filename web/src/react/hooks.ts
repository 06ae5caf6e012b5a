import { useCallback, useEffect, useMemo } from "react";
import type { ConnectionStatus } from "../connection.js";
import type { Doc, LockOptions } from "../doc.js";
import { type LocalCopy, opOf, type SaveStatus } from "../edits.js";
import type { LockStatus } from "../locks.js";
import type { User } from "../presence.js";
import type { Json, Problem } from "../protocol.js";
import type { Result } from "../session.js";
import { useSource } from "./provider.js";
import { useSelector } from "./selector.js";

/** The document itself, for all that has no hook. Its changes render nothing. */
export function useDoc(): Doc | undefined {
  return useSelector<Doc | undefined>((doc) => doc, undefined);
}

export interface Person extends User {
  isMe: boolean;
}

/** Everyone who is here, once each however many tabs they have open. */
export function useMembers(): readonly Person[] {
  return useSelector(
    ({ users, me }) => users.map((user) => ({ ...user, isMe: user.user === me?.user })),
    [],
  );
}

export interface Status {
  status: ConnectionStatus;
  saveStatus: SaveStatus;
  error: Problem | undefined;
  copies: readonly LocalCopy[];
}

export function useStatus(): Status {
  return useSelector<Status>(
    ({ status, saveStatus, error, copies }) => ({ status, saveStatus, error, copies }),
    { status: "connecting", saveStatus: "saved", error: undefined, copies: [] },
  );
}

/** Takes a value, or a function of the current one. `undefined` deletes the part. */
export type SetPart<Value> = (
  next: Value | undefined | ((current: Value) => Value | undefined),
) => Promise<Result>;

/** Like `useState`, but shared. The `fallback` stands for a part that is absent or not loaded. */
export function usePart<Value = Json>(key: string): [Value | undefined, SetPart<Value | undefined>];
export function usePart<Value>(key: string, fallback: Value): [Value, SetPart<Value>];
export function usePart(key: string, fallback?: unknown): [unknown, SetPart<unknown>] {
  const source = useSource();
  // This keeps a literal such as `[]` from being a new value at each render.
  const absent = useSelector(() => fallback, fallback);
  const value = useSelector((doc) => doc.get(key), undefined);
  const set = useCallback<SetPart<unknown>>(
    (next) =>
      source.act((doc) => {
        const value = typeof next === "function" ? next(or(doc.get(key), absent)) : next;
        return doc.write([opOf({ key, value })]);
      }),
    [source, key, absent],
  );
  return [or(value, absent), set];
}

/** Unlike `??`, this takes `null` for a value. */
function or(value: unknown, absent: unknown): unknown {
  return value === undefined ? absent : value;
}

export interface LockActions {
  acquire(options?: LockOptions): Promise<Result>;
  /** Gets in line, or takes the lock if it is free. */
  ask(options?: Pick<LockOptions, "ttl">): Promise<Result>;
  /** Gives up the lock, or my place in line. */
  release(): Promise<Result>;
}

/** Who holds `key`. What the component has taken or asked for is given up when it unmounts. */
export function useLock(key: string): LockStatus & LockActions {
  const source = useSource();
  const status = useSelector<LockStatus>((doc) => doc.lockOf(key), { state: "none" });
  const { actions, leave } = useMemo(() => {
    let wanted: "acquired" | "asked" | undefined;
    const actions: LockActions = {
      acquire(options) {
        wanted ??= "acquired";
        return source.act((doc) => doc.lock(key, options));
      },
      ask(options) {
        wanted = "asked";
        return source.act((doc) => doc.ask(key, options));
      },
      release: () =>
        source.act((doc) => {
          if (wanted === "asked") doc.withdraw(key);
          wanted = undefined;
          return doc.unlock(key);
        }),
    };
    return { actions, leave: () => void (wanted && actions.release()) };
  }, [source, key]);
  useEffect(() => leave, [leave]);
  return useMemo(() => ({ ...status, ...actions }), [status, actions]);
}

export interface FieldProps {
  value: string;
  readOnly: boolean;
  onChange(event: { target: { value: string } }): void;
  onBlur(): void;
}

/** The props of an input whose typing takes the lock, and whose blur or unmounting saves. */
export function useField(key: string): FieldProps {
  const source = useSource();
  const shown = useSelector(
    (doc) => ({ value: String(doc.get(key) ?? ""), readOnly: !mayEdit(doc, key) }),
    { value: "", readOnly: true },
  );
  const handlers = useMemo(() => {
    let typed = false;
    return {
      onChange({ target }: Parameters<FieldProps["onChange"]>[0]) {
        typed = true;
        source.act((doc) => doc.edit(key, target.value));
      },
      onBlur() {
        if (!typed) return;
        typed = false;
        source.act((doc) => {
          doc.save({ keys: [key] });
          doc.unlock(key);
        });
      },
    };
  }, [source, key]);
  useEffect(() => handlers.onBlur, [handlers]);
  return { ...shown, ...handlers };
}

function mayEdit(doc: Doc, key: string): boolean {
  const { state, lock } = doc.lockOf(key);
  const isOpen = doc.epoch !== undefined && doc.status !== "closed";
  return isOpen && doc.me?.role !== "reader" && (!lock || state === "mine");
}
