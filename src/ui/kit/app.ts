import { type Atom, atom, createStore, type PrimitiveAtom } from "jotai/vanilla";
import { createContext, useCallback, useContext, useSyncExternalStore } from "react";
import type { WebStorage } from "../../base/storage";
import type { Pin } from "../../packages/schema";
import type { PackageStore } from "../../packages/store";
import type { ParsePython } from "../../paths/syntax/parser";
import type { Sandbox } from "../../runtime/sandbox";
import type { Supply } from "../../runtime/site";
import type { Z3 } from "../../runtime/z3/z3";
import type { Drafts } from "../../workspace/drafts/drafts";

export interface PagePackages {
  store: PackageStore;
  /** The address of a file of the shelf. */
  locate(file: string): string;
  /** Those that the open workspace names. The app sets it. */
  pins(): Pin[];
  /** Whether the sandbox has been given any. */
  wereUsed: boolean;
}

/** What an app needs from outside. The page gives the browser's own, and a unit test gives Node's. */
export interface Services {
  parse: ParsePython;
  sandbox: Sandbox;
  /** For work that must not share the page's Python. Close it afterwards. */
  newSandbox(supply?: Supply): Sandbox;
  /** An app in a unit test has none, and its Python has the whole shelf. */
  packages?: PagePackages;
  z3: Z3;
  drafts: Drafts;
  storage: WebStorage;
  /** The page's window, for its address and its events. An app in a unit test has none. */
  window?: Window;
}

/** One running Pathwise. An atom only describes a piece of state: its value lives in an app. */
export interface App extends Services, Pick<ReturnType<typeof createStore>, "get" | "set"> {
  /** Changes some fields of an atom's value. */
  update<T extends object>(
    state: PrimitiveAtom<T>,
    change: Partial<NoInfer<T>> | ((old: T) => Partial<NoInfer<T>>),
  ): void;
  /** Calls the listener after each change, until the returned function is called or the app is closed. */
  watch<T>(state: Atom<T>, listener: (now: T, before: T) => void): () => void;
  /** Starts a feature in this app, unless it has started already. */
  start(feature: (app: App) => void): void;
  /** Aborted when the app is closed. Give it to `addEventListener`. */
  closed: AbortSignal;
  close(): void;
}

/** Lets a selector reach the services. It is set once, before anything reads it. */
export const appAtom = atom() as unknown as PrimitiveAtom<App>;

/** An app in which no feature has started. */
export function emptyApp(services: Services): App {
  const store = createStore();
  const closing = new AbortController();
  const started = new Set<unknown>();
  const app: App = {
    ...services,
    get: store.get,
    set: store.set,
    update(state, change) {
      const old = store.get(state);
      store.set(state, { ...old, ...(typeof change === "function" ? change(old) : change) });
    },
    watch(state, listener) {
      let last = store.get(state);
      return store.sub(state, () => {
        const before = last;
        last = store.get(state);
        if (last !== before && !closing.signal.aborted) listener(last, before);
      });
    },
    start(feature) {
      if (started.has(feature)) return;
      started.add(feature);
      feature(app);
    },
    closed: closing.signal,
    close: () => closing.abort(),
  };
  store.set(appAtom, app);
  return app;
}

export const AppContext = createContext<App | undefined>(undefined);

export function useApp(): App {
  return useContext(AppContext) as App;
}

/** An atom's value, or a part of it. A selector that builds a new object must be a derived atom instead. */
export function useValue<T, Part = T>(state: Atom<T>, select?: (value: T) => Part): Part {
  const app = useApp();
  return useSyncExternalStore(
    useCallback((notify) => app.watch(state, notify), [state]),
    () => (select ? select(app.get(state)) : app.get(state)) as Part,
  );
}
