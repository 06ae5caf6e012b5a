import { useEffect, useRef, useSyncExternalStore } from "react";
import type { Doc } from "../doc.js";
import { useSource } from "./provider.js";

/**
 * Returns what `select` reads from the document, and renders again only when that has changed.
 * It is `initial` on the server, and until the component has mounted.
 */
export function useSelector<Value>(select: (doc: Doc) => Value, initial: Value): Value {
  const source = useSource();
  const committed = useRef(initial);
  // Each render has a memory of its own, since React may be preparing several.
  let last = committed.current;
  const stable = (next: Value) => {
    if (!equal(last, next)) last = next;
    return last;
  };
  const value = useSyncExternalStore(
    source.subscribe,
    () => stable(source.doc ? select(source.doc) : initial),
    () => stable(initial),
  );
  useEffect(() => {
    committed.current = value;
  }, [value]);
  return value;
}

/** Compares arrays and plain objects by their content, and all else by identity. */
function equal(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!isData(a) || !isData(b) || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]))
  );
}

function isData(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || (!!value && Object.getPrototypeOf(value) === Object.prototype);
}
