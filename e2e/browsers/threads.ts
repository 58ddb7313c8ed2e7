// Linux only: these read /proc.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const LOOKS = 20;

function unlessGone<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

function runnableThreads(pid: number | string): string[] {
  return unlessGone(() => readdirSync(`/proc/${pid}/task`), []).flatMap((thread) => {
    const read = (file: string): string =>
      unlessGone(() => readFileSync(`/proc/${pid}/task/${thread}/${file}`, "utf8"), "");
    const children = read("children").match(/\d+/g) ?? [];
    return [...(/\) R /.test(read("stat")) ? [thread] : []), ...children.flatMap(runnableThreads)];
  });
}

/** Whether a thread of a process or its descendants wants the processor at most looks, as an endless loop does under any load. */
export async function isSpinning(pid: number): Promise<boolean> {
  const counts = new Map<string, number>();
  for (let look = 0; look < LOOKS; look++) {
    for (const thread of runnableThreads(pid)) counts.set(thread, (counts.get(thread) ?? 0) + 1);
    await setTimeout(25);
  }
  return [...counts.values()].some((count) => count > LOOKS / 2);
}
