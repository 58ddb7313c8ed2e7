import { CannotRun } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { type CheckedNet, checkNet } from "../../nets/check";
import { enabledSteps, fire, isBroken } from "../../nets/firing";
import { describeMarking, type Marking } from "../../nets/marking";
import { describeStep, NetError, type Step } from "../../nets/net";
import { startSearch } from "../../nets/search/search";
import type { MarkingContext, ReviewContext } from "../goals/kind";
import { type GoalMark, type GoalReview, met, ready, unmet } from "../marking/marks";
import type { BaseTask } from "../task";
import { checkedNetOf } from "./checked";

// Marks and reviews a goal of the kind `reach`. Only runs are taken from a student's work, and the net is the task's.

/** The most that are replayed, of all of a student's runs together. The shortest runs come first. */
const MOST_STEPS = 20_000;
const MOST_STATES = 200_000;
const MOST_STEPS_SHOWN = 30;
/** The search is done in slices, so that the page can respond between them. */
const SLICE_MS = 40;

interface Reach {
  condition?: string;
  within?: number;
}

interface Target {
  net: CheckedNet;
  isTarget(marking: Marking): boolean;
}

/** How far a run fires on the task's net, and whether it stopped there for having met the target. */
interface Replay {
  steps: Step[];
  fired: number;
  marking: Marking;
  isThere: boolean;
}

function withOnlyInvariant({ source }: CheckedNet, condition: string): CheckedNet {
  if (!condition.trim()) throw new CannotRun("Write the condition.");
  const { checked, problems } = checkNet({ ...source, invariants: [{ condition }] });
  if (checked && problems.length === 0) return checked;
  throw new CannotRun(`The condition has a mistake: ${problems[0]?.message}`);
}

/** Throws `CannotRun` if the net or the condition has a mistake. */
export function targetOf({ condition }: Reach, task: BaseTask): Target {
  const net = checkedNetOf(task);
  const watched = condition === undefined ? undefined : withOnlyInvariant(net, condition);
  const isTarget = (marking: Marking): boolean =>
    watched
      ? !isBroken(watched, marking, 0)
      : net.transitions.every(({ name }) => enabledSteps(net, marking, name, 1).length === 0);
  return { net, isTarget };
}

function replayTo({ net, isTarget }: Target, steps: Step[]): Replay {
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

/** A run that reaches the target counts, whatever it does afterwards. */
function markRuns(target: Target, runs: { steps: Step[] }[] = [], within = Infinity): GoalMark {
  let allowance = MOST_STEPS;
  const replays = runs
    .filter(({ steps }) => steps.length > 0)
    .sort((one, other) => one.steps.length - other.steps.length)
    .flatMap(({ steps }) => {
      const allowed = steps.slice(0, allowance);
      allowance -= allowed.length;
      return allowed.length > 0 ? replayTo(target, allowed) : [];
    });
  const longest = replays.at(-1);
  if (!longest) return unmet("There is no run yet.", "Fire transitions to play one.");

  const [best] = replays.filter(({ isThere }) => isThere).sort((one, other) => one.fired - other.fired);
  if (best) {
    const summary = `A run gets there in ${counted(best.fired, "step")}.`;
    return best.fired <= within
      ? met(summary)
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
      : `${replays.length > 1 ? "Your longest" : "Yours"} ends with ${describeMarking(target.net, longest.marking)}. Step back, and fire in another order.`,
  );
}

export function markReach(goal: Reach, { task, work }: MarkingContext): GoalMark {
  return markRuns(targetOf(goal, task), work.net?.runs, goal.within);
}

/** A complete search that finds no run proves that there is none. */
async function shortestRun(
  net: CheckedNet,
  { condition }: Reach,
  signal?: AbortSignal,
): Promise<{ run?: Step[]; isComplete: boolean }> {
  // An invariant that always holds keeps the search going past a sign of unboundedness.
  const avoiding = withOnlyInvariant(net, condition === undefined ? "True" : `not (${condition})`);
  const search = startSearch(avoiding, { maxStates: MOST_STATES, graphStates: 0 });
  for (;;) {
    const isOver = search.advance(SLICE_MS);
    const { deadlocks, invariants, complete } = search.result();
    const run = (condition === undefined ? deadlocks : invariants)[0]?.run;
    if (run || isOver) return { run, isComplete: complete };
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
  }
}

/** Shows that the goal can be met: by the author's own run, or else by one that a search finds. */
export async function reviewReach(
  goal: Reach,
  { task, solution, signal }: ReviewContext,
): Promise<GoalReview> {
  const target = targetOf(goal, task);
  if (target.isTarget(target.net.initial)) throw new CannotRun("The initial marking is such a one already.");
  const own = markRuns(target, solution.net?.runs, goal.within);
  if (own.share === 1) return ready(own.summary.replace("A run", "Your run"));
  const { run, isComplete } = await shortestRun(target.net, goal, signal);
  if (!run && isComplete) throw new CannotRun("The net can reach no such marking.");
  // The search also stops at a marking in which the condition raises.
  if (!run || markRuns(target, [{ steps: run }]).share < 1)
    throw new CannotRun("A search found no run that gets there. Play one, to show that there is one.");
  const steps = run.slice(0, MOST_STEPS_SHOWN).map(describeStep).join(", ");
  const found = `The shortest run takes ${counted(run.length, "step")}: ${steps}${run.length > MOST_STEPS_SHOWN ? ", and so on" : ""}.`;
  if (run.length > (goal.within ?? Infinity)) throw new CannotRun(`Allow more steps. ${found}`);
  return ready(found);
}
