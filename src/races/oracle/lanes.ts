import { laneName, MAIN_TASK } from "../scenarios/build";
import type { Scenario } from "../scenarios/scenario";
import { isAside, type Trace } from "./trace";

/** The lane of each event. A call of the main task may block in another order, or take a few ticks, and then gets the next letter. With `keepsLanes`, a release stays in the lane that acquired. */
export function lanesOf({ events }: Scenario, whole: Trace, keepsLanes: boolean): Map<number, string> {
  const trace = whole.filter((entry) => !isAside(entry));
  const isThreaded = whole.some(({ kind }) => kind === "overlap");
  const slow = new Set<number>();
  const lanes = new Map(events.map(({ id, task }) => [id, task]));
  let letters = new Set(events.flatMap(({ task }) => (task === MAIN_TASK ? [] : task))).size;
  for (const [at, entry] of trace.entries()) {
    if (entry.kind !== "start" || lanes.get(entry.event) !== MAIN_TASK) continue;
    const { holder } = events[entry.event - 1] ?? {};
    if (keepsLanes && holder && lanes.get(holder) !== MAIN_TASK) {
      lanes.set(entry.event, lanes.get(holder) ?? MAIN_TASK);
      slow.add(entry.event);
      continue;
    }
    const [before, next] = [trace[at - 1], trace[at + 1]];
    const joins = before?.kind === "start" && slow.has(before.event) && isThreaded;
    if (next?.kind === "end" && next.event === entry.event && !joins) continue;
    slow.add(entry.event);
    lanes.set(entry.event, laneName(letters++));
  }
  return lanes;
}
