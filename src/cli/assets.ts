import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createParser, type ParsePython } from "../paths/syntax/parser";
import { createRustParser, type ParseRust } from "../races/backends/tokio/parser";
import { nodeHost } from "../runtime/node/host";
import { createSandbox, type Sandbox } from "../runtime/sandbox";
import { nodeZ3Host } from "../runtime/z3/node-host";
import { createZ3, type Z3 } from "../runtime/z3/z3";

// Tests and benchmarks import this file unbundled, and use the assets where set-up put them.
declare const PATHWISE_BUNDLED: boolean | undefined;
const isBundled = typeof PATHWISE_BUNDLED !== "undefined";
const ROOT = fileURLToPath(new URL(isBundled ? "../" : "../../", import.meta.url));

export const PAGE_FOLDER = join(ROOT, "dist");
const RUNTIME_FOLDER = join(ROOT, isBundled ? "dist" : "public", "runtime");

function grammar(name: string): Uint8Array {
  return readFileSync(join(ROOT, isBundled ? "dist-cli" : "grammars", name));
}

export function loadParser(): Promise<ParsePython> {
  return createParser({
    runtime: grammar("web-tree-sitter.wasm"),
    python: grammar("tree-sitter-python.wasm"),
  });
}

let rustParser: Promise<ParseRust> | undefined;

export function loadRustParser(): Promise<ParseRust> {
  rustParser ??= loadParser().then(() => createRustParser(grammar("tree-sitter-rust.wasm")));
  return rustParser;
}

export function startSandbox(): Sandbox {
  return createSandbox(nodeHost(RUNTIME_FOLDER));
}

export function startZ3(): Z3 {
  return createZ3(nodeZ3Host(RUNTIME_FOLDER));
}
