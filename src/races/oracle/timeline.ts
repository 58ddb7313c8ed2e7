import { replay } from "../../nets/firing";
import type { Marking } from "../../nets/marking";
import type { Step } from "../../nets/net";
import { laneName, MAIN_TASK } from "../scenarios/build";
import type { ApiModel } from "../scenarios/model";
import type { Scenario } from "../scenarios/scenario";
import type { Trace, TraceEntry } from "./trace";
import type { Fired, Verdict } from "./verdict";

export interface Moment {
  /** Its index in the trace. */
  mark: number;
  kind: TraceEntry["kind"];
  tick: number;
  /** None for what concerns the whole loop. */
  lane?: string;
  event?: number;
  /** Such as `wait()`, `ends in 1` or `idle`. */
  text: string;
  /** What the net fires here, and the marking after that. */
  steps: Step[];
  marking: Marking;
  isFault: boolean;
}

export interface Timeline {
  lanes: string[];
  moments: Moment[];
}

/** The oracle fires as late as it can. A reader expects a call's first transition with its start. */
function markOfEach(firings: Fired[], { roles }: ApiModel, { events }: Scenario, trace: Trace): number[] {
  let earliest = 0;
  return firings.map(({ step, before, call }) => {
    const kind = roles.get(step.transition)?.kind;
    const start = trace.slice(0, before).findLastIndex((mark) => {
      const event = mark.kind === "start" ? events[mark.event - 1] : undefined;
      return event !== undefined && event.kind === kind && (event.target ?? event.id) === call;
    });
    earliest = Math.max(earliest, start < 0 ? before : start);
    return earliest;
  });
}

/** By event. A call of the main task may block in another order, or take a few ticks, and then gets the next letter. */
function lanesOf({ events }: Scenario, trace: Trace): Map<number, string> {
  const lanes = new Map(events.map(({ id, task }) => [id, task]));
  let letters = new Set(events.flatMap(({ task }) => (task === MAIN_TASK ? [] : task))).size;
  for (const [at, mark] of trace.entries()) {
    if (mark.kind !== "start" || lanes.get(mark.event) !== MAIN_TASK) continue;
    const next = trace[at + 1];
    if (next?.kind !== "end" || next.event !== mark.event) lanes.set(mark.event, laneName(letters++));
  }
  return lanes;
}

/** A run, mark by mark, with a lane for each task and the net's tokens up to the fault. */
export function timelineOf(
  model: ApiModel,
  run: { scenario: Scenario; trace: Trace; verdict: Verdict },
): Timeline {
  const { scenario, trace, verdict } = run;
  const firings = verdict.kind === "concretizationError" ? [] : verdict.firings;
  const fired = replay(
    model.net,
    firings.map(({ step }) => step),
  );
  const marks = markOfEach(firings, model, scenario, trace);
  const fault = verdict.kind === "semanticFailure" ? verdict.mark : -1;

  const laneOf = lanesOf(scenario, trace);
  const textOf = (mark: TraceEntry): string => {
    if (mark.kind === "look") return `${mark.operation} is ${mark.text}`;
    if (mark.kind === "timer") return mark.text ? `the timeout of ${mark.text} expires` : "time passes";
    if (!("event" in mark)) return mark.text || mark.kind;
    const label = scenario.events[mark.event - 1]?.label ?? `event ${mark.event}`;
    return mark.kind === "end"
      ? `ends in ${mark.text}`
      : mark.kind === "start"
        ? label
        : `${label} is skipped`;
  };
  const moments = trace.flatMap((mark, at): Moment[] => {
    if (mark.kind === "expect") return [];
    return [
      {
        mark: at,
        kind: mark.kind,
        tick: mark.tick,
        ...("event" in mark && { lane: laneOf.get(mark.event), event: mark.event }),
        text: textOf(mark),
        steps: firings.filter((_, index) => marks[index] === at).map(({ step }) => step),
        marking: fired[marks.findLastIndex((each) => each <= at)]?.marking ?? model.net.initial,
        isFault: at === fault,
      },
    ];
  });
  return { lanes: [...new Set(moments.flatMap(({ lane }) => lane ?? []))], moments };
}
