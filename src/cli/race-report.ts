import { join } from "node:path";
import { counted } from "../base/text/plurals";
import { summaryOf } from "../races/oracle/summary";
import { timelineOf } from "../races/oracle/timeline";
import { printTrace } from "../races/oracle/trace";
import { type ApiModel, isOpenEnded } from "../races/scenarios/model";
import { eventOf, scriptOf } from "../races/scenarios/scenario";
import { needsFreeThreading } from "../races/scenarios/switches";
import { describeReach } from "../races/search/reach";
import type { Failure, RaceReport } from "../races/search/types";
import { storyAsText } from "./races/story-text";

function failureAsJson(model: ApiModel, failure: Failure, test: string | undefined): object {
  const { scenario, schedule, trace, verdict, foundAt } = failure;
  return {
    layer: verdict.layer,
    events: schedule.map(({ event }) => {
      const { label, kind, task } = eventOf(scenario, event);
      return kind === "call" && task !== "main" ? `${task}: ${label}` : label;
    }),
    test,
    message: verdict.message,
    summary: isOpenEnded(model) ? summaryOf(model, failure) : undefined,
    needsFreeThreading: needsFreeThreading(trace),
    foundAt,
    scenario: scriptOf(scenario),
    schedule,
    trace: printTrace(trace),
  };
}

/** `paths` are those of the failures' tests. */
export function racesAsJson(model: ApiModel, report: RaceReport, paths: string[]): object {
  const { scenarios, runs, verdicts, failures, conflicts, errors, notes } = report;
  return {
    scenarios: scenarios.length,
    runs,
    verdicts,
    failures: failures.map((failure, at) => failureAsJson(model, failure, paths[at])),
    errors: errors.map(({ verdict: { fault, message } }) => ({ fault, message })),
    conflicts,
    overlaps: report.overlaps,
    exhaustiveScenarios: scenarios.filter(({ isExhaustive }) => isExhaustive).length,
    notes,
  };
}

function describeFailure(model: ApiModel, failure: Failure): string[] {
  const { moments, lanes } = timelineOf(model, failure);
  const fault = moments.findIndex(({ isFault }) => isFault);
  const shown = moments.filter(({ lane, isFault }, at) => isFault || (lane !== undefined && at < fault));
  const width = Math.max(...lanes.map((lane) => lane.length));
  return [
    `${failure.verdict.layer[0]?.toUpperCase()}${failure.verdict.layer.slice(1)}: ${failure.verdict.message}`,
    ...shown.map(({ tick, lane = "", kind, event, text, isFault }) => {
      const what =
        event === undefined ? text : kind === "end" ? `   ${text}` : `${`${event}`.padEnd(2)} ${text}`;
      return `  ${isFault ? ">" : " "} tick ${`${tick}`.padEnd(3)} ${lane.padEnd(width)}  ${what}`;
    }),
  ];
}

export function racesAsText(
  model: ApiModel,
  report: RaceReport,
  paths: string[],
  { folder, usesThreads }: { folder?: string; usesThreads?: boolean } = {},
): string {
  const { scenarios, runs, verdicts, failures, conflicts, errors, notes } = report;
  const exhaustive = scenarios.filter(({ isExhaustive }) => isExhaustive).length;
  return [
    ...failures.flatMap((failure, at) => [
      ...(usesThreads || isOpenEnded(model) ? storyAsText(model, failure) : describeFailure(model, failure)),
      ...(folder ? [`  Its test is ${join(folder, paths[at] ?? "")}.`] : []),
      "",
    ]),
    ...errors.map(({ verdict }) => `Concretization error: ${verdict.message}`),
    `${counted(runs, "run")} of ${counted(scenarios.length + report.tours, "scenario")}: ${verdicts.pass.toLocaleString("en")} passed, ` +
      `${counted(verdicts.semanticFailure, "semantic failure")}, ${counted(verdicts.concretizationError, "concretization error")}.`,
    usesThreads || conflicts.total + Number(!isOpenEnded(model)) === 0
      ? describeReach(report, usesThreads)
      : `${conflicts.covered.toLocaleString("en")} of ${counted(conflicts.total, "conflict")} ran in both orders. ` +
        `Every schedule was run for ${counted(exhaustive, "scenario")}.`,
    ...notes,
    ...(failures.length > 0 && !folder ? ["With --out DIR, each failure is written as a test."] : []),
  ].join("\n");
}
