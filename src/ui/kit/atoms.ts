import { type Atom, atom, type Getter, type SetStateAction, type WritableAtom } from "jotai/vanilla";
import { type App, appAtom } from "./app";

export type StateAtom<T> = WritableAtom<T, [SetStateAction<T>], void>;

/**
 * State that belongs to something, such as the open workspace or the open net. It goes back to its first value
 * whenever `owner` changes, so nothing has to watch and clear it.
 */
export function atomPer<T>(owner: Atom<unknown>, first: (app: App) => T): StateAtom<T> {
  const current = atom((get) => {
    get(owner);
    return atom(first(get(appAtom)));
  });
  return atom(
    (get) => get(get(current)),
    (get, set, value) => set(get(current), value),
  );
}

/** State whose first value is made anew for each app. */
export function atomPerApp<T>(first: (app: App) => T): StateAtom<T> {
  return atomPer(appAtom, first);
}

/**
 * A selector that is given its own last value, to reuse or to fall back on while the user is typing. Like any
 * selector it runs only when it is read, so `last` may be several changes old.
 */
export function atomWithLast<T>(derive: (get: Getter, last: T | undefined) => T): Atom<T> {
  const memory = atom((): { last?: T } => ({}));
  return atom((get) => {
    const held = get(memory);
    held.last = derive(get, held.last);
    return held.last;
  });
}

/** A selector of an object or an array, which counts as changed only when one of its fields has. */
export function shallowAtom<T extends object>(derive: (get: Getter) => T): Atom<T> {
  return atomWithLast((get, last) => {
    const next = derive(get);
    const keys = Object.keys({ ...last, ...next }) as (keyof T)[];
    return last && keys.every((key) => Object.is(last[key], next[key])) ? last : next;
  });
}
