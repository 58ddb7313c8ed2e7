import { CannotRun } from "../../base/errors";
import type { FoundTest, ReplyOf } from "../../runtime/protocol";
import { RuntimeLost } from "../../runtime/sandbox";
import type { SearchPlan } from "../../runtime/search-plan";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { planSearch } from "../plan";
import type { RunContext } from "../run/context";

const MAX_TRIES = 3;
const SILENT_SECONDS = 15;

export interface Search {
  goals: Path[];
  /** Requirements' targets to search for, and what tests that are not the solver's already cover. */
  aims?: Partial<Pick<SearchPlan, "targets" | "alphabet" | "settled">>;
  seeds: Record<string, string>[];
  /** Tests that there are already, to start from and not to repeat. */
  earlier: FoundTest[];
  seconds: number;
  /** It gives up after this many inputs that bring nothing new. */
  stallLimit: number;
  seed: number;

  /** Called with all the tests that this search has found, whenever they change. A `goal` counts among all the listed paths. */
  onFound: (found: FoundTest[]) => void;
  onProgress: (inputs: number) => void;
}

export interface SearchEnd extends Omit<ReplyOf<"solve">, "problem"> {
  /** Python was lost at every try. */
  failed: boolean;
}

/** One request to the solver in Python, made again if an input kills the runtime. */
export async function search(
  { sandbox, project, signal, analyses }: RunContext & { analyses: Analysis[] },
  analysis: Analysis,
  options: Search,
): Promise<SearchEnd> {
  const { goals, aims, seeds, earlier, seconds, stallLimit, seed, onFound, onProgress } = options;
  const others = analyses.filter(({ focal }) => focal !== analysis.focal).map(({ focal }) => focal.line);
  const plan = {
    ...planSearch({ ...analysis, paths: goals }, others),
    ...aims,
    seeds: [...seeds, ...earlier.map((test) => test.arguments)],
    settled: [...(aims?.settled ?? []), ...earlier.flatMap(({ covers }) => covers)],
  };
  const found = new Map<string, FoundTest>();
  const renumbered = (test: FoundTest): FoundTest => {
    const path = goals[test.goal ?? -1];
    return path ? { ...test, goal: analysis.paths.indexOf(path), key: `path ${path.id}` } : test;
  };
  for (let tries = 0; ; tries++) {
    try {
      // Another seed may well miss the input that killed Python.
      const request = { project, plan, seconds, patience: stallLimit, seed: seed + tries };
      const { problem, ...end } = await sandbox.request("solve", request, {
        signal,
        patience: SILENT_SECONDS,
        onEvent: (event) => {
          if (event.type === "progress") return onProgress(event.inputs);
          if (event.type === "found") found.set(event.test.key, renumbered(event.test));
          else found.delete(event.key);
          onFound([...found.values()]);
        },
      });
      if (problem) throw new CannotRun(problem);
      return { ...end, failed: false };
    } catch (error) {
      if (!(error instanceof RuntimeLost)) throw error;
      if (tries < MAX_TRIES - 1) continue;
      const note = `The search ended early, because Python ${error.reason} each time: ${error.message.split("\n").at(-1)}`;
      return { notes: [note], inputs: 0, isComplete: false, failed: true };
    }
  }
}
