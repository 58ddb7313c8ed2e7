import type { ProjectFile } from "../../project/project";
import type { Trace } from "../oracle/trace";
import type { ConcretizationError, SemanticFailure, Verdict } from "../oracle/verdict";
import type { Scenario } from "../scenarios/scenario";
import type { Schedule } from "../scenarios/schedule";

export interface Trial {
  scenario: Scenario;
  schedule: Schedule;
}

/** Runs trials against a subject, in whatever language, and gives a trace for each, or for the first few. It may be called again before it has answered. */
export type Executor = (trials: Trial[], signal?: AbortSignal) => Promise<Trace[]>;

/** An adapter in Python, and what it tests. */
export interface PythonBinding {
  /** It imports what it tests with a line `import X as subject`. */
  adapter: string;
  /** The modules that it may import. */
  files: ProjectFile[];
  /** The path of one of them, which then stands in for X. */
  subject?: string;
}

/** An adapter in Rust, and what it tests. It names that with a line `use PATH as subject;`. */
export interface RustBinding extends PythonBinding {
  /** The version of Tokio, if not the default. */
  tokio?: string;
}

export type Language = "python" | "rust";
export type Binding = PythonBinding | RustBinding;

export interface JudgedRun extends Trial {
  trace: Trace;
  verdict: Verdict;
  /** The text of its test, if that was not made from the adapter. */
  foreign?: string;
}

/** Shrunk, once the search has ended. */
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
  /** Only these, each to the end of its schedules. Without them, scenarios are derived as the search goes. */
  scenarios?: Scenario[];
  /** Those to begin with, such as the ones that the page lists. */
  first?: Scenario[];
  /** `random` is the baseline of the benchmark. */
  schedules?: "shaped" | "random";
  signal?: AbortSignal;
  /** Called a few times a second. */
  onProgress?: (report: RaceReport) => void;
}

export interface ScenarioResult {
  scenario: Scenario;
  runs: number;
  /** Its worst. */
  verdict: Verdict["kind"];
  /** How many of its conflicts ran in both orders. */
  conflictsCovered: number;
  /** Whether every order, and every placement in ticks, was run. */
  isExhaustive: boolean;
}

export interface RaceReport {
  runs: number;
  verdicts: Record<Verdict["kind"], number>;
  /** Those that were run, in that order. */
  scenarios: ScenarioResult[];
  /** Conflicts of partial-order scenarios, and those that ran in both orders. */
  conflicts: { covered: number; total: number };
  /** Whether no scenario and no schedule was left. */
  isExhaustive: boolean;
  /** One of each kind, the shortest first. */
  failures: Failure[];
  /** One of each message. */
  errors: (JudgedRun & { verdict: ConcretizationError })[];
  /** The operations that were never called while they would have to wait. */
  uncontested: string[];
  notes: string[];
}
