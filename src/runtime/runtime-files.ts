/** What a runtime is booted from. `scripts/build-runtime.ts` writes these into `public/runtime/`. */
export const RUNTIME_FILES = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
  "packages.zip",
  "pathwise.zip",
] as const;

export type RuntimeFile = (typeof RUNTIME_FILES)[number];
export type RuntimeBytes = Record<RuntimeFile, ArrayBuffer>;
