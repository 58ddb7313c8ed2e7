import { atom } from "jotai/vanilla";
import type { App } from "../../kit/app";
import { pythonAtom } from "../../workspace/python";
import { type Errand, type Holding, RELEASE_TAG, WORKER } from "./contract";
import { folder, handOver, stopHolding } from "./site";

export type Kept = "impossible" | "not yet" | "failed" | "all but the prover" | "all";

export const offlineAtom = atom<{ kept: Kept; isOutdated: boolean }>({
  kept: "not yet",
  isOutdated: false,
});

/** The development server names none. */
export const release = document.querySelector<HTMLMetaElement>(`meta[name=${RELEASE_TAG}]`)?.content;

const script = new URL(WORKER, folder).href;

function ask(worker: ServiceWorker, errand: Errand): Promise<Holding> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    worker.postMessage(errand, [port2]);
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

function show(app: App, { hasProver }: Holding): void {
  app.update(offlineAtom, { kept: hasProver ? "all" : "all but the prover" });
}

/** Installs the host's release, unless it is there already. */
async function keep(app: App): Promise<void> {
  await handOver();
  const registration = await navigator.serviceWorker.register(script);
  if (!registration.installing) await registration.update().catch(() => {});
  await whenSettled(registration.installing ?? registration.waiting);
  const { active } = registration;
  if (!active || (await ask(active, "report")).release !== release)
    return app.update(offlineAtom, { kept: "failed" });
  show(app, await ask(active, "drop old releases"));
  await whenIdle();
  if (!savesData()) show(app, await ask(active, "fetch the prover"));
}

async function noticeNewRelease(app: App): Promise<void> {
  const { controller } = navigator.serviceWorker;
  if (controller?.scriptURL === script)
    app.update(offlineAtom, { isOutdated: (await ask(controller, "report")).release !== release });
}

/** Plain http has no service workers, and a sandboxed frame throws. A course page's frame should not fill the disk. */
function canKeep(): boolean {
  try {
    return release !== undefined && self === top && navigator.serviceWorker !== undefined;
  } catch {
    return false;
  }
}

/** It waits for Python, so that it takes nothing from what the user is waiting for. */
export function startKeeping(app: App): void {
  if (!canKeep()) {
    stopHolding();
    app.update(offlineAtom, { kept: "impossible" });
    return;
  }
  let isTrying = false;
  const tryKeeping = (): void => {
    const { isUp, fault } = app.get(pythonAtom);
    if (isTrying || (!isUp && !fault)) return;
    isTrying = true;
    whenIdle()
      .then(() => keep(app))
      .catch(() => app.update(offlineAtom, { kept: "failed" }))
      .finally(() => {
        isTrying = false;
      });
  };
  const stopWaiting = app.watch(pythonAtom, ({ isUp }) => {
    tryKeeping();
    if (isUp) stopWaiting();
  });
  addEventListener("online", tryKeeping);
  document.addEventListener("visibilitychange", () => document.hidden || tryKeeping());
  navigator.serviceWorker.addEventListener("controllerchange", () => noticeNewRelease(app));
}
