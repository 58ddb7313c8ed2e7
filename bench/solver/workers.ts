import { startSandbox, startZ3 } from "../../src/cli/assets";
import type { ParsePython } from "../../src/paths/syntax/parser";
import { installPeers } from "./native";
import type { Tools } from "./ours";

/** Installs the peers too, since they and the scoring need the native Python. */
export function startWorkers(parse: ParsePython, flags: Record<"jobs" | "seed", string>): Tools[] {
  installPeers();
  return Array.from({ length: Number(flags.jobs) }, () => ({
    parse,
    sandbox: startSandbox(),
    z3: startZ3(),
    seed: Number(flags.seed),
  }));
}

export function stopWorkers(workers: Tools[]): void {
  for (const { sandbox, z3 } of workers) {
    sandbox.close();
    z3.close();
  }
}

/** Each worker takes the next item when it is free. The results are in the order in which they end. */
export async function shareOut<T, R>(
  workers: Tools[],
  items: T[],
  work: (tools: Tools, item: T) => Promise<R>,
): Promise<R[]> {
  const [queue, results]: [T[], R[]] = [[...items], []];
  await Promise.all(
    workers.map(async (tools) => {
      for (let item = queue.shift(); item; item = queue.shift()) results.push(await work(tools, item));
    }),
  );
  return results;
}
