import HARNESS from "../../../python/pathwise/races/harness.py?raw";
import PROGRAM_HARNESS from "../../../python/pathwise/races/program_harness.py?raw";
import { endingsFor } from "../../oracle/allowed";
import { type ApiModel, isOpenEnded } from "../../scenarios/model";
import { eventOf, type Scenario, type ScenarioEvent, type Schedule } from "../../scenarios/scenario";
import { switchesOf } from "../../scenarios/switches";
import { testNameOf } from "../../search/findings";
import type { JudgedRun, SubjectBinding } from "../../search/types";
import { literal, pytestFile } from "./pytest-file";

export function performing(
  { id, operation, args, target, needs, holder }: ScenarioEvent,
  hasHolder: boolean,
): string {
  if (target !== undefined) return `run.cancel(${id}, target=${target})`;
  const values = Object.values(args).map(literal);
  const perform =
    values.length > 0 ? `lambda: adapter.${operation}(${values.join(", ")})` : `adapter.${operation}`;
  const needed = needs.map(({ call, outcome }) => `${call}: ${literal(outcome)}`).join(", ");
  return `run.call(${id}, "${operation}", ${perform}${needed && `, needs={${needed}}`}${hasHolder && holder ? `, holder=${holder}` : ""})`;
}

/** The body of `async def scenario(run, adapter)`, which takes the same steps as `playing.py`. */
export function scheduleLines(scenario: Scenario, schedule: Schedule, hasHolders = false): string[] {
  return schedule.flatMap(({ event: id, gap }, at) => {
    const event = eventOf(scenario, id);
    const [action, awaits] = [performing(event, hasHolders), literal(event.awaits)];
    if (gap === "idle") return at === 0 ? [action] : ["await run.idle()", action];
    if (event.awaits.length === 0) return gap === 0 ? [action] : [`await run.ticks(${gap})`, action];
    if (gap === 0) return [`await run.after(${awaits}, then=lambda: ${action})`];
    return [`await run.ticks(${gap} - await run.after(${awaits}))`, action];
  });
}

/** A pytest file that needs only Python 3.12 or later, and the subject. It holds the schedule and all that the net allows. */
export function exportTest(
  model: ApiModel,
  binding: SubjectBinding,
  run: JudgedRun,
  name = testNameOf(model, run),
): string {
  const { scenario, schedule, llmTest } = run;
  const isProgram = /^\s+is_program = True\b/m.test(binding.adapter);
  const late = switchesOf(schedule).map(
    ({ thread, at, visit }) => `(${literal(thread)}, ${literal(at)}, ${visit})`,
  );
  const header = `${isProgram ? "" : "async "}def scenario(run, adapter):`;
  return pytestFile(model, binding, run, {
    scenario: llmTest ?? [header, ...scheduleLines(scenario, schedule, isOpenEnded(model))].join("\n    "),
    endings: endingsFor(model, run),
    test: (contract) => [
      `def ${name}():`,
      "    contract = Contract(",
      "        subject,",
      ...contract,
      "    )",
      ...(isProgram
        ? [
            "    # These sleeps last longer than the others.",
            `    ProgramRun(Adapter(), contract, [${late.join(", ")}]).check(scenario, ALLOWED)`,
          ]
        : ["    Run(Adapter(), contract).check(scenario, ALLOWED)"]),
    ],
    harness: [HARNESS, ...(isProgram ? [PROGRAM_HARNESS] : [])],
  });
}
