/** What a runtime is booted from. `scripts/build-runtime.ts` writes these into `public/runtime/`. */
export const RUNTIME_FILES = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "pyodide.asm.data",
  "pyodide-lock.json",
  "python_stdlib.zip",
  "packages.zip",
  "pathwise.zip",
] as const;

export type RuntimeFile = (typeof RUNTIME_FILES)[number];

export type ReadRuntimeFile = (file: RuntimeFile) => Uint8Array<ArrayBuffer>;

/** The page fetches a Zstandard copy of each file. That is a third smaller than gzip, and needs nothing of the host. */
export const PACKED = ".zst";

/** All that the page downloads for each of the two, by its path on the site. */
export const DOWNLOADS = {
  Python: ["runtime/worker.js", ...RUNTIME_FILES.map((name) => `runtime/${name}${PACKED}`)],
  "the prover": [`runtime/z3-built.wasm${PACKED}`],
};

export type DownloadName = keyof typeof DOWNLOADS;
