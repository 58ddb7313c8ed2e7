import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import type { Plugin, UserConfig } from "vite";
import { defineConfig } from "vitest/config";
import { fingerprint } from "./scripts/steps.js";

/** Strict for scripts and images. Connections are open, since users choose their own LLM endpoint. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "worker-src 'self'",
  "frame-src 'self'",
  "connect-src *",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Only the build gets it: the development server needs inline scripts. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: POLICY },
      injectTo: "head-prepend",
    },
  ],
};

const grammars: Plugin = {
  name: "grammars",
  generateBundle() {
    for (const fileName of ["web-tree-sitter.wasm", "tree-sitter-python.wasm"]) {
      this.emitFile({ type: "asset", fileName, source: readFileSync(`grammars/${fileName}`) });
    }
  },
};

const command: UserConfig = {
  plugins: [grammars],
  publicDir: false,
  define: { PATHWISE_BUNDLED: true },
  ssr: { noExternal: true },
  build: {
    ssr: "src/cli/main.ts",
    outDir: "dist-cli",
    target: "node20",
    rolldownOptions: { checks: { eval: false }, output: { chunkFileNames: "[name]-[hash].js" } },
  },
};

export default defineConfig(({ mode }) =>
  mode === "cli"
    ? command
    : {
        base: "./",
        plugins: [react(), contentSecurityPolicy],
        define: { RUNTIME_VERSION: JSON.stringify(fingerprint(["public/runtime"])) },
        build: {
          target: "es2023",
          chunkSizeWarningLimit: 5000,
          license: { fileName: "licenses.md" },
          rolldownOptions: { checks: { eval: false } },
        },
        test: {
          include: ["src/**/*.test.ts"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
          // The default leaves a core idle, which is half of a small machine.
          maxWorkers: "100%",
        },
      },
);
