import { useEffect, useState } from "react";
import { UserError } from "../../../base/errors";
import { createRustParser, type ParseRust } from "../../../races/backends/tokio/parser";
import { useApp } from "../../kit/app";
import { showError } from "../../kit/messages";

let loading: Promise<ParseRust> | undefined;

async function fetchParser(): Promise<ParseRust> {
  const response = await fetch(new URL("../../../../grammars/tree-sitter-rust.wasm", import.meta.url));
  if (!response.ok)
    throw new UserError(`The parser for Rust could not be loaded: status ${response.status}.`);
  return createRustParser(new Uint8Array(await response.arrayBuffer()));
}

/** After a failure, the next call tries again. */
export function loadRustParser(): Promise<ParseRust> {
  loading ??= fetchParser().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export function useRustParser(): ParseRust | undefined {
  const app = useApp();
  const [loaded, setLoaded] = useState<{ parse: ParseRust }>();
  useEffect(() => {
    loadRustParser().then(
      (parse) => setLoaded({ parse }),
      (error) => showError(app, error),
    );
  }, []);
  return loaded?.parse;
}
