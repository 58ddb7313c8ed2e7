import type { ParsePython } from "../../paths/syntax/parser";
import type { ProjectFile } from "../../project/project";
import type { Dropped } from "../../project/text-file";
import type { ReplyOf } from "../../runtime/protocol";
import type { Sandbox } from "../../runtime/sandbox";
import type { Dialect } from "../llm/concretise/dialect";
import type { Trace } from "../oracle/trace";
import type { ConcretizationError } from "../oracle/verdict";
import type { ApiModel } from "../scenarios/model";
import type { Scenario } from "../scenarios/scenario";
import type { Executor, JudgedRun, SubjectBinding, Trial } from "../search/types";
import type { Cargo } from "./tokio/cargo";
import type { ParseRust } from "./tokio/parser";

/** One way of running scenarios against code. This part is always loaded, so keep it small. */
export interface RaceBackend {
  /** As users read it. */
  name: string;
  syntax: "python" | "rust";
  /** What the language calls the thing under test. */
  unit: string;
  extension: ".py" | ".rs";
  /** Matches the adapters and subjects, as the command is given them, that are of this backend. */
  names: RegExp;
  /** If not, it runs only where the host has its compiler. The page can then only export it, and no grader runs it. */
  isSandboxed: boolean;
  /** Each call runs in a thread, under a scheduler that may stop it between any two steps. */
  usesThreads?: true;
  /** The file that the adapter's own import names. */
  importedFile(binding: SubjectBinding): ProjectFile | undefined;
  /** The library that the adapter tests instead, with the page's words for it. */
  libraryOf(binding: SubjectBinding): { label: string; title: string; advice: string } | undefined;
  /** The files that the adapter needs, where Python's imports do not tell. */
  usedFiles?(binding: SubjectBinding): ProjectFile[];
  load(): Promise<BackendTools>;
}

/** What the page or the command lends to a backend. */
export interface BackendHost {
  sandbox: Sandbox;
  parse: ParsePython;
  loadRustParser(): Promise<ParseRust>;
  cargo?: Cargo;
}

/** The part of a backend that is loaded once it is used. */
export interface BackendTools {
  dialect: Dialect;
  /** How many runs a search makes even after a failure, if its time allows. */
  leastRuns?: number;
  /** Reads a file that the user chose as a subject. */
  readModule(file: Dropped, binding: SubjectBinding): ProjectFile;
  loadAnalyser(host: BackendHost): Promise<CodeAnalyser>;
  open(host: BackendHost, model: ApiModel, binding: SubjectBinding): RaceTarget;
  /** The file or the folder of the exported test of that name. */
  testPath(name: string): string;
  /** A stand-alone test of a run, as the text of one file or as the files of a folder. */
  exportTest(model: ApiModel, binding: SubjectBinding, run: JudgedRun, name: string): string | ProjectFile[];
  /** The subject's files that must lie beside an exported test. */
  filesBeside?(binding: SubjectBinding): ProjectFile[];
  testCommand: string;
}

/** What can be told from the code without running it. */
export interface CodeAnalyser {
  /** How many of the net's calls and observers the best class in a text has. */
  scoreSubject(model: ApiModel, text: string): number | undefined;
  /** A first adapter for the subject, with any file that it needs. */
  startingAdapter(
    model: ApiModel,
    binding: SubjectBinding,
    subject: ProjectFile | undefined,
  ): Partial<SubjectBinding>;
  checkAdapter?(model: ApiModel, adapter: string): string[];
}

/** The subject's source and its coverage. If there is only one trace, it tells its story. */
export type LineTrace = NonNullable<ReplyOf<"races">["watched"]> & { traces: Trace[] };

/** An adapter and its subject, opened on a host. */
export interface RaceTarget {
  dialect: Dialect;
  /** Absent where the host can only export. */
  executor?: Executor;
  /** Gives the trace of an LLM's test, or why it has none. It gives nothing for a sound test that cannot run here. */
  run(
    scenario: Scenario,
    test: string,
    signal?: AbortSignal,
  ): Promise<Trace | ConcretizationError | undefined>;
  traceLines?(trials: Trial[], signal?: AbortSignal): Promise<LineTrace>;
  close?(): void;
}

export type RunningTarget = RaceTarget & { executor: Executor };

/** The file under test, or an empty one to type into. There is none if the subject is a library. */
export function subjectFile(backend: RaceBackend, binding: SubjectBinding): ProjectFile | undefined {
  const { files, subject } = binding;
  const file = files.find(({ path }) => path === subject) ?? backend.importedFile(binding);
  return file ?? (backend.libraryOf(binding) ? undefined : (files[0] ?? emptySubject(backend)));
}

export function emptySubject({ extension }: Pick<RaceBackend, "extension">): ProjectFile {
  return { path: `my_api${extension}`, text: "" };
}
