import { CannotRun } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import type { CheckedNet } from "../../nets/check";
import { describeStep, type Step } from "../../nets/net";
import { startSearch } from "../../nets/search/search";
import { searchRaces } from "../../races/search/search";
import type { Sandbox } from "../../runtime/sandbox";
import type { GoalOf, TaskNet } from "../../workspace/exercise-schema";
import type { NetDocument } from "../../workspace/nets-schema";
import type { GoalReview, NetGoal } from "../goals";
import { checkedNetOf, modelOf, watching } from "./checked";
import { type Bench, benchFor, loadSubjects, markExpose } from "./expose";
import { markReach, targetOf } from "./reach";

// Shows that a goal can be met: by the author's own run or scenario, or else by one that a search finds.

const MOST_STATES = 200_000;
const MOST_RUNS = 6000;
/** The first failure may need a schedule that no played run gives, so the search goes on to this many. */
const LEAST_RUNS = 1500;
const MOST_SPELT = 30;
/** The page answers between two slices of the search. */
const SLICE_MS = 40;

function sound(summary: string): GoalReview {
  return { summary, shortfalls: [] };
}

function spell(steps: Step[]): string {
  const more = steps.length > MOST_SPELT ? ["and so on"] : [];
  return [...steps.slice(0, MOST_SPELT).map(describeStep), ...more].join(", ");
}

/** `isComplete` with no run proves that there is none. */
async function shortestRun(
  net: CheckedNet,
  { condition }: GoalOf<"reach">,
  signal: AbortSignal | undefined,
): Promise<{ run?: Step[]; isComplete: boolean }> {
  // An invariant that always holds keeps the search going past a sign of unboundedness.
  const avoiding = watching(net, condition === undefined ? "True" : `not (${condition})`);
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

async function reviewReach(
  goal: GoalOf<"reach">,
  net: CheckedNet,
  solution: NetDocument | undefined,
  signal: AbortSignal | undefined,
): Promise<GoalReview> {
  if (targetOf(net, goal)(net.initial)) throw new CannotRun("The initial marking is such a one already.");
  const own = markReach(goal, net, solution?.runs ?? []);
  if (own.share === 1) return sound(own.summary.replace("A run", "Your run"));
  const { run, isComplete } = await shortestRun(net, goal, signal);
  if (!run && isComplete) throw new CannotRun("The net can reach no such marking.");
  // The search also stops at a marking in which the condition raises.
  if (!run || markReach({ ...goal, within: undefined }, net, [{ steps: run }]).share < 1)
    throw new CannotRun("A search found no run that gets there. Play one, to show that there is one.");
  const found = `The shortest run takes ${counted(run.length, "step")}: ${spell(run)}.`;
  if (run.length > (goal.within ?? Infinity)) throw new CannotRun(`Allow more steps. ${found}`);
  return sound(found);
}

async function reviewExpose(
  goal: GoalOf<"expose">,
  bench: Bench,
  solution: NetDocument | undefined,
): Promise<GoalReview> {
  const { model, faulty, signal } = bench;
  await loadSubjects(bench);
  const own = await markExpose(goal, bench, solution?.races?.scripts ?? []);
  if (own.share === 1) return sound(`Your scenario ${own.summary}`);
  const { failures, errors } = await searchRaces(model, faulty, {
    maxRuns: MOST_RUNS,
    leastRuns: LEAST_RUNS,
    seconds: Infinity,
    secondsAfterFailure: 0,
    signal,
  });
  let why = errors[0]
    ? `The adapter needs mending. ${errors[0].verdict.message}`
    : "A search found no failure.";
  for (const { scenario } of failures) {
    // A student can only make a scenario by playing a run.
    const mark = await markExpose(goal, bench, [{ family: "partial-order", steps: scenario.steps }]);
    if (mark.share === 1)
      return sound(`A scenario of ${counted(scenario.steps.length, "event")} exposes it: ${scenario.title}.`);
    why = `A search found a failure, but not as a scenario that counts. ${mark.summary}`;
  }
  throw new CannotRun(`${why} Change the goal, or make a scenario that exposes the fault.`);
}

function requireFault({ name, path, text }: GoalOf<"expose">, { races }: TaskNet): void {
  const subject = races?.files?.find((file) => file.path === path);
  if (!races?.adapter?.trim()) throw new CannotRun("Write the adapter first, in the Adapter tab.");
  if (!subject || text === undefined) throw new CannotRun("Write the faulty version.");
  if (!name.trim()) throw new CannotRun("Say what goes wrong.");
}

export async function reviewOnNet(
  sandbox: Sandbox,
  goal: NetGoal,
  net: TaskNet,
  solution: NetDocument | undefined,
  signal?: AbortSignal,
): Promise<GoalReview> {
  try {
    const checked = checkedNetOf(net);
    if (goal.kind === "reach") return await reviewReach(goal, checked, solution, signal);
    requireFault(goal, net);
    return await reviewExpose(goal, benchFor(sandbox, modelOf(checked), net, goal, signal), solution);
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return { problem: error.message, summary: "", shortfalls: [] };
  }
}
