import { counted } from "../../base/text/plurals";
import type { CheckedNet } from "../../nets/check";
import { enabledSteps, fire, isBroken } from "../../nets/firing";
import { describeMarking, type Marking } from "../../nets/marking";
import { describeStep, NetError, type Step } from "../../nets/net";
import type { GoalOf } from "../../workspace/exercise-schema";
import type { NetRun } from "../../workspace/nets-schema";
import { type Mark, unmet } from "../goals";
import { watching } from "./checked";

/** In all of a student's runs together. The shortest are replayed first. */
const MOST_STEPS = 20_000;

type Target = (marking: Marking) => boolean;

/** How far a run fires on the task's net, and whether it stopped there for having met the target. */
interface Replay {
  steps: Step[];
  fired: number;
  marking: Marking;
  isThere: boolean;
}

export function targetOf(net: CheckedNet, { condition }: GoalOf<"reach">): Target {
  if (condition === undefined)
    return (marking) => net.transitions.every(({ name }) => enabledSteps(net, marking, name, 1).length === 0);
  const watched = watching(net, condition);
  return (marking) => !isBroken(watched, marking, 0);
}

function replayTo(net: CheckedNet, isTarget: Target, steps: Step[]): Replay {
  const replay = { steps, fired: 0, marking: net.initial, isThere: false };
  try {
    for (const step of steps) {
      const firing = fire(net, replay.marking, step);
      if (!firing) break;
      replay.fired++;
      replay.marking = firing.marking;
      replay.isThere = isTarget(firing.marking);
      if (replay.isThere) break;
    }
  } catch (error) {
    // A run that passes a limit of the language ends there.
    if (!(error instanceof NetError)) throw error;
  }
  return replay;
}

/** Replays the runs on the task's own net. One that gets there counts, whatever it does afterwards. */
export function markReach(goal: GoalOf<"reach">, net: CheckedNet, runs: NetRun[]): Mark {
  const isTarget = targetOf(net, goal);
  let allowance = MOST_STEPS;
  const replays = runs
    .filter(({ steps }) => steps.length > 0)
    .sort((one, other) => one.steps.length - other.steps.length)
    .flatMap(({ steps }) => {
      const allowed = steps.slice(0, allowance);
      allowance -= allowed.length;
      return allowed.length > 0 ? replayTo(net, isTarget, allowed) : [];
    });
  const longest = replays.at(-1);
  if (!longest) return unmet("There is no run yet.", "Fire transitions to play one.");

  const [best] = replays.filter(({ isThere }) => isThere).sort((one, other) => one.fired - other.fired);
  if (best) {
    const summary = `A run gets there in ${counted(best.fired, "step")}.`;
    return best.fired <= (goal.within ?? Infinity)
      ? { share: 1, summary, shortfalls: [] }
      : unmet(summary, "That is too many. Go back to the start, and leave out what was not needed.");
  }
  const broken = replays.find(({ steps, fired }) => fired < steps.length);
  const stuckAt = broken?.steps[broken.fired];
  return unmet(
    allowance > 0
      ? "No run gets there."
      : `No run gets there in the ${counted(MOST_STEPS, "step")} that are replayed.`,
    broken && stuckAt
      ? `Step ${broken.fired + 1} of one run, ${describeStep(stuckAt)}, does not fire on the exercise's own net.`
      : `${replays.length > 1 ? "Your longest" : "Yours"} ends with ${describeMarking(net, longest.marking)}. Step back, and fire in another order.`,
  );
}
