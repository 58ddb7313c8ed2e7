import { CannotRun } from "../../base/errors";
import type { Project } from "../../project/project";
import type { FoundTest } from "../../runtime/protocol";
import { RuntimeLost, type Sandbox } from "../../runtime/sandbox";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { planSearch, type SearchPlan } from "../plan";

const ATTEMPTS = 3;
const SILENT_SECONDS = 15;

export interface Search {
  goals: Path[];
  /** Requirements' targets to search for, and what tests that are not the solver's already cover. */
  aims?: Partial<Pick<SearchPlan, "targets" | "alphabet" | "settled">>;
  seeds: Record<string, string>[];
  /** Tests that there are already, to start from and not to repeat. */
  earlier: FoundTest[];
  seconds: number;
  patience: number;
  seed: number;
  ignoredFunctions: number[];
  signal?: AbortSignal;
  /** Called with all of this search's finds, whenever they change. A `goal` counts among all the listed paths. */
  onFound: (found: FoundTest[]) => void;
  onProgress: (inputs: number) => void;
}

export interface SearchEnd {
  notes: string[];
  inputs: number;
  /** Every edge and branch is covered without a crash. */
  isComplete: boolean;
  /** Python was lost at every attempt. */
  failed: boolean;
}

/** One request to the solver in Python, made again if an input kills the runtime. */
export async function search(
  sandbox: Sandbox,
  project: Project,
  analysis: Analysis,
  {
    goals,
    aims,
    seeds,
    earlier,
    seconds,
    patience,
    seed,
    ignoredFunctions,
    signal,
    onFound,
    onProgress,
  }: Search,
): Promise<SearchEnd> {
  const plan = {
    ...planSearch({ ...analysis, paths: goals }, ignoredFunctions),
    ...aims,
    seeds: [...seeds, ...earlier.map((test) => test.arguments)],
    settled: [...(aims?.settled ?? []), ...earlier.flatMap(({ covers }) => covers)],
  };
  const found = new Map<string, FoundTest>();
  const renumbered = (test: FoundTest): FoundTest => {
    const path = goals[test.goal ?? -1];
    return path ? { ...test, goal: analysis.paths.indexOf(path), key: `path ${path.id}` } : test;
  };
  for (let attempt = 0; ; attempt++) {
    try {
      // Another seed may well miss the input that killed Python.
      const request = { project, plan, seconds, patience, seed: seed + attempt };
      const { problem, notes, inputs, isComplete } = await sandbox.request("solve", request, {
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
      return { notes, inputs, isComplete, failed: false };
    } catch (error) {
      if (!(error instanceof RuntimeLost)) throw error;
      if (attempt < ATTEMPTS - 1) continue;
      const note = `The search ended early, because Python ${error.reason} each time: ${error.message.split("\n").at(-1)}`;
      return { notes: [note], inputs: 0, isComplete: false, failed: true };
    }
  }
}
