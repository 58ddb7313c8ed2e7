import { readFileSync } from "node:fs";
import { loadParser, startSandbox, startZ3 } from "../src/cli/assets";
import { type Analysis, type AnalysisOptions, analyse } from "../src/paths/analysis";
import { type Run, type RunOptions, runTests } from "../src/paths/run/run";
import type { Project } from "../src/project/project";
import { describeProject } from "../src/project/project";

export const parse = await loadParser();

/** Python starts on first use. It serves the test files of one worker, and ends with it. */
export const sandbox = startSandbox();

/** It too starts on first use. */
export const z3 = startZ3();

export function fixture(name: string): string {
  return readFileSync(`fixtures/${name}`, "utf8");
}

/** The named function, or the first. */
export function analysisOf(text: string, name?: string, options: Partial<AnalysisOptions> = {}): Analysis {
  const module = parse(text);
  const focal = module.functions.find((each) => name === undefined || each.name === name);
  if (!focal || module.problem)
    throw new Error(`No function ${name ?? ""}: ${JSON.stringify(module.problem)}`);
  return analyse(module, focal, { criterion: "minimal", ...options });
}

/** The first file is the source. */
export function projectOf(files: Record<string, string>): Project {
  const list = Object.entries(files).map(([path, text]) => ({ path, text }));
  return describeProject(list, list[0]?.path ?? "");
}

/** Runs `tests` against a module named `subject`. */
export function runOn(source: string, tests: string, options?: RunOptions): Promise<Run> {
  return runTests(
    sandbox,
    projectOf({ "subject.py": source, "test_subject.py": tests }),
    "test_subject.py",
    options,
  );
}
