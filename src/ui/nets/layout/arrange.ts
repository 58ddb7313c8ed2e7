import { callWorker } from "../../../base/worker";
import type { Arrangement, LayoutGraph } from "./graph";
import { arrange } from "./layered";

/** Up to this many nodes and links together, a layout is over before anyone could notice. */
const SMALL = 60;

export function isSmall({ nodes, links }: LayoutGraph): boolean {
  return nodes.length + links.length <= SMALL;
}

/** Lays a large graph out in a worker, which the signal ends. */
export async function arrangeInWorker(input: LayoutGraph, signal: AbortSignal): Promise<Arrangement> {
  if (isSmall(input)) return arrange(input);
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return callWorker<typeof arrange, Arrangement>(worker, signal, (remote) => remote(input));
}
