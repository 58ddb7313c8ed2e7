import { CannotRun } from "../../base/errors";
import { requireChecked } from "../../nets/check";
import type { Net } from "../../nets/net";
import type { Project } from "../../project/project";
import type { LearnedSubject } from "../../runtime/learn-protocol";
import type { Sandbox } from "../../runtime/sandbox";
import type { BackendName } from "../backends/backends";
import { importableProject } from "../backends/tasks/importable";
import { pythonExecutor } from "../backends/tasks/python";
import { judgeRun } from "../oracle/judge";
import { Deriver } from "../scenarios/derive";
import { type ApiModel, readApiModel } from "../scenarios/model";
import { isPerformed } from "../scenarios/scenario";
import { evenly } from "../scenarios/shape";
import type { Executor, JudgedRun, RaceReport, SearchOptions, SubjectBinding, Trial } from "../search/types";
import { NO_REPAIRS, type Repairs } from "./behaviour";
import { learnedNet } from "./net";
import { notesOf, repairFor } from "./repair";

/** How many scenarios are run one call at a time, to check a net before it is searched. */
const CHECKED_SCENARIOS = 100;
const MAX_REPAIRS = 30;
/** A lost wake-up can fail most runs, and each takes one more to confirm. */
const MAX_EXAMINED = 8;
/** Longer than Python's own limit. */
const SILENCE_SECONDS = 90;

export interface LearnOptions {
  className?: string;
  functionName?: string;
  /** The page's focal function, or an empty name. Its class is meant if nothing is named. */
  near?: string;
  /** An expression that makes the object. */
  make?: string;
  /** Expressions over `self`, which must hold whenever no call is running. */
  invariants?: string[];
  signal?: AbortSignal;
}

export interface Learned {
  subject: LearnedSubject;
  repairs: Repairs;
  net: Net;
  model: ApiModel;
  language?: BackendName;
  binding: SubjectBinding;
  executor: Executor;
}

function withRepairs(
  sandbox: Sandbox,
  subject: LearnedSubject,
  binding: SubjectBinding,
  repairs: Repairs,
): Learned {
  const net = learnedNet(subject, repairs);
  if (!net.transitions.some(({ api }) => api?.startsWith("call ") && !api.startsWith("call set_up")))
    throw new CannotRun(
      [`${subject.name} has no call that can be searched.`, ...notesOf(subject, repairs)].join(" "),
    );
  const model = readApiModel(requireChecked(net));
  const executor = pythonExecutor(sandbox, model, binding, subject.usesThreads);
  return {
    subject,
    repairs,
    net,
    model,
    language: subject.usesThreads ? "threads" : undefined,
    binding,
    executor,
  };
}

/** The repairs after the first of these runs that shows the net to be wrong. */
async function firstRepairs(
  learned: Learned,
  runs: JudgedRun[],
  signal?: AbortSignal,
): Promise<Repairs | undefined> {
  const failures = learned.subject.isProgram
    ? []
    : runs.filter(({ verdict }) => verdict.kind === "semanticFailure");
  for (const run of failures.slice(0, MAX_EXAMINED)) {
    const repairs = await repairFor(learned, run, signal);
    if (repairs) return repairs;
  }
  return undefined;
}

async function sequentialRuns(
  { subject, model, executor }: Learned,
  signal?: AbortSignal,
): Promise<JudgedRun[]> {
  const deriver = new Deriver(model, 0, !subject.usesThreads);
  const trials: Trial[] = [];
  for (
    let scenario = deriver.next();
    scenario && trials.length < CHECKED_SCENARIOS;
    scenario = deriver.next()
  )
    trials.push({
      scenario,
      schedule: evenly(
        scenario.events.filter(isPerformed).map(({ id }) => id),
        "idle",
      ),
    });
  return (await executor(trials, signal)).map((trace, at) => judgeRun(model, trials[at] as Trial, trace));
}

async function checked(sandbox: Sandbox, first: Learned, signal?: AbortSignal): Promise<Learned> {
  let learned = first;
  for (let count = 0; count < MAX_REPAIRS && !learned.subject.isProgram; count++) {
    const repairs = await firstRepairs(learned, await sequentialRuns(learned, signal), signal);
    if (!repairs) break;
    learned = withRepairs(sandbox, learned.subject, learned.binding, repairs);
  }
  return learned;
}

/** Runs the code one call at a time, and gives a net and an adapter for it. It throws `CannotRun` with the cause. */
export async function learnSubject(
  sandbox: Sandbox,
  given: Project,
  options: LearnOptions,
): Promise<Learned> {
  const {
    className = null,
    functionName = null,
    near = null,
    make = null,
    invariants = [],
    signal,
  } = options;
  const project = importableProject(given);
  const { problem, subject } = await sandbox.request(
    "learn",
    { usesThreads: true, project, className, functionName, near, make, invariants },
    { signal, silenceSeconds: SILENCE_SECONDS },
  );
  if (!subject) throw new CannotRun(problem ?? "");
  const binding = { adapter: subject.adapter, files: project.files };
  return checked(sandbox, withRepairs(sandbox, subject, binding, NO_REPAIRS), signal);
}

/**
 * Searches a learned net. If a failure needs no overlap, the net was wrong, and is repaired and searched again for
 * the rest of the time, or for a quarter of it.
 */
export async function searchLearned(
  sandbox: Sandbox,
  first: Learned,
  search: (learned: Learned, seconds: number) => Promise<RaceReport>,
  { seconds, signal }: Pick<SearchOptions, "seconds" | "signal">,
): Promise<{ learned: Learned; report: RaceReport }> {
  const start = performance.now();
  for (let [learned, count] = [first, 0]; ; count++) {
    const report = await search(learned, Math.max(seconds / 4, seconds - (performance.now() - start) / 1000));
    const repairs = count < MAX_REPAIRS ? await firstRepairs(learned, report.failures, signal) : undefined;
    if (!repairs) return { learned, report };
    learned = await checked(sandbox, withRepairs(sandbox, learned.subject, learned.binding, repairs), signal);
  }
}
