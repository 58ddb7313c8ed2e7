import type { Site } from "../../../runtime/browser/host";
import { cacheNameOf } from "./contract";

declare const RUNTIME_VERSIONS: Record<string, string>;

/** The site's files, and what was fetched of them before the service worker could cache it. */
export interface PageSite extends Site {
  folder: URL;
  /** Lets go of the responses so far, and holds no more. */
  stopHolding(): void;
  /** Puts them where the service worker will find them. */
  handOver(): Promise<void>;
}

export function createSite(): PageSite {
  const folder = new URL(".", location.href);
  // The runtime is too large for some browsers' HTTP cache, and would be downloaded again for offline use.
  let held: Map<URL, Response> | undefined = new Map();
  return {
    folder,
    // The address changes with the content, so that no cache gives a new release an old runtime.
    locate: (path) => new URL(`${path}?${RUNTIME_VERSIONS[path]}`, folder),
    async fetch(url) {
      const response = await fetch(url);
      if (response.ok) held?.set(url, response.clone());
      return response;
    },
    stopHolding() {
      held = undefined;
    },
    async handOver() {
      const responses = [...(held ?? [])];
      held = undefined;
      const cache = await caches.open(cacheNameOf(folder.href));
      for (const [url, response] of responses) if (!(await cache.match(url))) await cache.put(url, response);
    },
  };
}
