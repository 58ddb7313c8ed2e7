import { escapeControls } from "../../../base/text/escapes";
import HARNESS from "../../../python/pathwise/races/harness.py?raw";
import { type Ending, endingsFor } from "../../oracle/allowed";
import type { ApiModel } from "../../scenarios/model";
import {
  type Argument,
  eventOf,
  type Scenario,
  type ScenarioEvent,
  type Schedule,
} from "../../scenarios/scenario";
import { testNameOf } from "../../search/findings";
import type { JudgedRun, SubjectBinding } from "../../search/types";
import { boundAdapter, contractOf } from "./python";

export function literal(value: Argument): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value);
}

function performing({ id, operation, args, target, needs }: ScenarioEvent): string {
  if (target !== undefined) return `run.cancel(${id}, target=${target})`;
  const values = Object.values(args).map(literal);
  const perform =
    values.length > 0 ? `lambda: adapter.${operation}(${values.join(", ")})` : `adapter.${operation}`;
  const needed = needs.map(({ call, outcome }) => `${call}: ${literal(outcome)}`).join(", ");
  return `run.call(${id}, "${operation}", ${perform}${needed && `, needs={${needed}}`})`;
}

/** The body of `async def scenario(run, adapter)`, which takes the same steps as `driver.py`. */
export function scheduleLines(scenario: Scenario, schedule: Schedule): string[] {
  return schedule.flatMap(({ event: id, gap }, at) => {
    const event = eventOf(scenario, id);
    const [action, awaits] = [performing(event), literal(event.awaits)];
    if (gap === "idle") return at === 0 ? [action] : ["await run.idle()", action];
    if (event.awaits.length === 0) return gap === 0 ? [action] : [`await run.ticks(${gap})`, action];
    if (gap === 0) return [`await run.after(${awaits}, then=lambda: ${action})`];
    return [`await run.ticks(${gap} - await run.after(${awaits}))`, action];
  });
}

function dictionary(ending: Ending): string {
  const entries = Object.entries(ending).map(
    ([key, text]) => `${/^\d/.test(key) ? key : literal(key)}: ${literal(text)}`,
  );
  return `{${entries.join(", ")}}`;
}

/** A pytest file that needs only Python 3.12 or later, and the subject. It holds the schedule and all that the net allows. */
export function exportTest(
  model: ApiModel,
  binding: SubjectBinding,
  run: JudgedRun,
  name = testNameOf(model, run),
): string {
  const { scenario, schedule, verdict, llmTest } = run;
  const docstring = (text: string) => escapeControls(text.replace(/[\\"]/g, "\\$&"));
  const found =
    verdict.kind === "semanticFailure" ? `\n\nWhen this was written: ${docstring(verdict.message)}` : "";
  // These are allowed only at the top of a file.
  const futures = /^from __future__ import .*\n/gm;
  const endings = endingsFor(model, run);
  const { refusals, ...contract } = contractOf(model);
  // A call that only its timeout wakes does end as the net allows, so the test holds that timeout back.
  if (verdict.kind === "semanticFailure" && verdict.operation && verdict.isWokenByTimeout)
    contract.untimed = [...contract.untimed, verdict.operation];
  const refused = Object.entries(refusals).map(([call, names]) => `${literal(call)}: ${literal(names)}`);
  const adapter = boundAdapter(binding);
  return [
    `"""${docstring(scenario.title)}${found}\n"""`,
    ...(adapter.match(futures) ?? []),
    "",
    adapter.replace(futures, "").trim(),
    "\n",
    llmTest ?? ["async def scenario(run, adapter):", ...scheduleLines(scenario, schedule)].join("\n    "),
    "\n",
    "# Each way in which the net lets it end: the outcome of each call, and what the observers then give.",
    ...(endings.some((ending) => Object.keys(ending).length === 0)
      ? ["# Here they cannot all be listed, so any will do."]
      : []),
    "ALLOWED = [",
    ...endings.map((ending) => `    ${dictionary(ending)},`),
    "]",
    "\n",
    `def ${name}():`,
    "    contract = Contract(",
    "        subject,",
    ...Object.entries(contract).map(([field, value]) => `        ${field}=${literal(value)},`),
    `        refusals={${refused.join(", ")}},`,
    "    )",
    "    Run(Adapter(), contract).check(scenario, ALLOWED)",
    "\n",
    "# The rest is the harness, which is the same in every such test.",
    "",
    HARNESS.replace(/^""".*"""\n+/, ""),
  ].join("\n");
}
