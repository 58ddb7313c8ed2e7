import type { ProjectFile } from "../../../project/project";

export interface Ended {
  /** Absent if the process succeeded. */
  failure?: string;
  stdout: string;
  stderr: string;
}

export interface Program {
  run(input: string, signal?: AbortSignal): Promise<Ended>;
  remove(): void;
}

export interface Diagnostic {
  /** Relative to the project's folder. */
  path: string;
  line: number;
  message: string;
}

/** Compiles a project. It throws a `UserError` if the fault is not in the code. */
export type Cargo = (files: ProjectFile[], signal?: AbortSignal) => Promise<Program | Diagnostic[]>;
