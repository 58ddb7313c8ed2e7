import { makesForbiddenCall } from "../oracle/allowed";
import { judgeTrace } from "../oracle/judge";
import type { ApiModel } from "../scenarios/model";
import { SIMPLIFICATIONS, trialsOf } from "../scenarios/simplify";
import type { Executor, Failure } from "./types";

/** Drops events and opens gaps for as long as a run still fails in the same layer. */
export async function shrinkFailure(
  model: ApiModel,
  executor: Executor,
  failure: Failure,
  seconds: number,
  signal?: AbortSignal,
): Promise<Failure> {
  const deadline = performance.now() + seconds * 1000;
  const simplify = async (current: Failure): Promise<Failure | undefined> => {
    for (const simplification of SIMPLIFICATIONS) {
      const trials = trialsOf(model, current.scenario, simplification(current)).filter(
        ({ scenario, schedule }) => !makesForbiddenCall(model, scenario, schedule),
      );
      const traces = trials.length > 0 ? await executor(trials, signal) : [];
      for (const [at, trial] of trials.entries()) {
        const trace = traces[at];
        const verdict = trace && judgeTrace(model, trial.scenario, trace);
        if (trace && verdict?.kind === "semanticFailure" && verdict.layer === failure.verdict.layer)
          return { ...trial, trace, verdict, foundAt: failure.foundAt };
      }
    }
    return undefined;
  };
  let smallest = failure;
  do {
    const simpler = await simplify(smallest);
    if (!simpler) break;
    smallest = simpler;
  } while (performance.now() < deadline);
  return smallest;
}
