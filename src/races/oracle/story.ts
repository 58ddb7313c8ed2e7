import { laneName, MAIN_TASK } from "../scenarios/build";
import type { ApiModel } from "../scenarios/model";
import type { Schedule } from "../scenarios/scenario";
import { departing, eventOfThread, readSwitch } from "../scenarios/switches";
import type { JudgedRun } from "../search/types";
import { type Moment, timelineOf } from "./timeline";

/** A line of the subject as one thread or task ran it. */
export interface StoryLine extends Moment {
  kind: "line";
  path: string;
  line: number;
  /** What it did, if another thread came in before the line was over. */
  part?: string;
  /** The shared values that it changed, such as `count = 1`. */
  changes: string[];
  /** If it had to wait: the lane that holds the lock, or else true. */
  waitsFor?: string | true;
}

export interface Story {
  lanes: string[];
  /** The run's moments, with the lines between them. */
  moments: (Moment | StoryLine)[];
  /** The lane of a thread or a task, as the trace names it. */
  laneOf(thread: string): string;
}

export function isLine(moment: Moment): moment is StoryLine {
  return moment.kind === "line";
}

/** A run that was not watched has no lines. Those of the constructor are left out. */
export function storyOf(model: ApiModel, run: JudgedRun): Story {
  const { scenario, trace } = run;
  const timeline = timelineOf(model, run);
  const own = new Map(timeline.moments.map(({ event, lane }) => [String(event), lane ?? MAIN_TASK]));
  // A function that starts its own threads is the main one.
  let letters = timeline.lanes.filter((lane) => lane !== MAIN_TASK).length;
  const laneOf = (thread: string): string => {
    if (!own.has(thread)) own.set(thread, laneName(letters++));
    return own.get(thread) as string;
  };
  const byEntry = new Map(timeline.moments.map((moment) => [moment.entryIndex, moment]));
  const moments: Story["moments"] = [];
  let last: StoryLine | undefined;
  for (const [entryIndex, { kind, tick, text }] of trace.entries()) {
    const [thread = "", first = "", ...rest] = text.split(" ");
    const moment = byEntry.get(entryIndex);
    if (moment) moments.push(moment);
    else if (kind === "line") {
      const [, path = "", line] = first.match(/^(.*):(\d+)$/) ?? [];
      const isMaking =
        scenario.events[eventOfThread(thread) - 1]?.operation === "set_up" && !thread.includes(".");
      last = {
        entryIndex,
        kind,
        tick,
        lane: laneOf(thread),
        text: rest.join(" "),
        steps: [],
        marking: moments.at(-1)?.marking ?? model.net.initial,
        isFault: false,
        path: path.replaceAll("%20", " "),
        line: Number(line) || 1,
        changes: [],
      };
      if (!isMaking) moments.push(last);
    } else if (last && kind === "set") last.changes.push([first, ...rest].join(" "));
    else if (last && kind === "part") last.part = [first, ...rest].join(" ");
    else if (last && kind === "waits") last.waitsFor = first ? laneOf(first) : true;
  }
  const lanes = new Set([MAIN_TASK, ...moments.flatMap(({ lane }) => lane ?? []).sort()]);
  return { lanes: [...lanes], moments, laneOf };
}

/** A thread that could run next, and the schedule in which it does. */
export interface NextTurn {
  lane: string;
  schedule: Schedule;
  /** The choice that it is made at. */
  tick: number;
}

/** The threads between which the scheduler chose just after that entry, if it had a choice before the next line. */
export function turnsAfter(
  { schedule, trace }: JudgedRun,
  { laneOf }: Story,
  entryIndex: number,
): NextTurn[] {
  const choice = trace.slice(entryIndex + 1).find(({ kind }) => kind === "choice" || kind === "line");
  if (choice?.kind !== "choice") return [];
  const { to: threads, ...at } = readSwitch(choice.text);
  return threads.split(",").map((to) => ({
    lane: laneOf(to),
    schedule: departing(schedule, trace, choice, { ...at, to }),
    tick: choice.tick,
  }));
}
