import type { CheckedTransition, Variable } from "../../nets/checked";
import { describeProblem, NetError, type Problem, type Transition } from "../../nets/net";
import { CANCELLED, OK } from "../oracle/trace";
import type { EventKind } from "./scenario";

/** The variable that ties a call that blocks to the transitions that go on with it. */
export const TASK = "task";

/** What a transition stands for in the API, as its `api` line says. */
export interface ApiRole {
  transition: CheckedTransition;
  kind: EventKind | "observe";
  operation: string;
  parameters: Variable[];
  /** The parameters that are new identities. */
  makes: string[];
  /** The subject may do this, and never has to. */
  isOptional: boolean;
  /** A word, or the variable that holds the result. Nothing if the call stays blocked. */
  outcome?: string | Variable;
  ending?: "returns" | "raises";
  /** How a call is refused when none of its transitions is enabled. */
  otherwise?: string;
  /** `else unknown`: the call is allowed when none of its transitions is enabled, and may then do anything. */
  isOpenEnded?: boolean;
}

const LINE =
  /^(may\s+)?(call|resume|cancel|observe)\s+([\p{IDS}_]\p{IDC}*)\s*(?:\(([^()]*)\))?\s*(?:(blocks)|(returns|raises)\s+(-?\p{IDC}+))?\s*(?:else\s+(?:raises\s+(\p{IDC}+)|(unknown)))?$/u;
const USAGE =
  "Write it like call put(item) blocks, call get returns item, call take else raises Empty, " +
  "resume put, cancel put, observe size returns n, or internal.";

export function apiMistake({ name, api = "" }: Transition, message: string): NetError {
  const problem: Problem = {
    element: { kind: "transition", name },
    field: "api",
    start: 0,
    end: api.length,
    message,
  };
  return new NetError(describeProblem(problem), problem);
}

/** A transition without an `api` line is a call of its own name, which takes nothing and returns at once. */
export function readApiRole(source: Transition, transition: CheckedTransition): ApiRole {
  const text = source.api?.trim() || `call ${source.name.replace(/\W/g, "_").replace(/^\d/, "_$&")}`;
  if (/^(may\s+)?internal$/.test(text)) {
    const isOptional = text !== "internal";
    return { transition, kind: "internal", operation: "", parameters: [], makes: [], isOptional };
  }
  const [, may, kind, operation, list = "", blocks, ending, result, otherwise, unknown] =
    text.match(LINE) ?? [];
  if (!kind || !operation) throw apiMistake(source, `This api line cannot be read. ${USAGE}`);
  const variable = (name?: string) => transition.variables.find((each) => each.name === name);
  const names = list.split(",").flatMap((name) => name.trim() || []);
  const parameters = names.map((name) => {
    const found = variable(name);
    if (!found) throw apiMistake(source, `The argument ${name} is no variable of this transition.`);
    return found;
  });
  if (kind !== "call" && (names.length > 0 || otherwise || unknown))
    throw apiMistake(source, "Only a call has arguments or an else.");
  if (kind === "observe" && ending !== "returns")
    throw apiMistake(source, "Say what is seen, as in observe size returns n.");
  if (kind === "observe" && transition.arcs.some((arc) => arc.kind !== "read" && arc.kind !== "inhibitor"))
    throw apiMistake(source, "An observer changes nothing, so it has only read and inhibitor arcs.");
  if ((blocks || kind === "resume" || kind === "cancel") && !variable(TASK))
    throw apiMistake(source, `This needs a variable ${TASK} that tells the blocked calls apart.`);
  const named = (ending === "returns" && variable(result)) || result;
  return {
    transition,
    kind: kind as ApiRole["kind"],
    operation,
    parameters,
    makes: names.filter((name) => new RegExp(`\\b${name}\\s*=\\s*fresh\\s*\\(`).test(source.variables ?? "")),
    isOptional: may !== undefined,
    outcome: blocks ? undefined : (named ?? (kind === "cancel" ? CANCELLED : OK)),
    ending: ending as ApiRole["ending"],
    otherwise,
    isOpenEnded: unknown !== undefined,
  };
}
