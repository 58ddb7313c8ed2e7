import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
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
  /** After collecting garbage: the page's JavaScript heap with its buffers, and its processes whole. `own` leaves out the
   * files that processes share, as the browser's task manager does. Linux only. */
  megabytes(): Promise<{ heap: number; resident: number; own: number }>;
  /** What all of the browser's processes have used so far. */
  processorSeconds(): Promise<number>;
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

export const serveBuilt: RequestListener = (request, response) => {
  const [, first = "", rest] = request.url?.match(/^\/([^/]*)(.*)/) ?? [];
  if (first === "bare") response.writeHead(200, { "content-type": "text/html" }).end(BARE_PAGE);
  else if (first === "bare.js") response.writeHead(200, { "content-type": "text/javascript" }).end(bareCode);
  else if (first === "pyodide" || first === "grammars")
    folders[first](Object.assign(request, { url: rest }), response);
  else site(request, response);
};

export const server = await startServer(serveBuilt);

/** `address` is a fragment, `bare` for the empty page of the baselines, or a whole address. */
export async function visiting<T>(address: string, work: (visit: Visit) => Promise<T>): Promise<T> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.addInitScript(watchCode);
    await page.goto(new URL(address, server.url).href);
    const remote =
      (object: string) =>
      (name: PropertyKey, ...args: unknown[]): Promise<unknown> =>
        page.evaluate(`${object}.${String(name)}(...${JSON.stringify(args)})`);
    const whole = await browser.newBrowserCDPSession();
    const processes = async (): Promise<{ id: number; type: string; cpuTime: number }[]> =>
      (await whole.send("SystemInfo.getProcessInfo")).processInfo;
    const processorSeconds = async (): Promise<number> =>
      (await processes()).reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    const megabytes: Visit["megabytes"] = async () => {
      const session = await page.context().newCDPSession(page);
      // What a finaliser frees after the first collection is gone by the second.
      for (const _ of [1, 2]) await session.send("HeapProfiler.collectGarbage");
      const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
      const ids = (await processes()).filter(({ type }) => type === "renderer").map(({ id }) => id);
      const read = (id: number, file: string): string => readFileSync(`/proc/${id}/${file}`, "utf8");
      // The browser draws its own controls in a renderer too.
      const statuses = ids
        .filter((id) => !read(id, "cmdline").includes("--top-chrome-webui"))
        .map((id) => read(id, "status"));
      const total = (field: string): number =>
        statuses.reduce((sum, status) => sum + Number(status.match(`${field}:\\s*(\\d+)`)?.[1]) / 1024, 0);
      return {
        heap: (usedSize + backingStorageSize) / MEGABYTE,
        resident: total("VmRSS"),
        own: total("RssAnon"),
      };
    };
    return await work({
      page,
      watch: remote("watch"),
      bare: remote("bare"),
      megabytes,
      processorSeconds,
    } as Visit);
  } finally {
    await browser.close();
  }
}
