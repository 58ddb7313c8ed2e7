import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/steps.js";
import { analyse } from "../../src/paths/analysis";
import { withFailingTests } from "../../src/paths/bugs/failing-tests";
import { compareVersions } from "../../src/paths/bugs/search";
import { DEFAULT_BUDGET_SECONDS } from "../../src/paths/solver/effort";
import { findFunction } from "../../src/paths/syntax/functions";
import { describeProject } from "../../src/project/project";
import { inScratch } from "../solver/native";
import { solver, TESTS, type Tools } from "../solver/ours";
import { pynguin } from "../solver/peers";
import type { Subject } from "../solver/subjects";
import { warm } from "./mutants";

const SOURCE = "subject.py";
const GRACE_SECONDS = 60;

/** A right version, and another that is said to be right or wrong. */
export interface Pair {
  id: string;
  function: string;
  right: string;
  other: string;
  isWrong: boolean;
  assume?: string;
}

export interface Attempt {
  /** The tool says that they differ, or its tests fail on the other version. */
  isCaught: boolean;
  /** Its tests pass natively on the right version, and fail on the other. */
  isShown: boolean;
  /** Some test fails on the right version. */
  isBroken: boolean;
  calls: number;
  seconds: number;
  text: string;
}

const rowsOf = (path: string): Record<string, string & string[]>[] =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row));

export function readPairs(folder: string): Pair[] {
  return rowsOf(join(folder, "pairs.jsonl")).map(
    ({ id = "", function: name = "", right = "", wrong = "" }) => ({
      id,
      function: name,
      right,
      other: wrong,
      isWrong: true,
    }),
  );
}

export function readClasses(folder: string): Pair[] {
  return rowsOf(join(folder, "classes.jsonl")).flatMap((row) =>
    ["right", "wrong"].flatMap((label) =>
      (row[label] ?? []).map((other: string, index: number) => ({
        ...{
          id: `${row.function}/${label}/${index}`,
          function: row.function ?? "",
          right: row.reference ?? "",
        },
        ...{ other, isWrong: label === "wrong", assume: row.assume },
      })),
    ),
  );
}

function runNatively(
  pair: Pair,
  source: string,
  tests: string,
): Promise<{ tests: number; failed: number; calls: number }> {
  const scorer = { path: "run_tests.py", text: readFileSync(join(ROOT, "bench/bugs/run_tests.py"), "utf8") };
  return inScratch(
    [{ path: SOURCE, text: source }, { path: TESTS, text: tests }, scorer],
    async ({ python }) => {
      const last = (await python([scorer.path, "subject", pair.function, TESTS], GRACE_SECONDS))
        .trim()
        .split("\n")
        .at(-1);
      return last?.startsWith("{") ? JSON.parse(last) : { tests: 0, failed: 1, calls: 0 };
    },
  );
}

async function scored(pair: Pair, make: () => Promise<{ text: string; says?: boolean }>): Promise<Attempt> {
  const start = performance.now();
  const { text, says } = await make().catch((error: Error) => ({
    text: `# ${JSON.stringify(error.message)}`,
    says: false,
  }));
  const seconds = (performance.now() - start) / 1000;
  if (!text.includes("def test"))
    return { isCaught: says ?? false, isShown: false, isBroken: false, calls: 0, seconds, text };
  const [onRight, onOther] = [
    await runNatively(pair, pair.right, text),
    await runNatively(pair, pair.other, text),
  ];
  const isShown = onRight.failed === 0 && onOther.failed > 0;
  return {
    isCaught: says ?? isShown,
    isShown,
    isBroken: onRight.failed > 0,
    calls: onRight.calls,
    seconds,
    text,
  };
}

/** As `generate` with no flag does, it takes every function of the file. */
function subjectOf({ parse }: Tools, { right }: Pair): Subject {
  const { functions } = parse(right);
  return { group: "", files: [{ path: SOURCE, text: right }], source: SOURCE, functions, targets: [] };
}

export function ourTests(tools: Tools, pair: Pair): Promise<Attempt> {
  return scored(pair, async () => ({
    text: await solver(warm(tools), subjectOf(tools, pair), DEFAULT_BUDGET_SECONDS),
  }));
}

export function pynguinTests(tools: Tools, pair: Pair, seconds: number): Promise<Attempt> {
  return scored(pair, async () => ({
    text: await pynguin(subjectOf(tools, pair), seconds, "MUTATION_ANALYSIS"),
  }));
}

export function ourComparison(tools: Tools, pair: Pair): Promise<Attempt> {
  const { parse } = tools;
  const [old, changed] = [pair.right, pair.other].map((text) => {
    const module = parse(text);
    const focal = findFunction(module.functions, pair.function);
    const analysis =
      focal && analyse(module, focal, { criterion: "minimal", assume: pair.assume ? [pair.assume] : [] });
    return analysis && { analysis, project: describeProject([{ path: SOURCE, text }], SOURCE) };
  });
  return scored(pair, async () => {
    if (!old || !changed) throw new Error(`A version has no ${pair.function}.`);
    const job = { ...tools, project: changed.project, seconds: DEFAULT_BUDGET_SECONDS };
    const finding = await compareVersions(job, old, changed.analysis, pair.assume !== undefined);
    const { text } = withFailingTests(
      parse,
      changed.project,
      "",
      finding.counterexamples.map((each) => [changed.analysis.focal, each]),
    );
    const { counterexamples, ...rest } = finding;
    const summary = {
      ...rest,
      calls: counterexamples.map(({ call, expected, got }) => [call, expected, got]),
    };
    return { text: `${text}\n# ${JSON.stringify(summary)}\n`, says: counterexamples.length > 0 };
  });
}

/** It exports no test, so it is taken at its word. */
export function crossHairComparison(pair: Pair, seconds: number): Promise<Attempt> {
  const files = [
    { path: "old.py", text: pair.right },
    { path: "new.py", text: pair.other },
  ];
  const options = [`--per_condition_timeout=${seconds}`, "--max_uninteresting_iterations=1000000"];
  const command = [
    "-m",
    "crosshair",
    "diffbehavior",
    ...options,
    `old.${pair.function}`,
    `new.${pair.function}`,
  ];
  return scored(pair, async () => {
    const text = await inScratch(files, ({ python }) => python(["-u", ...command], 2 * seconds + 10));
    return { text: text.replace(/^/gm, "# "), says: text.includes("Given: ") };
  });
}
