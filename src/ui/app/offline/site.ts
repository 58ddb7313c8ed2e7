import type { Site } from "../../../runtime/browser/host";
import { cacheNameOf } from "./contract";

declare const RUNTIME_VERSIONS: Record<string, string>;

export const folder = new URL(".", location.href);

/** The runtime is too large for some browsers' HTTP cache, and would be downloaded again for offline use. */
let atHand: Map<URL, Response> | undefined = new Map();

export const site: Site = {
  // The address changes with the content, so that no cache gives a new release an old runtime.
  locate: (path) => new URL(`${path}?${RUNTIME_VERSIONS[path]}`, folder),
  async fetch(url) {
    const response = await fetch(url);
    if (response.ok) atHand?.set(url, response.clone());
    return response;
  },
};

export function stopHolding(): void {
  atHand = undefined;
}

/** Puts what was fetched so far where the service worker will find it. */
export async function handOver(): Promise<void> {
  const responses = [...(atHand ?? [])];
  stopHolding();
  const cache = await caches.open(cacheNameOf(folder.href));
  for (const [url, response] of responses) if (!(await cache.match(url))) await cache.put(url, response);
}
