// Lists a built page's files for its service worker, and writes that worker.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, type Plugin } from "vite";
import { DOWNLOADS } from "../../src/runtime/runtime-files.ts";
import {
  type KeptFile,
  RELEASE_TAG,
  type Release,
  releaseNamedIn,
  WORKER,
} from "../../src/ui/app/offline/contract.ts";
import { ROOT } from "../steps.js";

const PROVER = /^runtime\/z3-/;
/** What only the command or a link's preview reads, and the shelf, of which the page keeps what is installed. */
const NOT_KEPT = /^(runtime\/.*\.(mjs|wasm|zip|json)|preview\.png|shelf\/.*)$/;

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path !== WORKER && !NOT_KEPT.test(path) && !/(^|\/)\./.test(path))
    .sort();
}

function shortDigest(contents: (string | Buffer)[]): string {
  const hash = createHash("sha256");
  for (const content of contents) hash.update(content);
  return hash.digest("hex").slice(0, 16);
}

/**
 * The query with which the page asks for each file of the runtime. A release then costs only the
 * files that changed. Z3's share one, since its worker passes its own query on.
 */
export function runtimeVersions(folder: string): Record<string, string> {
  const paths = filesIn(folder).filter((path) => path.startsWith("runtime/") || path === "sandbox.html");
  const versionOf = (group: string[]): string =>
    shortDigest(group.map((path) => readFileSync(join(folder, path))));
  const prover = versionOf(paths.filter((path) => PROVER.test(path)));
  return Object.fromEntries(paths.map((path) => [path, PROVER.test(path) ? prover : versionOf([path])]));
}

/** The page shows its progress against these, since a host may name no length. */
export function downloadSizes(folder: string): Record<string, number> {
  const paths = Object.values(DOWNLOADS).flat();
  return Object.fromEntries(paths.map((path) => [path, statSync(join(folder, path)).size]));
}

function describeRelease(folder: string): Release {
  const versions = runtimeVersions(folder);
  const describe = (path: string): KeptFile => {
    const content = readFileSync(join(folder, path));
    const version = versions[path];
    return {
      url: version ? `${path}?${version}` : path,
      revision: version || path.startsWith("assets/") ? null : shortDigest([content]),
      // Some hosts rewrite HTML and images as they serve them.
      ...(!/\.(html|svg)$/.test(path) && {
        integrity: `sha256-${createHash("sha256").update(content).digest("base64")}`,
      }),
    };
  };
  return {
    name: releaseNamedIn(readFileSync(join(folder, "index.html"), "utf8")) ?? "",
    files: filesIn(folder).map(describe),
  };
}

export async function writeServiceWorker(folder: string): Promise<void> {
  await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    define: { RELEASE: JSON.stringify(describeRelease(folder)), "process.env.NODE_ENV": '"production"' },
    build: {
      lib: {
        entry: join(ROOT, "src/ui/app/offline/service-worker.ts"),
        formats: ["iife"],
        name: "worker",
        fileName: () => WORKER,
      },
      target: "es2023",
      outDir: folder,
      emptyOutDir: false,
    },
  });
}

export const release: Plugin = {
  name: "release",
  apply: "build",
  transformIndexHtml: {
    // By then the page names its scripts and styles by their digests, and they name all the rest.
    order: "post",
    handler: (html) => [
      { tag: "meta", attrs: { name: RELEASE_TAG, content: shortDigest([html]) }, injectTo: "head" },
    ],
  },
  writeBundle: ({ dir = "" }) => writeServiceWorker(resolve(dir)),
};
