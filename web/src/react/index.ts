"use client";

export { Avatars } from "./avatars.js";
export {
  type FieldProps,
  type LockActions,
  type Person,
  type SetPart,
  type Status,
  useDoc,
  useField,
  useLock,
  useMembers,
  usePart,
  useStatus,
} from "./hooks.js";
export { DocProvider, type DocProviderProps } from "./provider.js";
export { useSelector } from "./selector.js";
