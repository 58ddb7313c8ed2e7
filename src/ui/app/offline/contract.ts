// What the build, the page and the service worker agree on.

export const WORKER = "sw.js";
export const RELEASE_TAG = "pathwise-release";

export interface KeptFile {
  url: string;
  /** Null where the address itself changes with the content. */
  revision: string | null;
  integrity?: string;
}

export interface Release {
  name: string;
  files: KeptFile[];
}

/** The page's requests. Each is answered with the name of the worker's release. */
export type CacheRequest = "report" | "drop old releases";

/** Caches belong to the origin, which may host several copies of Pathwise. */
export function cacheNameOf(site: string): string {
  return `pathwise ${site}`;
}

export function releaseNamedIn(html: string): string | undefined {
  const tag = html.match(new RegExp(`<meta[^>]*${RELEASE_TAG}[^>]*>`))?.[0];
  return tag?.match(/content=["']?(\w+)/)?.[1];
}
