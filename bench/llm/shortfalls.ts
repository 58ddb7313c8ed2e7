// What an LLM's inputs add on the functions that the solver leaves short of full branch coverage.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { loadParser } from "../../src/cli/assets";
import { addLlmOptions, type LlmFlags, openLlm } from "../../src/cli/llm-flags";
import { replaceFetch } from "../../src/cli/network";
import { PYTHON } from "../solver/native";
import { RESULTS, solver, type Tools } from "../solver/ours";
import { score } from "../solver/score";
import { packageSubjects, type Subject } from "../solver/subjects";
import { shareOut, startWorkers, stopWorkers } from "../solver/workers";

const SECONDS = 3;

const flags = addLlmOptions(new Command("npm run bench:both --"))
  .description("Run `npm run bench:solver -- --sets packages` first. The caps hold for each function.")
  .option("--jobs <n>", "how many at a time", "1")
  .option("--seed <n>", "the solver's seed", "0")
  .parse()
  .opts<LlmFlags & Record<"jobs" | "seed", string>>();

/** One subject for each function of the module that fell short. */
function shortfallsOf(subject: Subject): Subject[] {
  const file = join(RESULTS, "packages-pathwise", `${subject.source.replaceAll("/", ".")}.json`);
  const { shares = [] }: { shares?: number[] } = existsSync(file)
    ? JSON.parse(readFileSync(file, "utf8"))
    : {};
  return subject.functions.flatMap((each, at) =>
    (shares[at] ?? 1) < 1 ? { ...subject, functions: [each] } : [],
  );
}

async function coverageOf(subject: Subject, text: string): Promise<number> {
  return (await score(subject, text)).functions?.[subject.functions[0]?.line ?? 0] ?? 0;
}

async function measure(tools: Tools, subject: Subject): Promise<number[]> {
  const { model, usage } = await openLlm(flags);
  const own = await solver(tools, subject, SECONDS).catch(() => "");
  const after = (more: Parameters<typeof solver>[3]): Promise<string> =>
    solver(tools, subject, SECONDS, { ...more, text: own }).catch(() => own);
  const alone = await coverageOf(subject, own);
  // Both start with one more search, so the LLM gets no credit for what that finds.
  const seed = tools.seed + 1;
  const again = await coverageOf(subject, await after({ seed }));
  const both = await coverageOf(subject, await after({ seed, llm: { model, strategy: "repair" } }));
  console.error(subject.source, subject.functions[0]?.name, alone, again, both, usage().requests);
  return [alone, again, both];
}

replaceFetch();
const parse = await loadParser();
const workers = startWorkers(parse, flags);
const rows = await shareOut(workers, packageSubjects(parse, PYTHON).flatMap(shortfallsOf), measure);
stopWorkers(workers);
console.table(
  ["The solver", "The solver again", "With the LLM"].map((generator, at) => ({
    generator,
    functions: rows.length,
    mean: `${((100 * rows.reduce((sum, row) => sum + (row[at] ?? 0), 0)) / rows.length).toFixed(2)}%`,
    "better than the row above": rows.filter((row) => (row[at] ?? 0) > (row[at - 1] ?? 1)).length,
    worse: rows.filter((row) => (row[at] ?? 0) < (row[at - 1] ?? 0)).length,
  })),
);
