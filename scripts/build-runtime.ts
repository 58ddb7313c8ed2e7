// Builds `public/runtime/`, `public/shelf/` and `grammars/` from the installed packages.

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import { build } from "vite";
import pins from "../grammars/pins.json" with { type: "json" };
import { CATALOGUE_FILE } from "../src/packages/catalogue";
import { PLATFORM } from "../src/packages/wheel";
import { PACKED, RUNTIME_FILES } from "../src/runtime/runtime-files";
import { buildShelf } from "./build-shelf";
import { protocolModule } from "./python-types";
import { CACHE, ROOT, run, whenStale } from "./steps.js";
import { findPython } from "./versions.js";
import { withoutData } from "./wasm-data";

const RUNTIME = join(ROOT, "public/runtime");
const WHEELS = join(CACHE, "wheels");

function copyFromPackage(name: string, files: string[], target: string): void {
  mkdirSync(target, { recursive: true });
  for (const file of files) copyFileSync(join(ROOT, "node_modules", name, file), join(target, file));
}

/** Bytecode must come from the very interpreter that will load it. */
async function precompile(entry: string): Promise<void> {
  // Columns are a quarter of the bytecode, and only put carets under a library's lines in a traceback.
  const pyodide = await loadPyodide({ stdout: () => {}, env: { PYTHONNODEBUGRANGES: "1" } });
  pyodide.mountNodeFS("/source", join(ROOT, "src/python"));
  pyodide.mountNodeFS("/wheels", WHEELS);
  pyodide.mountNodeFS("/out", RUNTIME);
  pyodide.runPython(readFileSync(join(ROOT, "scripts/precompile.py"), "utf8"));
  pyodide.globals.get(entry)();
}

/** Writes the copies that the page fetches. Python has Zstandard, and Node 20 has not. */
async function pack(files: string[], level = 17): Promise<void> {
  const pyodide = await loadPyodide();
  const { compress } = pyodide.pyimport("compression.zstd");
  for (const path of files.map((file) => join(RUNTIME, file))) {
    const content = pyodide.toPy(new Uint8Array(readFileSync(path)));
    writeFileSync(path + PACKED, compress(content, level).toJs());
  }
}

async function bundle(entry: string, fileName: string, format: "es" | "iife" = "es"): Promise<void> {
  await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    ssr: { noExternal: true },
    build: {
      ssr: join(ROOT, entry),
      target: "es2023",
      outDir: RUNTIME,
      emptyOutDir: false,
      // Tree shaking would drop the reads by which the child has Node load its lazy globals.
      rolldownOptions: { treeshake: false, output: { entryFileNames: fileName, format } },
    },
  });
}

await whenStale(
  {
    name: "the grammars",
    inputs: ["package-lock.json", "grammars/pins.json"],
    output: "grammars/tree-sitter-rust.wasm",
  },
  () => {
    for (const [file, pin] of Object.entries(pins))
      copyFromPackage(pin.package, [file], join(ROOT, "grammars"));
  },
);

function downloadWheels(pins: string, folder: string, ...tags: string[]): void {
  rmSync(folder, { recursive: true, force: true });
  const exact = ["--only-binary=:all:", "--python-version=3.14", "--no-deps", "--require-hashes", ...tags];
  const quiet = ["--quiet", "--disable-pip-version-check"];
  run(findPython(), ["-m", "pip", "download", ...quiet, ...exact, "-r", pins, "-d", folder]);
}

await whenStale({ name: "the wheels", inputs: ["src/python/wheels.txt"], output: ".cache/wheels" }, () =>
  downloadWheels("src/python/wheels.txt", WHEELS, "--platform=any", "--implementation=py"),
);

await whenStale(
  {
    name: "the shelf",
    inputs: ["src/python/shelf.txt", "node_modules/pyodide/package.json", "scripts/build-shelf.ts"],
    output: `public/shelf/${CATALOGUE_FILE}`,
  },
  async () => {
    const folder = join(CACHE, "shelf");
    downloadWheels("src/python/shelf.txt", folder, `--platform=${PLATFORM}`, "--platform=win_amd64");
    await buildShelf(folder, join(ROOT, "public/shelf"));
  },
);

const libraries = [
  "node_modules/pyodide/package.json",
  "src/python/wheels.txt",
  "src/python/sitecustomize.py",
  "src/python/pathwise/lean_imports.py",
  "scripts/precompile.py",
  "scripts/wasm-data.ts",
];
await whenStale(
  { name: "Python and pytest", inputs: libraries, output: `public/runtime/packages.zip${PACKED}` },
  async () => {
    copyFromPackage("pyodide", ["pyodide.mjs", "pyodide.asm.mjs"], RUNTIME);
    const { code, memory } = withoutData(readFileSync(join(ROOT, "node_modules/pyodide/pyodide.asm.wasm")));
    writeFileSync(join(RUNTIME, "pyodide.asm.wasm"), code);
    writeFileSync(join(RUNTIME, "pyodide.asm.data"), memory);
    // With no packages listed, a missing import is not answered with advice about micropip.
    const { info } = JSON.parse(readFileSync(join(ROOT, "node_modules/pyodide/pyodide-lock.json"), "utf8"));
    writeFileSync(join(RUNTIME, "pyodide-lock.json"), JSON.stringify({ info, packages: {} }));
    await precompile("pack_libraries");
    await pack(RUNTIME_FILES.filter((file) => file !== "pathwise.zip"));
  },
);

writeFileSync(join(ROOT, "src/python/pathwise/protocol.py"), protocolModule());

await whenStale(
  {
    name: "the Python package",
    inputs: [...libraries, "src/python/pathwise"],
    output: `public/runtime/pathwise.zip${PACKED}`,
  },
  async () => {
    await precompile("pack_pathwise");
    await pack(["pathwise.zip"]);
  },
);

await whenStale(
  {
    name: "Z3",
    inputs: ["node_modules/z3-solver/package.json"],
    output: `public/runtime/z3-built.wasm${PACKED}`,
  },
  async () => {
    copyFromPackage("z3-solver/build", ["z3-built.js", "z3-built.wasm"], RUNTIME);
    // It is three times the rest together, and the higher level would take half a minute.
    await pack(["z3-built.wasm"], 10);
  },
);

await whenStale(
  {
    name: "the sandbox",
    inputs: ["src/runtime", "scripts/build-runtime.ts"],
    output: "public/runtime/child.mjs",
  },
  async () => {
    await bundle("src/runtime/browser/worker.ts", "worker.js");
    await bundle("src/runtime/node/child.ts", "child.mjs");
    await bundle("src/runtime/z3/browser-worker.ts", "z3-worker.js", "iife");
    await bundle("src/runtime/z3/node-worker.ts", "z3-thread.mjs");
  },
);
