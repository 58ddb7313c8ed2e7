// Keeps a release for use offline. All releases share one cache, in which an address never changes
// its content. So a new one takes over at once, and a tab on an old one still finds its files.

import type { WorkboxPlugin } from "workbox-core";
import { PrecacheController, PrecacheRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { type CacheRequest, cacheNameOf, type KeptFile, type Release, releaseNamedIn } from "./contract";

// TypeScript's library for workers cannot be loaded beside the DOM's.
type ExtendableEvent = Event & { waitUntil(work: Promise<unknown>): void };
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: {
    claim(): Promise<void>;
    matchAll(options: { includeUncontrolled: true }): Promise<{ url: string }[]>;
  };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate", listener: (event: ExtendableEvent) => void): void;
  addEventListener(
    type: "message",
    listener: (event: ExtendableEvent & MessageEvent<CacheRequest>) => void,
  ): void;
};
declare const RELEASE: Release;

/** The build writes the whole list wherever its name stands. */
const release = RELEASE;

/** On a connection this slow, the kept page is better than the newest. */
const SLOW_NETWORK_MS = 3000;

const { scope } = self.registration;
const cacheName = cacheNameOf(scope);

/** From the site's folder, without the query. Another site's address stays precache. */
function pathOf(address: string | URL): string {
  const { origin, pathname } = new URL(address, scope);
  return (origin + pathname).replace(scope, "") || "index.html";
}

async function isIntact(response: Response, integrity: string): Promise<boolean> {
  const digest = await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer());
  return integrity === `sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}`;
}

/** A host in mid-upload serves parts of two releases, and such a mixture must not be kept. */
const oneRelease: WorkboxPlugin = {
  async cacheWillUpdate({ request, response }) {
    if (!response.ok) return null;
    if (pathOf(request.url) !== "index.html") return response;
    return releaseNamedIn(await response.clone().text()) === release.name ? response : null;
  },
  // Workbox checks what it downloads, but the page has put in the runtime that it had already fetched.
  async cachedResponseWillBeUsed({ request, cachedResponse }) {
    const integrity = precache.getIntegrityForCacheKey(request.url);
    return cachedResponse && integrity && !(await isIntact(cachedResponse, integrity))
      ? null
      : cachedResponse;
  },
};

const precache = new PrecacheController({ cacheName, plugins: [oneRelease] });
precache.addToCacheList(release.files);

async function cached(url: string): Promise<Response | undefined> {
  return caches.match(new URL(url, scope), { cacheName, ignoreVary: true });
}

/** The host comes first, so that a link from a newer release opens, and another program can have the port. */
async function newest({ url: address, redirect }: Request): Promise<Response> {
  const url = new URL(address);
  const fallback = await precache.matchPrecache(pathOf(url)).catch(() => undefined);
  const fetched = fetch(url, { cache: "no-cache", redirect });
  if (!fallback) return fetched;
  return new Promise((resolve) => {
    // The command answers or is not running, and may be another version each time.
    if (url.hostname !== "127.0.0.1") setTimeout(resolve, SLOW_NETWORK_MS, fallback);
    fetched.then(
      (response) => resolve(response.status >= 500 ? fallback : response),
      () => resolve(fallback),
    );
  });
}

/** Only a tab on this release asks. If it is alone, nobody needs any other. */
async function dropOldReleases(event: ExtendableEvent): Promise<void> {
  const clients = await self.clients.matchAll({ includeUncontrolled: true });
  const tabs = clients.filter(({ url }) => pathOf(url) === "index.html");
  if (tabs.length === 1 && !self.registration.installing && !self.registration.waiting)
    await precache.activate(event);
}

async function answer(event: ExtendableEvent & MessageEvent<CacheRequest>): Promise<void> {
  if (event.data === "drop old releases") await dropOldReleases(event);
  event.ports[0]?.postMessage(release.name);
}

const isAmong = (files: KeptFile[], url: URL): boolean =>
  files.some((file) => pathOf(file.url) === pathOf(url));
const changing = release.files.filter(({ revision }) => revision !== null);

registerRoute(
  ({ url }) => isAmong(changing, url),
  ({ request }) => newest(request),
);
registerRoute(new PrecacheRoute(precache, { ignoreURLParametersMatching: [], cleanURLs: false }));
// Another release's files.
registerRoute(
  ({ url }) => /^(assets\/|runtime\/|sandbox\.html$)/.test(pathOf(url)),
  async ({ request }) => (await cached(request.url)) ?? fetch(request),
);

self.addEventListener("install", (event) =>
  event.waitUntil(precache.install(event).then(() => self.skipWaiting())),
);
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => event.waitUntil(answer(event)));
