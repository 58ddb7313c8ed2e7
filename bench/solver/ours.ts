import { join } from "node:path";
import { CACHE } from "../../scripts/steps.js";
import { type Analysis, analyse } from "../../src/paths/analysis";
import { generateTests } from "../../src/paths/generate/generate";
import type { Generation } from "../../src/paths/generate/job";
import type { Signal } from "../../src/paths/graph/types";
import { planSearch } from "../../src/paths/plan";
import type { ParsePython, PythonModule } from "../../src/paths/syntax/parser";
import { positionAt } from "../../src/paths/syntax/source";
import { describeProject, type Project } from "../../src/project/project";
import type { Sandbox } from "../../src/runtime/sandbox";
import type { Z3 } from "../../src/runtime/z3/z3";
import type { Subject } from "./subjects";

export const RESULTS = join(CACHE, "bench-solver");
export const TESTS = "test_exported.py";

export interface Tools {
  sandbox: Sandbox;
  z3: Z3;
  parse: ParsePython;
  seed: number;
}

function open(
  { parse }: Tools,
  { files, source, functions }: Subject,
): { module: PythonModule; project: Project; analyses: Analysis[] } {
  const module = parse(files.find(({ path }) => path === source)?.text ?? "");
  const focals = module.functions.filter(({ line }) => functions.some((each) => each.line === line));
  return {
    module,
    project: describeProject(files, source),
    analyses: focals.map((focal) => analyse(module, focal, { criterion: "minimal" })),
  };
}

/** What `pathwise generate` exports for the subject's functions. */
export async function solver(
  tools: Tools,
  subject: Subject,
  seconds: number,
  { text = "", ...more }: Partial<Generation> & { text?: string } = {},
): Promise<string> {
  const { module, project, analyses } = open(tools, subject);
  // As each run of the command has a new Python, so that no file's code can spoil the next one's.
  tools.sandbox.renew();
  const write = (changed: string): void => {
    text = changed;
  };
  await generateTests({
    ...tools,
    module,
    analyses,
    seconds,
    project,
    stub: !subject.usesLibraries,
    tests: { path: TESTS, read: () => text, write },
    useSolver: true,
    ...more,
  });
  return text;
}

/** For each header's line, the signal that comes when its body is entered. */
function bodySignals(module: PythonModule): Map<number, Signal> {
  const headers = module.root.descendantsOfType([
    "if_statement",
    "elif_clause",
    "else_clause",
    "for_statement",
    "while_statement",
  ]);
  return new Map(
    headers.map((header) => {
      const isElse = header.type === "else_clause";
      const owner = isElse
        ? (header.parent?.childrenForFieldName("alternative").at(-2) ?? header.parent)
        : header;
      const { line, column } = positionAt(module, owner?.startIndex ?? 0);
      return [positionAt(module, header.startIndex).line, `${line}:${column}:${!isElse}`];
    }),
  );
}

/** Gives the solver each target as its only goal, and puts the tests that it writes in one file. */
export async function solverOnTargets(tools: Tools, subject: Subject, seconds: number): Promise<string> {
  const { module, project, analyses } = open(tools, subject);
  const signals = bodySignals(module);
  const tests = new Map<number, string[]>();
  for (const [index, target] of subject.targets.entries()) {
    const sequences = {
      watched: [...signals.values()],
      goals: [target.map((line) => signals.get(line) ?? "")],
    };
    for (const analysis of analyses) {
      const plan = { ...planSearch(analysis), goals: [], sequences };
      await tools.sandbox.request(
        "solve",
        {
          ...{
            project,
            plan,
            seconds,
            seed: tools.seed,
            contract: analysis.contract,
            telling: null,
            isBrief: true,
            isLast: false,
          },
          work: Number.MAX_SAFE_INTEGER,
          stallLimit: Number.MAX_SAFE_INTEGER,
        },
        {
          onEvent: (event) => {
            if (event.type !== "found" || event.test.goal === null) return;
            const { imports, fixtures, body } = event.test;
            tests.set(index, [
              ...imports,
              `def test_${index}(${fixtures.join(", ")}):`,
              ...body.map((line) => `    ${line}`),
            ]);
          },
        },
      );
    }
  }
  return [...tests.values()].flat().join("\n");
}
