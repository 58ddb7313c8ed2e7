import { digest } from "../../base/digest";
import type { Experiment, ExperimentSubject, Suite } from "../../llm/records";
import type { ProjectFile } from "../../project/project";
import { STRATEGIES } from "../prompting/strategies";

export const SOLVER = "solver";
/** The rows of the table, in its order. */
export const CONTESTANTS: string[] = [...STRATEGIES, SOLVER];

export type Plan = Pick<Experiment, "subjects" | "strategies" | "generations">;
export type SuiteKey = Pick<Suite, "file" | "function" | "strategy" | "generation">;

export function isSameSubject(a: ExperimentSubject, b: ExperimentSubject): boolean {
  return a.file === b.file && a.function === b.function;
}

export function needsLlm({ strategies }: Plan): boolean {
  return strategies.some((strategy) => strategy !== SOLVER);
}

function checksumOf(files: ProjectFile[], path: string): string {
  return digest(files.find((file) => file.path === path)?.text ?? "");
}

export function newExperiment(plan: Plan, model: string, files: ProjectFile[]): Experiment {
  return {
    model: needsLlm(plan) ? model : "",
    date: new Date().toISOString().slice(0, 10),
    subjects: plan.subjects,
    strategies: CONTESTANTS.filter((each) => plan.strategies.includes(each)),
    generations: plan.generations,
    sources: Object.fromEntries(plan.subjects.map(({ file }) => [file, checksumOf(files, file)])),
    suites: [],
  };
}

/** The files that have changed since the experiment began. */
export function changedSince({ sources }: Experiment, files: ProjectFile[]): string[] {
  return Object.keys(sources).filter((path) => sources[path] !== checksumOf(files, path));
}

/** The suites still to write. Strategies take turns, so that a run that stops early has treated them alike. */
export function slotsLeft({ subjects, strategies, generations, suites }: Experiment): SuiteKey[] {
  const keyOf = (key: SuiteKey): string =>
    JSON.stringify([key.file, key.function, key.strategy, key.generation]);
  const done = new Set(suites.map(keyOf));
  return Array.from({ length: generations }, (_, index) => index + 1)
    .flatMap((generation) =>
      subjects.flatMap((subject) => strategies.map((strategy) => ({ ...subject, strategy, generation }))),
    )
    .filter((key) => !done.has(keyOf(key)));
}
