import { execFileSync } from "node:child_process";
import { chromium, type Page } from "@playwright/test";
import sirv from "sirv";
import { build } from "vite";
import { findChromium } from "../../e2e/support/browser";
import { startServer } from "../../e2e/support/servers";
import type { bare } from "./inside/bare";
import type { watch } from "./inside/watch";

type Remote<T> = <Name extends keyof T>(
  name: Name,
  ...args: T[Name] extends (...args: infer Args) => unknown ? Args : never
) => T[Name] extends (...args: never) => infer Result ? Result : never;

/** A page in a browser of its own, so that nothing is cached and no memory is shared. */
export interface Visit {
  page: Page;
  watch: Remote<typeof watch>;
  bare: Remote<typeof bare>;
  /** After collecting garbage: the page's JavaScript heap with its buffers, and its processes whole. */
  megabytes(): Promise<{ heap: number; resident: number }>;
}

const MEGABYTE = 2 ** 20;
const BARE_PAGE = '<!doctype html><script type="module" src="/bare.js"></script>';

async function bundle(entry: string, format: "es" | "iife"): Promise<string> {
  const lib = { entry: `bench/page/inside/${entry}.ts`, formats: [format], name: `${entry}Module` };
  const rolldownOptions = { output: { codeSplitting: false } };
  const built = await build({
    configFile: false,
    logLevel: "error",
    publicDir: false,
    build: { lib, write: false, target: "es2023", rolldownOptions },
  });
  return Object(built)[0].output[0].code;
}

const [watchCode, bareCode] = [await bundle("watch", "iife"), await bundle("bare", "es")];
const folders = { pyodide: sirv("node_modules/pyodide"), grammars: sirv("grammars") };
const site = sirv("dist", { etag: true });

export const server = await startServer((request, response) => {
  const [, first = "", rest] = request.url?.match(/^\/([^/]*)(.*)/) ?? [];
  if (first === "bare") response.writeHead(200, { "content-type": "text/html" }).end(BARE_PAGE);
  else if (first === "bare.js") response.writeHead(200, { "content-type": "text/javascript" }).end(bareCode);
  else if (first === "pyodide" || first === "grammars")
    folders[first](Object.assign(request, { url: rest }), response);
  else site(request, response);
});

/** `address` is a fragment, or `bare` for the empty page of the baselines. */
export async function visiting<T>(address: string, work: (visit: Visit) => Promise<T>): Promise<T> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.addInitScript(watchCode);
    await page.goto(`${server.url}/${address}`);
    const remote =
      (object: string) =>
      (name: PropertyKey, ...args: unknown[]): Promise<unknown> =>
        page.evaluate(`${object}.${String(name)}(...${JSON.stringify(args)})`);
    const megabytes: Visit["megabytes"] = async () => {
      const session = await page.context().newCDPSession(page);
      // What a finaliser frees after the first collection is gone by the second.
      for (const _ of [1, 2]) await session.send("HeapProfiler.collectGarbage");
      const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
      const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join(",")], { encoding: "utf8" });
      const resident = sizes.split("\n").reduce((sum, kilobytes) => sum + Number(kilobytes) / 1024, 0);
      return { heap: (usedSize + backingStorageSize) / MEGABYTE, resident };
    };
    return await work({ page, watch: remote("watch"), bare: remote("bare"), megabytes } as Visit);
  } finally {
    await browser.close();
  }
}
