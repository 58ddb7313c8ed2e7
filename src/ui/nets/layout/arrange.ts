import { arrange } from "./layered";
import type { Arrangement, Sketch } from "./sketch";

/** Up to this many nodes and links together, a layout is over before anyone could notice. */
const SMALL = 60;

export function isSmall({ nodes, links }: Sketch): boolean {
  return nodes.length + links.length <= SMALL;
}

/** Lays a large sketch out in a worker, which the signal ends. */
export async function arrangeAside(sketch: Sketch, signal: AbortSignal): Promise<Arrangement> {
  if (isSmall(sketch)) return arrange(sketch);
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return new Promise<Arrangement>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(`The layout failed: ${event.message ?? "its code could not be loaded"}.`));
    };
    worker.postMessage(sketch);
  }).finally(() => worker.terminate());
}
