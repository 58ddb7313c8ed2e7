import pythonUrl from "../../../grammars/tree-sitter-python.wasm?url";
import runtimeUrl from "../../../grammars/web-tree-sitter.wasm?url";
import { createParser } from "../../paths/syntax/parser";
import { browserHost } from "../../runtime/browser/host";
import { createSandbox } from "../../runtime/sandbox";
import { browserZ3Host } from "../../runtime/z3/browser-host";
import { createZ3 } from "../../runtime/z3/z3";
import { createDrafts } from "../../workspace/drafts";
import type { Services } from "../kit/app";
import { lastingStorage, tabStorage } from "../kit/storage";
import { site } from "./offline/site";

async function download(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the parser gave status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Only the parser is fetched now. Python and Z3 are fetched when they are first asked. */
export async function browserServices(): Promise<Services> {
  const [runtime, python] = await Promise.all([download(runtimeUrl), download(pythonUrl)]);
  const host = browserHost(site);
  // In gigabytes. A browser that does not say is taken to have enough.
  const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };
  return {
    parse: await createParser({ runtime, python }),
    sandbox: createSandbox(host, { keepSpare: deviceMemory > 2 }),
    newSandbox: () => createSandbox(host),
    z3: createZ3(browserZ3Host(site)),
    drafts: createDrafts(lastingStorage, tabStorage),
  };
}
