import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import type { Plugin, UserConfig } from "vite";
import { defineConfig } from "vitest/config";
import pins from "./grammars/pins.json" with { type: "json" };
import { licences, noticesOfRuntime } from "./scripts/vite/licences.ts";
import { leanMonaco } from "./scripts/vite/monaco.ts";
import { contentSecurityPolicy } from "./scripts/vite/policy.ts";
import { linkPreview } from "./scripts/vite/preview.ts";
import { downloadSizes, release, runtimeVersions } from "./scripts/vite/release.ts";

const WORKBOX = ["core", "precaching", "routing", "strategies"].map((part) => `workbox-${part}`);

const grammars: Plugin = {
  name: "grammars",
  generateBundle() {
    for (const fileName of Object.keys(pins)) {
      this.emitFile({ type: "asset", fileName, source: readFileSync(`grammars/${fileName}`) });
    }
  },
};

const command: UserConfig = {
  plugins: [grammars, licences(["tree-sitter-python", "tree-sitter-rust"])],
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
        plugins: [
          react(),
          leanMonaco,
          contentSecurityPolicy,
          linkPreview(process.env.PATHWISE_SITE),
          licences(
            ["tree-sitter-python", "tree-sitter-rust", "z3-solver", "fzstd", ...WORKBOX],
            noticesOfRuntime,
          ),
          release,
        ],
        define: {
          RUNTIME_VERSIONS: JSON.stringify(runtimeVersions("public")),
          DOWNLOAD_SIZES: JSON.stringify(downloadSizes("public")),
        },
        build: {
          target: "es2023",
          chunkSizeWarningLimit: 5000,
          rolldownOptions: {
            checks: { eval: false },
            output: {
              // Left alone, the first load is some seventy small files.
              codeSplitting: { groups: [{ name: "first", tags: ["$initial"] }] },
              // A browser holds a script at two bytes a character if any one needs them.
              minify: { compress: true, mangle: true, codegen: { asciiOnly: true } },
            },
          },
        },
        test: {
          include: ["{src,scripts}/**/*.test.ts"],
          setupFiles: mode === "quick" ? ["test/quick.ts"] : [],
          tags: [{ name: "slow", description: "Takes seconds of its own.", skip: mode === "quick" }],
          // Files then share one Python, which takes longer to start than most of them take to run.
          isolate: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          // The default leaves a core idle, which is half of a small machine.
          maxWorkers: "100%",
        },
      },
);
