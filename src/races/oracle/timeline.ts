import { replay } from "../../nets/firing";
import type { Marking } from "../../nets/marking";
import type { Step } from "../../nets/net";
import { type ApiModel, isOpenEnded } from "../scenarios/model";
import type { Scenario } from "../scenarios/scenario";
import type { JudgedRun } from "../search/types";
import { lanesOf } from "./lanes";
import { isAside, type Trace, type TraceEntry } from "./trace";
import type { Fired } from "./verdict";

export interface Moment {
  /** Its index in the trace. */
  entryIndex: number;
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
function entryIndicesOf(firings: Fired[], { roles }: ApiModel, { events }: Scenario, trace: Trace): number[] {
  let earliest = 0;
  return firings.map(({ step, before, call }) => {
    const kind = roles.get(step.transition)?.kind;
    const start = trace.slice(0, before).findLastIndex((entry) => {
      const event = entry.kind === "start" ? events[entry.event - 1] : undefined;
      return event !== undefined && event.kind === kind && (event.target ?? event.id) === call;
    });
    earliest = Math.max(earliest, start < 0 ? before : start);
    return earliest;
  });
}

/** A run, entry by entry, with a lane for each task and the net's tokens up to the fault. */
export function timelineOf(model: ApiModel, { scenario, trace, verdict }: JudgedRun): Timeline {
  const firings = verdict.kind === "concretizationError" ? [] : verdict.firings;
  const steps = firings.map(({ step }) => step);
  const fired = replay(model.net, steps);
  const firedAt = entryIndicesOf(firings, model, scenario, trace);
  const fault = verdict.kind === "semanticFailure" ? verdict.entryIndex : -1;

  const laneOf = lanesOf(scenario, trace, isOpenEnded(model));
  const textOf = (entry: TraceEntry): string => {
    if (entry.kind === "look") return `${entry.operation} is ${entry.text}`;
    if (entry.kind === "timer") return entry.text ? `the timeout of ${entry.text} expires` : "time passes";
    if (!("event" in entry)) return entry.text || entry.kind;
    const label = scenario.events[entry.event - 1]?.label ?? `event ${entry.event}`;
    if (entry.kind === "end") return `ends in ${entry.text}`;
    return entry.kind === "start" ? label : `${label} is skipped`;
  };
  const moments = trace.flatMap((entry, at): Moment | [] => {
    if (entry.kind === "expect" || isAside(entry)) return [];
    return {
      entryIndex: at,
      kind: entry.kind,
      tick: entry.tick,
      ...("event" in entry && { lane: laneOf.get(entry.event), event: entry.event }),
      text: textOf(entry),
      steps: steps.filter((_, index) => firedAt[index] === at),
      marking: fired[firedAt.findLastIndex((each) => each <= at)]?.marking ?? model.net.initial,
      isFault: at === fault,
    };
  });
  return { lanes: [...new Set(moments.flatMap(({ lane }) => lane ?? []))], moments };
}
