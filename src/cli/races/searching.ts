import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import { UserError } from "../../base/errors";
import { judgeRun } from "../../races/oracle/judge";
import { type ApiModel, isOpenEnded } from "../../races/scenarios/model";
import type { Scenario } from "../../races/scenarios/scenario";
import { nothingRan, testNameOf } from "../../races/search/findings";
import { searchRaces } from "../../races/search/search";
import type { Failure, RaceReport } from "../../races/search/types";
import { numberWhere } from "../flags";
import { racesAsJson, racesAsText } from "../race-report";
import type { CommandTarget } from "./open-target";
import type { CommandReport } from "./with-llm";

const PROGRESS_MILLISECONDS = 5000;

export interface SearchFlags {
  budget: number;
  seed: number;
  out?: string;
  json?: boolean;
}

export function addSearchOptions(command: Command, budget: string): Command {
  return command
    .option(
      "--budget <seconds>",
      budget,
      numberWhere((seconds) => seconds > 0 && seconds < Infinity, "a positive number"),
    )
    .option(
      "--seed <n>",
      "another seed gives other scenarios",
      numberWhere(Number.isSafeInteger, "a whole number"),
      0,
    )
    .option("--out <dir>", "write a stand-alone test there for each failure");
}

export function checkFolder(out: string | undefined): void {
  if (out && existsSync(out) && !statSync(out).isDirectory())
    throw new UserError(`--out takes a folder, and ${out} is a file.`);
}

function namesOf(model: ApiModel, { failures }: RaceReport): string[] {
  const names = failures.map((failure) => testNameOf(model, failure));
  return names.map((name, at) => {
    const before = names.slice(0, at).filter((other) => other === name).length;
    return before > 0 ? `${name}_${before + 1}` : name;
  });
}

export async function search(
  model: ApiModel,
  target: Pick<CommandTarget, "executor" | "leastRuns" | "usesThreads">,
  first: Scenario[],
  flags: SearchFlags,
): Promise<RaceReport> {
  // The budget is for the search, and not for starting Python or compiling.
  await target.executor([]);
  let shown = performance.now();
  const report = await searchRaces(model, target.executor, {
    seconds: flags.budget,
    seed: flags.seed,
    leastRuns: target.leastRuns,
    usesThreads: target.usesThreads,
    first,
    onProgress({ runs, verdicts }) {
      if (performance.now() - shown < PROGRESS_MILLISECONDS) return;
      shown = performance.now();
      console.error(`${runs.toLocaleString("en")} runs, ${verdicts.semanticFailure} failed...`);
    },
  });
  if (report.runs === 0) throw nothingRan(report);
  return report;
}

/** Runs each failure again to hear its lines, where the net or the schedule alone would say too little. */
export async function withStories<Report extends RaceReport>(
  model: ApiModel,
  target: CommandTarget,
  report: Report,
): Promise<Report> {
  if (!target.usesThreads && !isOpenEnded(model)) return report;
  const failures: Failure[] = [];
  for (const failure of report.failures) {
    const [trace = []] = (await target.traceLines?.([failure]))?.traces ?? [];
    const { verdict, ...run } = judgeRun(model, failure, trace);
    failures.push(verdict.kind === "semanticFailure" ? { ...failure, ...run, verdict } : failure);
  }
  return { ...report, failures };
}

/** `more` joins the JSON. */
export function present(
  model: ApiModel,
  target: CommandTarget,
  report: CommandReport,
  { out, json }: SearchFlags,
  more: object = {},
): void {
  const { llm } = report;
  const names = namesOf(model, report);
  const paths = names.map(target.testPath);
  if (out) for (const [at, failure] of report.failures.entries()) target.write(out, failure, names[at] ?? "");
  if (json) console.log(JSON.stringify({ ...racesAsJson(model, report, paths), llm: llm?.json, ...more }));
  else
    console.log(
      racesAsText(model, report, paths, { folder: out, usesThreads: target.usesThreads }) +
        (llm ? `\n${llm.text}` : ""),
    );
  if (llm?.fault) throw llm.fault;
  const [error] = report.errors;
  if (report.failures.length > 0) process.exitCode = 1;
  else if (error) throw new UserError(`The adapter could not drive the subject. ${error.verdict.message}`);
}
