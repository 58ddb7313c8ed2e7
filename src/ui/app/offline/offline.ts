// The copy for use offline. It is made when the user asks, and from then on kept up to date.

import { atom } from "jotai/vanilla";
import { orUndefined } from "../../../base/or-undefined";
import { DOWNLOADS, type DownloadName } from "../../../runtime/runtime-files";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { askToKeep } from "../../workspace/autosave";
import { pythonAtom, startPython } from "../../workspace/python";
import { type CacheRequest, cacheNameOf, RELEASE_TAG, WORKER } from "./contract";
import type { PageSite, Progress } from "./site";

export type OfflineState = "impossible" | "not asked" | "saving" | "failed" | "saved";

export const offlineAtom = atom<{ cached: OfflineState; isOutdated: boolean; save?: () => void }>({
  cached: "not asked",
  isOutdated: false,
});

export const downloadsAtom = atom<Progress[]>([]);

/** A lecturer can give out an address with this in its query, which saves the copy with no press. */
const OFFLINE_QUERY = "offline";

/** The development server names none. */
export function pageRelease(): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name=${RELEASE_TAG}]`)?.content;
}

function ask(worker: ServiceWorker, request: CacheRequest): Promise<string> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    worker.postMessage(request, [port2]);
  });
}

async function whenSettled(worker: ServiceWorker | null): Promise<void> {
  while (worker && worker.state !== "activated" && worker.state !== "redundant")
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
}

/** The page fetches the large files, since it can show its progress and survive a drop. The worker checks them. */
async function handOver(site: PageSite): Promise<void> {
  const cache = await caches.open(cacheNameOf(site.folder.href));
  for (const name of Object.keys(DOWNLOADS) as DownloadName[]) {
    const urls = DOWNLOADS[name].map(site.locate);
    if ((await Promise.all(urls.map((url) => cache.match(url)))).every(Boolean)) continue;
    const blobs = await site.download(name);
    for (const [index, url] of urls.entries()) await cache.put(url, new Response(blobs[index]));
  }
}

/** Installs the host's release, unless it is there already. Gives whether that is this page's. */
async function addToCache(site: PageSite): Promise<boolean> {
  await handOver(site);
  const registration = await navigator.serviceWorker.register(new URL(WORKER, site.folder));
  if (!registration.installing) await registration.update().catch(() => {});
  await whenSettled(registration.installing ?? registration.waiting);
  const { active } = registration;
  if (!active || (await ask(active, "report")) !== pageRelease()) return false;
  await ask(active, "drop old releases");
  return true;
}

async function noticeNewRelease(app: App, site: PageSite): Promise<void> {
  const { controller } = navigator.serviceWorker;
  if (controller?.scriptURL === new URL(WORKER, site.folder).href)
    app.update(offlineAtom, { isOutdated: (await ask(controller, "report")) !== pageRelease() });
}

/** Plain http has no service workers, and a sandboxed frame throws. A course page's frame should not fill the disk. */
function canCache(): boolean {
  return Boolean(orUndefined(() => pageRelease() && self === top && navigator.serviceWorker));
}

export function startOffline(app: App, site: PageSite): void {
  site.onProgress((underWay) => app.set(downloadsAtom, underWay));
  // A start that failed for want of a connection is made again.
  addEventListener("online", () => app.get(pythonAtom).fault && startPython(app).catch(() => {}), {
    signal: app.closed,
  });
  if (!canCache()) {
    app.update(offlineAtom, { cached: "impossible" });
    return;
  }
  let isTrying = false;
  const save = async (): Promise<void> => {
    if (isTrying) return;
    isTrying = true;
    const isSaved = await addToCache(site).catch(() => false);
    app.update(offlineAtom, { cached: isSaved ? "saved" : "failed" });
    isTrying = false;
  };
  const saveAndKeep = (): void => {
    askToKeep(app);
    app.update(offlineAtom, { cached: "saving" });
    void save().then(() => {
      const { cached } = app.get(offlineAtom);
      if (cached === "saved") notify(app, "All of Pathwise is saved. It now opens here with no connection.");
      if (cached === "failed")
        notify(app, "Saving for use offline failed.", { label: "Try again", run: saveAndKeep });
    });
  };
  const refresh = (): void => {
    if (app.get(offlineAtom).cached !== "not asked") void save();
  };
  app.update(offlineAtom, { save: saveAndKeep });
  if (new URLSearchParams(location.search).has(OFFLINE_QUERY)) saveAndKeep();
  // A copy of Pathwise further up the same site has a worker whose scope takes in this one.
  navigator.serviceWorker.getRegistration().then(
    (registration) => void (registration?.scope === site.folder.href && save()),
    () => {},
  );
  const signal = app.closed;
  addEventListener("online", refresh, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
  navigator.serviceWorker.addEventListener("controllerchange", () => noticeNewRelease(app, site), { signal });
}
