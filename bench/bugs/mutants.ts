import { mutantsOf } from "../../src/paths/mutation/mutants";
import { judgeMutants, type MutantVerdict } from "../../src/paths/mutation/run";
import { runTests } from "../../src/paths/run/run";
import { DEFAULT_BUDGET_SECONDS } from "../../src/paths/solver/effort";
import { describeProject, withFile } from "../../src/project/project";
import { solver, TESTS, type Tools } from "../solver/ours";
import type { Subject } from "../solver/subjects";

export interface MutantScore {
  verdicts: MutantVerdict[];
  text: string;
  /** In seconds. */
  generating: number;
  mutating: number;
}

/** What `generate` and then `run --mutate` do. */
export async function mutantScore(tools: Tools, subject: Subject): Promise<MutantScore> {
  const { parse, sandbox } = tools;
  const start = performance.now();
  const text = await solver(tools, subject, DEFAULT_BUDGET_SECONDS);
  const generating = (performance.now() - start) / 1000;
  const project = describeProject(withFile(subject.files, TESTS, text), subject.source);
  const module = parse(subject.files.find(({ path }) => path === subject.source)?.text ?? "");
  const run = await runTests(sandbox, project, TESTS);
  const verdicts: MutantVerdict[] = [];
  const middle = performance.now();
  for (const focal of module.functions.filter(({ line }) =>
    subject.functions.some((each) => each.line === line),
  ))
    verdicts.push(
      ...(await judgeMutants({ sandbox, project, testsPath: TESTS, run }, focal, mutantsOf(module, focal))),
    );
  return { verdicts, text, generating, mutating: (performance.now() - middle) / 1000 };
}

/** Tools whose Python is not started anew for each file. */
export function warm(tools: Tools): Tools {
  return { ...tools, sandbox: { ...tools.sandbox, renew: () => {} } };
}

/** A file of functions that differ only in their numbers. */
export function fileOf({ parse }: Tools, count: number): Subject {
  const text = Array.from(
    { length: count },
    (_, number) => `def total_${number}(least: int, items: list[int]) -> int:
    total = ${number}
    if least < ${number + 3}:
        return least * 2
    for item in items:
        if item > least:
            total += item
    if least >= total:
        total = least
    return total - least
`,
  ).join("\n\n");
  return {
    group: "",
    files: [{ path: "many.py", text }],
    source: "many.py",
    functions: parse(text).functions,
    targets: [],
  };
}
