// Web storage may be missing, and may throw at any call: when it is full, blocked or corrupt.

import { orUndefined } from "./or-undefined";

/** `localStorage` and `sessionStorage`, unless the browser blocks them. */
export interface WebStorage {
  local?: Storage;
  session?: Storage;
}

/** Stores the value, or removes the item if there is none. Says whether that worked. */
export function writeItem(storage: Storage | undefined, key: string, value: string | undefined): boolean {
  try {
    if (value === undefined) storage?.removeItem(key);
    else storage?.setItem(key, value);
    return storage !== undefined;
  } catch {
    return false;
  }
}

export function readItem(storage: Storage | undefined, key: string): string | undefined {
  return orUndefined(() => storage?.getItem(key) ?? undefined);
}

export function readObject(storage: Storage | undefined, key: string): object {
  return { ...orUndefined(() => JSON.parse(readItem(storage, key) ?? "{}")) };
}

export function keysStarting(storage: Storage | undefined, prefix: string): string[] {
  const keys = orUndefined(() =>
    Array.from({ length: storage?.length ?? 0 }, (_, at) => storage?.key(at) ?? ""),
  );
  return keys?.filter((key) => key.startsWith(prefix)) ?? [];
}
