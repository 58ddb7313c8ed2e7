import { ownSourceIn } from "../../../classroom/modes";
import type { Task } from "../../../classroom/schema";
import type { MarkedWork } from "../../../classroom/task";
import { describeStep, type Step } from "../../../nets/net";

/** A student's code and tests, or their runs and scenarios. */
export function describeWork(task: Task, work: MarkedWork): string {
  const { tests, net } = work;
  if (!net) return task.mode === "code" ? `${ownSourceIn(work, task)}\n\n${tests}` : tests;
  const line = (kind: string, { steps }: { steps: Step[] }): string =>
    `${kind}: ${steps.map(describeStep).join(", ")}`;
  return [
    ...(net.runs ?? []).filter(({ steps }) => steps.length > 0).map((run) => line("Run", run)),
    ...(net.races?.scripts ?? []).map((script) => line("Scenario", script)),
  ].join("\n");
}
