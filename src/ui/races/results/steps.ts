import type { Moment } from "../../../races/oracle/timeline";

export interface RunStep extends Moment {
  /** What the observers gave here. */
  observed: string[];
}

/** What observers saw is folded into the idle moment before it, unless it is the fault. */
export function stepsOfRun(moments: Moment[]): RunStep[] {
  const steps: RunStep[] = [];
  for (const moment of moments) {
    const last = steps.at(-1);
    if (moment.kind !== "look" || moment.isFault || !last) {
      steps.push({ ...moment, observed: [] });
      continue;
    }
    last.observed.push(moment.text);
    last.steps = [...last.steps, ...moment.steps];
    last.marking = moment.marking;
  }
  return steps;
}
