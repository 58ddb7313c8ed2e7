import type { ReplyChange } from "../../../llm/exchange";
import type { Reply } from "../../../llm/llm";
import type { ScenarioEvent } from "../../scenarios/scenario";

/** How a scenario's test is spelled in one language. */
export interface Dialect {
  language: string;
  /** The expression that performs a call. */
  callOf: (event: Pick<ScenarioEvent, "operation" | "args">) => string;
  /** The test's first line. */
  header: string;
  /** The statement that says how a call may end, and the one that starts it. */
  statementsOf: (event: ScenarioEvent, outcomes: string) => [expect: string, call: string];
  cancelOf: (id: number, target: number) => string;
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

/** Both languages spell these alike. */
export const USES_RUN = /\brun\.(call|expect|cancel)\(/;

export interface Definition {
  name: string;
  text: string;
  /** It may lack its end. */
  isCut: boolean;
}

/** A reply may repeat the prompt's first line of the test, and go on in another block. */
function hasBody(text: string): boolean {
  return text.split("run", 3).length > 2 || USES_RUN.test(text);
}

/** Takes the last test that is not cut short, since a reply may first repeat what it was shown. */
export function chooseTest<T extends Definition>(functions: T[]): T | undefined {
  const named = functions.filter(({ name, text }) => name === "scenario" && hasBody(text));
  const tests = named.length > 0 ? named : functions.filter(({ text }) => USES_RUN.test(text));
  return tests.findLast(({ isCut }) => !isCut) ?? tests.at(-1);
}
