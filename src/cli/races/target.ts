import type { Trace } from "../../races/oracle/trace";
import type { Scenario } from "../../races/scenarios/scenario";
import type { Binding, Executor, JudgedRun, Language } from "../../races/search/types";

/** The flags that say what is tested, and how it is driven. */
export interface TargetFlags {
  subject?: string;
  adapter?: string;
  variant?: string;
  with?: "adapter" | "llm";
  runNative?: boolean;
}

/** An adapter and its subject, ready to be run in their language. */
export interface Target {
  language: Language;
  binding: Binding;
  /** How many runs a search makes even after a failure, if its time allows. */
  leastRuns?: number;
  /** Starts Python, or compiles. */
  start(): Promise<Executor>;
  /** Runs a test that someone else wrote. Whatever is wrong with it is an `error` mark. */
  runForeign(scenario: Scenario, test: string, signal?: AbortSignal): Promise<Trace>;
  /** Where `write` puts the test of that name, within its folder. */
  testPath(name: string): string;
  write(folder: string, runs: JudgedRun[], names: string[]): void;
  close(): void;
}
