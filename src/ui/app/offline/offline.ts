import { atom } from "jotai/vanilla";
import { orUndefined } from "../../../base/or-undefined";
import type { App } from "../../kit/app";
import { pythonAtom } from "../../workspace/python";
import { type CacheRequest, type CacheStatus, RELEASE_TAG, WORKER } from "./contract";
import type { PageSite } from "./site";

export type OfflineState = "impossible" | "not yet" | "failed" | "all but the prover" | "all";

export const offlineAtom = atom<{ cached: OfflineState; isOutdated: boolean }>({
  cached: "not yet",
  isOutdated: false,
});

/** The development server names none. */
export function pageRelease(): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name=${RELEASE_TAG}]`)?.content;
}

function ask(worker: ServiceWorker, request: CacheRequest): Promise<CacheStatus> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    worker.postMessage(request, [port2]);
  });
}

function whenIdle(): Promise<unknown> {
  return new Promise((resolve) =>
    "requestIdleCallback" in window
      ? requestIdleCallback(resolve, { timeout: 2000 })
      : setTimeout(resolve, 200),
  );
}

async function whenSettled(worker: ServiceWorker | null): Promise<void> {
  while (worker && worker.state !== "activated" && worker.state !== "redundant")
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
}

function savesData(): boolean {
  return (navigator as { connection?: { saveData?: boolean } }).connection?.saveData === true;
}

function show(app: App, { hasProver }: CacheStatus): void {
  app.update(offlineAtom, { cached: hasProver ? "all" : "all but the prover" });
}

/** Installs the host's release, unless it is there already. */
async function addToCache(app: App, site: PageSite): Promise<void> {
  await site.handOver();
  const registration = await navigator.serviceWorker.register(new URL(WORKER, site.folder));
  if (!registration.installing) await registration.update().catch(() => {});
  await whenSettled(registration.installing ?? registration.waiting);
  const { active } = registration;
  if (!active || (await ask(active, "report")).release !== pageRelease())
    return app.update(offlineAtom, { cached: "failed" });
  show(app, await ask(active, "drop old releases"));
  await whenIdle();
  if (!savesData()) show(app, await ask(active, "fetch the prover"));
}

async function noticeNewRelease(app: App, site: PageSite): Promise<void> {
  const { controller } = navigator.serviceWorker;
  if (controller?.scriptURL === new URL(WORKER, site.folder).href)
    app.update(offlineAtom, { isOutdated: (await ask(controller, "report")).release !== pageRelease() });
}

/** Plain http has no service workers, and a sandboxed frame throws. A course page's frame should not fill the disk. */
function canCache(): boolean {
  return Boolean(orUndefined(() => pageRelease() && self === top && navigator.serviceWorker));
}

/** It waits for Python, so that it takes nothing from what the user is waiting for. */
export function startOffline(app: App, site: PageSite): void {
  if (!canCache()) {
    site.stopHolding();
    app.update(offlineAtom, { cached: "impossible" });
    return;
  }
  let isTrying = false;
  const tryCaching = (): void => {
    const { isUp, fault } = app.get(pythonAtom);
    if (isTrying || (!isUp && !fault)) return;
    isTrying = true;
    whenIdle()
      .then(() => addToCache(app, site))
      .catch(() => app.update(offlineAtom, { cached: "failed" }))
      .finally(() => {
        isTrying = false;
      });
  };
  const stopWaiting = app.watch(pythonAtom, ({ isUp }) => {
    tryCaching();
    if (isUp) stopWaiting();
  });
  const signal = app.closed;
  addEventListener("online", tryCaching, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || tryCaching(), { signal });
  navigator.serviceWorker.addEventListener("controllerchange", () => noticeNewRelease(app, site), { signal });
}
