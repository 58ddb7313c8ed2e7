import type { Sandbox } from "../../../../runtime/sandbox";
import type { Dialect } from "../../../llm/concretise/dialect";
import type { ApiModel } from "../../../scenarios/model";
import type { Binding, Executor } from "../../../search/types";
import type { Target } from "../../backend";
import { literal } from "../export";
import { pythonExecutor, runLlmTest, traceLines } from "../python";
import EXAMPLE from "./example.py?raw";
import { PYTHON_HEADER, readPythonTest } from "./read";

export const PYTHON: Dialect = {
  language: "Python",
  callOf: ({ operation, args }) => `adapter.${operation}(${Object.values(args).map(literal).join(", ")})`,
  opening: (event, outcomes) => [
    PYTHON_HEADER,
    `run.expect(${event.id}, ${outcomes})`,
    `run.call(${event.id}, "${event.operation}", lambda: ${PYTHON.callOf(event)})`,
  ],
  idle: "await run.idle()",
  form: [
    "Write one function from these statements.",
    "run.expect(N, outcomes...) says how call N may end.",
    'run.call(N, "name", lambda: adapter.name(arguments)) starts call N as a task. Do not await it.',
    "run.cancel(N, target=M) is event N, which cancels call M.",
    "await run.idle() lets all tasks run. Leave it out between two events that conflict, so that they race.",
  ],
  needing: (needs) =>
    `give run.call needs={${needs.map(({ call, outcome }) => `${call}: ${literal(outcome)}`).join(", ")}}`,
  example: EXAMPLE,
  bans: "No import, class, try or assert.",
  read: readPythonTest,
};

export function pythonRig(
  sandbox: Sandbox,
  model: ApiModel,
  binding: Binding,
): Target & { executor: Executor } {
  return {
    dialect: PYTHON,
    executor: pythonExecutor(sandbox, model, binding),
    run: (scenario, test, signal) => runLlmTest(sandbox, model, binding, scenario, test, signal),
    traceLines: (trials, signal) => traceLines(sandbox, model, binding, trials, signal),
  };
}
