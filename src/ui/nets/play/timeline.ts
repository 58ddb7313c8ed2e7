import type { Step } from "../../../nets/net";
import type { NetDocument, NetRun } from "../../../races/net-document";

/** A net keeps one run of this name, so looking at scenarios does not pile runs up. */
export const SCENARIO_RUN = "Scenario";

/** A net's runs, and the point in one of them that is on show. */
export interface Timeline {
  runs: NetRun[];
  run: number;
  step: number;
}

export function timelineOf({ runs = [], run = 0, step = 0 }: NetDocument): Timeline {
  return runs[run] ? { runs, run, step } : { runs: [...runs, { steps: [] }], run: runs.length, step: 0 };
}

export function stepsOf({ runs, run }: Timeline): Step[] {
  return runs[run]?.steps ?? [];
}

export function sameStep(one: Step, other: Step | undefined): boolean {
  const [these, those] = [one.binding ?? {}, other?.binding ?? {}];
  return (
    one.transition === other?.transition &&
    Object.keys({ ...these, ...those }).every((variable) => these[variable] === those[variable])
  );
}

/** Goes to the start of a run. It takes the place of one with the same name, and of any that is empty. */
export function withRun({ runs }: Timeline, added: NetRun): Timeline {
  const kept = runs.filter(
    ({ name, steps }) => steps.length > 0 && (name === undefined || name !== added.name),
  );
  return { runs: [...kept, added], run: kept.length, step: 0 };
}

/** At the end of a run, the step extends it. Before the end, another step than the next starts a branch. */
export function afterFiring(timeline: Timeline, fired: Step): Timeline {
  const { runs, run, step } = timeline;
  const before = stepsOf(timeline);
  if (sameStep(fired, before[step])) return { ...timeline, step: step + 1 };
  const steps = [...before.slice(0, step), fired];
  if (step >= before.length) return { runs: runs.with(run, { steps }), run, step: steps.length };
  const known = runs.findIndex((other) => steps.every((each, index) => sameStep(each, other.steps[index])));
  return { ...(known >= 0 ? { runs, run: known } : withRun(timeline, { steps })), step: steps.length };
}

/** The runs and the scenarios that are kept with a net, after one of its transitions got a new name. */
export function withTransitionRenamed(
  { runs, races }: NetDocument,
  oldName: string,
  name: string,
): Partial<NetDocument> {
  const renamed = <T extends { steps: Step[] }>(run: T): T => ({
    ...run,
    steps: run.steps.map((step) => (step.transition === oldName ? { ...step, transition: name } : step)),
  });
  const shown = races?.shown && { ...races.shown, script: renamed(races.shown.script) };
  return {
    runs: runs?.map(renamed),
    races: races && { ...races, scripts: races.scripts?.map(renamed), shown },
  };
}
