import type { ProjectFile } from "../../project/project";
import type { Trace } from "../oracle/trace";
import type { ConcretizationError, SemanticFailure, Verdict } from "../oracle/verdict";
import type { Sampler } from "../scenarios/exploration";
import type { Scenario, Schedule } from "../scenarios/scenario";

export interface Trial {
  scenario: Scenario;
  schedule: Schedule;
}

/**
 * Runs trials against a subject, and gives a trace for each, or for the first few. It may be called again before
 * it has answered. With no trials it only gets ready, by starting Python or by compiling.
 */
export type Executor = (trials: Trial[], signal?: AbortSignal) => Promise<Trace[]>;

/** An adapter, and the code that it tests. */
export interface SubjectBinding {
  /** It names what it tests in a line such as `import X as subject`, or `use X as subject;`. */
  adapter: string;
  /** The modules that it may import. */
  files: ProjectFile[];
  /** The path of one of the files, which then stands in for X. */
  subject?: string;
  /** The version of Tokio, if not the default. */
  tokio?: string;
}

export interface JudgedRun extends Trial {
  trace: Trace;
  verdict: Verdict;
  /** The text of the test, if an LLM wrote it. */
  llmTest?: string;
}

/** A failing run. It is shrunk once the search has ended. */
export interface Failure extends JudgedRun {
  verdict: SemanticFailure;
  /** How many runs the search had made when it met this. */
  foundAt: number;
}

export interface SearchOptions {
  seconds: number;
  /** How long to look for other faults after the first. 3 unless given. */
  secondsAfterFailure?: number;
  /** A failure does not end the search before it has made so many runs. */
  leastRuns?: number;
  maxRuns?: number;
  /** Leaves failures as they were found. */
  skipsShrinking?: boolean;
  seed?: number;
  /** Search only these scenarios, exhaustively. Without them, scenarios are derived as the search goes. */
  scenarios?: Scenario[];
  /** The scenarios to begin with, such as the ones that the page lists. */
  first?: Scenario[];
  sample?: Sampler;
  /** The executor runs each call in a thread, and not in a task. */
  usesThreads?: boolean;
  signal?: AbortSignal;
  /** Called for each failing run, before any is shrunk. */
  onFailure?: (failure: Failure) => void;
  /** Called a few times a second. */
  onProgress?: (report: RaceReport) => void;
}

export interface ScenarioResult {
  scenario: Scenario;
  runs: number;
  /** The most severe verdict among its runs. */
  verdict: Verdict["kind"];
  /** How many of its conflicts ran in both orders. */
  conflictsCovered: number;
  /** Whether every order, and every placement in ticks, was run. Under threads, every schedule within the bounds. */
  isExhaustive: boolean;
}

export interface RaceReport {
  runs: number;
  verdicts: Record<Verdict["kind"], number>;
  /** The scenarios that were run, in that order, but for tours. */
  scenarios: ScenarioResult[];
  /** How many of the runs were of tours. */
  tours: number;
  /** Conflicts of partial-order scenarios, and those that ran in both orders. */
  conflicts: { covered: number; total: number };
  /** Whether no scenario and no schedule was left. */
  isExhaustive: boolean;
  /** One failure of each kind, the shortest first. */
  failures: Failure[];
  /** Runs in which the adapter went wrong, one for each message. */
  errors: (JudgedRun & { verdict: ConcretizationError })[];
  /** The operations that were never called while they would have to wait. */
  uncontested: string[];
  /** How many runs had two calls, threads or tasks under way at once. */
  overlaps: number;
  notes: string[];
}
