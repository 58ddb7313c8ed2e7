import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CATALOGUE_FILE, type Catalogue } from "../packages/catalogue";
import type { Sources } from "../packages/resolve";
import { createParser, type ParsePython } from "../paths/syntax/parser";
import { createRustParser, type ParseRust } from "../races/backends/tokio/parser";
import { nodeHost } from "../runtime/node/host";
import { createSandbox, type Sandbox } from "../runtime/sandbox";
import { nodeZ3Host } from "../runtime/z3/node-host";
import { createZ3, type Z3 } from "../runtime/z3/z3";
import type { PackageFlags } from "./flags";
import { createEnvironment, type Environment, type EnvironmentOptions } from "./packages/environment";
import { importRootOnDisk } from "./project-folders";

// Tests and benchmarks import this file unbundled, and use the assets where set-up put them.
declare const PATHWISE_BUNDLED: boolean | undefined;
const isBundled = typeof PATHWISE_BUNDLED !== "undefined";
const ROOT = fileURLToPath(new URL(isBundled ? "../" : "../../", import.meta.url));

export const PAGE_FOLDER = join(ROOT, "dist");
const RUNTIME_FOLDER = join(ROOT, isBundled ? "dist" : "public", "runtime");
const SHELF_FOLDER = join(RUNTIME_FOLDER, "../shelf");

function grammar(name: string): Uint8Array {
  return readFileSync(join(ROOT, isBundled ? "dist-cli" : "grammars", name));
}

let parser: Promise<ParsePython> | undefined;

export function loadParser(): Promise<ParsePython> {
  parser ??= createParser({
    runtime: grammar("web-tree-sitter.wasm"),
    python: grammar("tree-sitter-python.wasm"),
  });
  return parser;
}

let rustParser: Promise<ParseRust> | undefined;

export function loadRustParser(): Promise<ParseRust> {
  rustParser ??= loadParser().then(() => createRustParser(grammar("tree-sitter-rust.wasm")));
  return rustParser;
}

export function loadSources(): Sources {
  const { PIP_INDEX_URL, PATHWISE_PYODIDE_URL } = process.env;
  const catalogue: Catalogue = JSON.parse(readFileSync(join(SHELF_FOLDER, CATALOGUE_FILE), "utf8"));
  return {
    catalogue: {
      ...catalogue,
      distributionUrl: PATHWISE_PYODIDE_URL?.replace(/\/?$/, "/") || catalogue.distributionUrl,
    },
    index: PIP_INDEX_URL || undefined,
    readFromShelf: ({ file }) => readFile(join(SHELF_FOLDER, file)),
    newSandbox: (supply) => createSandbox(nodeHost(RUNTIME_FOLDER), { supply }),
  };
}

/** With no options, it has only the shelf. */
export function environmentOf(options?: EnvironmentOptions): Environment {
  return createEnvironment(loadSources, loadParser, options);
}

/** The packages of a command: those of its flags and of the active virtual environment, and any beside `file`. */
export function environmentFor(flags: PackageFlags, file?: string): Environment {
  const importRoot = file && importRootOnDisk(file);
  return environmentOf({ given: flags.package, virtualEnv: process.env.VIRTUAL_ENV, importRoot });
}

/** `node` runs Python, if not this one. */
export function startSandbox({ supply } = environmentOf(), node?: string): Sandbox {
  return createSandbox(nodeHost(RUNTIME_FOLDER, node), { supply });
}

export function startZ3(): Z3 {
  return createZ3(nodeZ3Host(RUNTIME_FOLDER));
}
