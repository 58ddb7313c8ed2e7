import type { RaceBackend } from "../backend";
import { TASKS } from "../tasks/backend";

/** Python's threads, under a deterministic scheduler in the sandbox. */
export const THREADS: RaceBackend = {
  ...TASKS,
  name: "Python threads",
  usesThreads: true,
  load: async () => (await import("./tools")).TOOLS,
};

const THREAD_IMPORT =
  /^[ \t]*(?:import|from)[ \t]+(?:[\w.]+[ \t]*,[ \t]*)*(?:threading|_thread|queue|concurrent)\b/m;
const OF_TASKS = /^[ \t]*(?:async[ \t]+def|(?:import|from)[ \t]+(?:asyncio|anyio))\b/m;

/** Whether an adapter says so, or it and its subject are written for threads and have nothing of asyncio. */
export function isForThreads(texts: string[]): boolean {
  if (texts.some((text) => /^\s+uses_threads = True\b/m.test(text))) return true;
  return texts.some((text) => THREAD_IMPORT.test(text)) && !texts.some((text) => OF_TASKS.test(text));
}
