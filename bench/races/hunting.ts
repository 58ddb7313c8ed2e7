// The ways to search that are compared: Pathwise's, its scenarios under random schedules, and all at random.

import { groupBy } from "../../src/base/collections";
import { pick, type Random, seededRandom } from "../../src/base/random";
import { makesForbiddenCall } from "../../src/races/oracle/allowed";
import { judgeRun } from "../../src/races/oracle/judge";
import { buildScenario } from "../../src/races/scenarios/build";
import type { ApiModel } from "../../src/races/scenarios/model";
import { TOUR_STEPS, tourOf } from "../../src/races/scenarios/tours";
import { RandomWalk } from "../../src/races/scenarios/walk";
import { searchRaces } from "../../src/races/search/search";
import type { Executor, Failure, Trial } from "../../src/races/search/types";
import { randomSchedule } from "../../test/random-schedule";

export const WAYS = ["Shaped", "Random schedules", "Random, long", "Random"] as const;
export type Way = (typeof WAYS)[number];

export type IsFault = (failure: Failure, model: ApiModel) => boolean;

const BATCH = 50;

/** Each step is any enabled transition. There are 4 to 14, or as many as a tour has. */
function randomTrial(model: ApiModel, random: Random, isLong: boolean): Trial {
  const walk = new RandomWalk(model);
  const calls = [...model.roles.values()].filter(({ kind, isOptional }) => kind === "call" && !isOptional);
  for (let left = isLong ? TOUR_STEPS + 4 : 4 + Math.floor(random() * 11); left > 0; left--) {
    const called = calls
      .filter(({ operation }) => walk.canCall(operation))
      .flatMap((role) => walk.callsOf(role));
    const byRole = groupBy([...called, ...walk.cancels(), ...walk.due()], ({ role }) => role);
    const move = pick(random, pick(random, [...byRole.values()]) ?? []);
    if (move) walk.take(move);
  }
  const steps = walk.moves.map(({ step }) => step);
  const scenario = isLong
    ? tourOf(model, steps)
    : buildScenario(model, { family: random() < 0.5 ? "legal" : "partial-order", steps });
  const schedule = randomSchedule(scenario, random);
  return makesForbiddenCall(model, scenario, schedule)
    ? randomTrial(model, random, isLong)
    : { scenario, schedule };
}

/** For each fault, the runs to its first failure. It is nothing if `maxRuns` were not enough. */
export async function hunt(
  model: ApiModel,
  executor: Executor,
  { way, seed, maxRuns }: { way: Way; seed: number; maxRuns: number },
  faults: IsFault[] = [() => true],
): Promise<(number | undefined)[]> {
  const found: (number | undefined)[] = faults.map(() => undefined);
  const note = (failure: Failure): void => {
    for (const [at, isIt] of faults.entries()) if (isIt(failure, model)) found[at] ??= failure.foundAt;
  };
  const isOver = (): boolean => !found.includes(undefined);
  if (way === "Random" || way === "Random, long") {
    const random = seededRandom(seed);
    for (let runs = 0; runs < maxRuns && !isOver(); model.space.tidy()) {
      const trials = Array.from({ length: BATCH }, () => randomTrial(model, random, way === "Random, long"));
      for (const [at, trace] of (await executor(trials)).entries()) {
        const { verdict, ...run } = judgeRun(model, trials[at] as Trial, trace);
        runs++;
        if (verdict.kind === "semanticFailure") note({ ...run, verdict, foundAt: runs });
      }
    }
    return found;
  }
  const stop = new AbortController();
  await searchRaces(model, (trials) => executor(trials), {
    ...{ seconds: Infinity, secondsAfterFailure: Infinity, skipsShrinking: true, seed, maxRuns },
    sample: way === "Shaped" ? undefined : randomSchedule,
    signal: stop.signal,
    onFailure: (failure) => {
      note(failure);
      if (isOver()) stop.abort();
    },
  }).catch((error) => {
    if (!stop.signal.aborted) throw error;
  });
  return found;
}
