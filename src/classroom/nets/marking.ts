import type { Sandbox } from "../../runtime/sandbox";
import type { TaskNet } from "../../workspace/exercise-schema";
import type { NetDocument } from "../../workspace/nets-schema";
import type { Mark, NetGoal } from "../goals";
import { checkedNetOf, modelOf } from "./checked";
import { benchFor, markExpose } from "./expose";
import { markReach } from "./reach";

/** Only runs and scenarios are taken from the student's document. The net and all code are the task's. */
export async function markOnNet(
  sandbox: Sandbox,
  goal: NetGoal,
  net: TaskNet,
  played: NetDocument | undefined,
  signal?: AbortSignal,
): Promise<Mark> {
  const checked = checkedNetOf(net);
  if (goal.kind === "reach") return markReach(goal, checked, played?.runs ?? []);
  const bench = benchFor(sandbox, modelOf(checked), net, goal, signal);
  return markExpose(goal, bench, played?.races?.scripts ?? []);
}
