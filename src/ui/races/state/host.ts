import { atom } from "jotai/vanilla";
import { useEffect, useState } from "react";
import { UserError } from "../../../base/errors";
import type { BackendHost } from "../../../races/backends/backend";
import { createRustParser, type ParseRust } from "../../../races/backends/tokio/parser";
import { type App, appAtom, useApp } from "../../kit/app";
import { showError } from "../../kit/messages";

async function fetchRustParser(): Promise<ParseRust> {
  const response = await fetch(new URL("../../../../grammars/tree-sitter-rust.wasm", import.meta.url));
  if (!response.ok)
    throw new UserError(`The parser for Rust could not be loaded: status ${response.status}.`);
  return createRustParser(new Uint8Array(await response.arrayBuffer()));
}

/** What the page lends to a backend. It has no cargo. */
export const hostAtom = atom((get): BackendHost => {
  const { sandbox, parse } = get(appAtom);
  let loading: Promise<ParseRust> | undefined;
  const forgetFailure = (error: unknown): never => {
    loading = undefined;
    throw error;
  };
  return { sandbox, parse, loadRustParser: () => (loading ??= fetchRustParser().catch(forgetFailure)) };
});

/** What `load` gives for this key, once it has. `load` must be the same function on each render. */
export function useLoaded<Key, T>(
  key: Key | undefined,
  load: (key: Key, app: App) => Promise<T>,
): T | undefined {
  const app = useApp();
  const [loaded, setLoaded] = useState(new Map<Key | undefined, T>());
  useEffect(() => {
    if (key === undefined) return;
    load(key, app).then(
      (value) => setLoaded((all) => new Map(all).set(key, value)),
      (error) => showError(app, error),
    );
  }, [key, load]);
  return loaded.get(key);
}
