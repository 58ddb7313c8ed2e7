import pythonUrl from "../../../grammars/tree-sitter-python.wasm?url";
import runtimeUrl from "../../../grammars/web-tree-sitter.wasm?url";
import { orUndefined } from "../../base/or-undefined";
import { createPackageStore } from "../../packages/store";
import { createParser } from "../../paths/syntax/parser";
import { browserHost } from "../../runtime/browser/host";
import { createSandbox } from "../../runtime/sandbox";
import { NO_PACKAGES, type Supply } from "../../runtime/site";
import { browserZ3Host } from "../../runtime/z3/browser-host";
import { createZ3 } from "../../runtime/z3/z3";
import { indexedDatabase } from "../../workspace/drafts/database";
import { createDrafts } from "../../workspace/drafts/drafts";
import type { PagePackages } from "../kit/app";
import { openDraftIds } from "../workspace/draft-locks";
import type { PageServices } from "./create-app";
import { createSite } from "./offline/site";

/** Z3 holds some 200 MB, and takes a second or two to come back. */
const PROVER_IDLE_MS = 30_000;

async function download(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the parser gave status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Only the parser is fetched now. Python and Z3 are fetched when they are first asked. */
export async function browserServices(): Promise<PageServices> {
  // Where the browser blocks storage, as in some frames, even naming it throws.
  const storage = { local: orUndefined(() => localStorage), session: orUndefined(() => sessionStorage) };
  const drafts = createDrafts(indexedDatabase(), storage);
  drafts.follow();
  const loading = openDraftIds(window).then(drafts.load);
  const [runtime, python] = await Promise.all([download(runtimeUrl), download(pythonUrl)]);
  const [parse] = await Promise.all([createParser({ runtime, python }), loading]);
  const site = createSite();
  const host = browserHost(site);
  // In gigabytes. A browser that does not say is taken to have enough.
  const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };
  const packages: PagePackages = {
    store: createPackageStore(),
    locate: (file) => new URL(`shelf/${file}`, site.folder).href,
    pins: () => [],
    wereUsed: false,
  };
  const supply: Supply = async (request) => {
    const stored = await packages.store.list();
    if (stored.length === 0) return NO_PACKAGES;
    const supplied = (await import("../../packages/in-browser")).supplyFrom(
      stored,
      packages.pins(),
      parse,
      request,
    );
    packages.wereUsed ||= supplied.wheels.length > 0;
    return supplied;
  };
  return {
    packages,
    parse,
    drafts,
    storage,
    window,
    site,
    sandbox: createSandbox(host, { keepSpare: deviceMemory > 2, supply }),
    newSandbox: (own = supply) => createSandbox(host, { supply: own }),
    z3: createZ3(browserZ3Host(site), PROVER_IDLE_MS),
  };
}
