import { CannotRun } from "../../../../base/errors";
import type { Sandbox } from "../../../../runtime/sandbox";
import type { Dialect } from "../../../llm/concretise/dialect";
import type { ApiModel } from "../../../scenarios/model";
import type { SubjectBinding } from "../../../search/types";
import type { RunningTarget } from "../../backend";
import { literal } from "../pytest-file";
import { pythonExecutor, runTrials } from "../python";
import EXAMPLE from "./example.py?raw";
import { PYTHON_HEADER, readPythonTest } from "./read";

export const PYTHON: Dialect = {
  language: "Python",
  callOf: ({ operation, args }) => `adapter.${operation}(${Object.values(args).map(literal).join(", ")})`,
  header: PYTHON_HEADER,
  cancelOf: (id, target) => `run.cancel(${id}, target=${target})`,
  statementsOf: (event, outcomes) => [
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
  binding: SubjectBinding,
  usesThreads = false,
): RunningTarget {
  return {
    dialect: PYTHON,
    executor: pythonExecutor(sandbox, model, binding, usesThreads),
    // Whatever is wrong with the test is an `error` entry of its trace.
    async run(scenario, test, signal) {
      if (usesThreads)
        throw new CannotRun(
          "An LLM can write the test of a scenario for tasks or for Rust, but not for threads.",
        );
      const trials = [{ scenario, schedule: [] }];
      return (await runTrials(sandbox, model, binding, trials, { test, signal })).traces[0] ?? [];
    },
    async traceLines(trials, signal) {
      const { watched, traces } = await runTrials(sandbox, model, binding, trials, {
        watch: true,
        usesThreads,
        signal,
      });
      if (!watched) throw new CannotRun("The subject has no Python source to show.");
      return { ...watched, traces };
    },
  };
}
