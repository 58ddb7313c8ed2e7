import type { Exchange } from "../../llm/exchange";
import type { Llm } from "../../llm/llm";
import type { Strategy } from "../prompting/strategies";
import type { TestsFile } from "../run/context";
import type { RunOptions } from "../run/run";
import type { SolverJob } from "../solver/solver";
import type { PythonModule } from "../syntax/parser";

export const GENERATORS = ["solver", "llm", "both"] as const;

export interface LlmJob {
  model: Llm;
  strategy: Strategy;
  /** Called again under the same title as a reply streams in, and once it is judged. */
  onExchange?: (exchange: Exchange, functionName: string) => void;
}

/** One press of Generate, or one `pathwise generate`. */
export interface Generation extends SolverJob {
  module: PythonModule;
  tests: TestsFile;
  /** Without one, only the solver writes tests. */
  llm?: LlmJob;
  useSolver: boolean;
  /** Whether to put stand-ins for what the source lacks into the tests first. */
  stub?: boolean;
  /** Whether to accept that the code now behaves otherwise than its generated tests say. */
  update?: boolean;
  /** Whether new tests take the place of generated ones that still pass. */
  rewrite?: boolean;
  onResults?: RunOptions["onProgress"];
}
