import type { Reply } from "../../../llm/llm";
import type { ReplyChange } from "../../../llm/records";
import type { ScenarioEvent } from "../../scenarios/scenario";

/** How a scenario's test is spelled in one language. */
export interface Dialect {
  language: string;
  /** The expression that performs a call. */
  callOf: (event: Pick<ScenarioEvent, "operation" | "args">) => string;
  /** The test's first line, and the statements of its first event. */
  opening: (event: ScenarioEvent, outcomes: string) => string[];
  /** The statement that goes on until nothing is left to run. */
  idle: string;
  /** What each of the harness's statements does. */
  form: string[];
  /** How to skip a call whose resource was not made. */
  needing: (needs: ScenarioEvent["needs"]) => string;
  /** The test of the prompt's worked example. */
  example: string;
  bans: string;
  /** The test in a reply, or nothing. */
  read: (reply: Pick<Reply, "text" | "isCut">, changes: ReplyChange[]) => string;
}
