import { fenced } from "../../../llm/repair-loop";
import { allowedOutcomes, SKIPPED } from "../../oracle/allowed";
import { OK } from "../../oracle/trace";
import type { ConcretizationError } from "../../oracle/verdict";
import type { ApiModel } from "../../scenarios/model";
import { eventOf, isPerformed, type Scenario, type ScenarioEvent } from "../../scenarios/scenario";
import type { Dialect } from "./dialect";

type Listed = Pick<ScenarioEvent, "id" | "operation" | "args" | "target"> & {
  outcomes: string[];
  remark?: string;
};

/** The events of the worked example. Each dialect has their test. */
const EXAMPLE: Listed[] = [
  { id: 1, operation: "open", args: { size: 2, colour: "red" }, outcomes: [OK] },
  { id: 2, operation: "take", args: {}, outcomes: ["7", "cancelled"] },
  { id: 3, operation: "give", args: { item: 7 }, outcomes: [OK] },
  { id: 5, operation: "take", args: {}, target: 2, outcomes: [] },
];

function quoted(outcomes: string[] = []): string {
  return outcomes.map((each) => JSON.stringify(each)).join(", ");
}

function eventLine(dialect: Dialect, event: Listed): string {
  if (event.target !== undefined) return `Event ${event.id}: cancel event ${event.target}`;
  return `Event ${event.id}: ${dialect.callOf(event)}, expect ${quoted(event.outcomes)}${event.remark ?? ""}`;
}

/** The performed events that come straight before this one. */
function predecessors(scenario: Scenario, { after }: ScenarioEvent): number[] {
  return after.filter((id) => !after.some((other) => eventOf(scenario, other).after.includes(id)));
}

/** Such as `1 < 2 < 4; 1 < 3`. */
function orderOf(scenario: Scenario): string {
  const chains: number[][] = [];
  for (const event of scenario.events.filter(isPerformed))
    for (const id of predecessors(scenario, event)) {
      const chain = chains.find((each) => each.at(-1) === id);
      if (chain) chain.push(event.id);
      else chains.push([id, event.id]);
    }
  return chains.map((chain) => chain.join(" < ")).join("; ") || "any";
}

function resourcesOf(model: ApiModel, { events }: Scenario): string {
  const made = events.flatMap(({ id, kind, operation, args }) => {
    const names = kind === "call" ? model.operations.get(operation)?.calls.flatMap(({ makes }) => makes) : [];
    return [...new Set(names)].map((name) => `${name} ${args[name]}, which event ${id} makes`);
  });
  return [`the ${model.net.source.name || "API"} inside the adapter`, ...made].join("; ");
}

/** SyncPetri's typed prompt. What is the same for every scenario comes first, where a server can cache it. */
export function scenarioPrompt(
  dialect: Dialect,
  model: ApiModel,
  scenario: Scenario,
  complaints: string[] = [],
): string {
  const allowed = allowedOutcomes(model, scenario);
  const performed = scenario.events.filter(isPerformed);
  const events = performed.map((event) => {
    const outcomes = allowed.get(event.id) ?? [];
    const remark = outcomes.includes(SKIPPED)
      ? `\n  It may lack its resource, so ${dialect.needing(event.needs)}.`
      : "";
    return eventLine(dialect, { ...event, outcomes, remark });
  });
  const waiting = performed.filter(({ awaits }) => awaits.length > 0).map(({ id }) => id);
  const conflicts = scenario.conflicts.map(({ from, to }) => `${from} and ${to}`).join("; ");
  const opening = performed
    .slice(0, 1)
    .flatMap((first) => [dialect.header, ...dialect.statementsOf(first, quoted(allowed.get(first.id)))]);
  return [
    `Turn a scenario of a concurrent API into a test in ${dialect.language}.`,
    "",
    "## Form",
    ...dialect.form,
    "",
    "## Bans",
    `Perform each event once, under its own number. Add no event, keep the order, and expect no other outcome. ${dialect.bans}`,
    "",
    "## Example scenario",
    "Events, and the observations to expect:",
    ...EXAMPLE.map((event) => eventLine(dialect, event)),
    "Order: 1 < 2 < 3; 2 < 5",
    "Conflicts: 3 and 5",
    "",
    "## Its test",
    fenced(dialect.language.toLowerCase(), dialect.example),
    "",
    "## Scenario",
    `Resources: ${resourcesOf(model, scenario)}.`,
    "Events, and the observations to expect:",
    ...events,
    `Order: ${orderOf(scenario)}`,
    ...(waiting.length > 0
      ? [`These wait for a call to end, so put ${dialect.idle} before each: ${waiting.join(", ")}`]
      : []),
    `Conflicts: ${conflicts || "none"}`,
    "",
    ...(complaints.length > 0 ? ["## Mistakes of earlier attempts, to avoid", ...complaints, ""] : []),
    "## Its test",
    `Finish this function, so that it performs events ${performed.map(({ id }) => id).join(", ")} of this scenario. Reply with the whole function in one code block, and nothing else.`,
    fenced(dialect.language.toLowerCase(), [...opening, dialect.idle].join("\n    ")),
  ].join("\n");
}

/**
 * The statements that a refused test lacks. A refusal names only the first fault, and a small model that is told
 * of one makes the next. It is left to put these in order, and to say where tasks run.
 */
export function omissionsOf(dialect: Dialect, model: ApiModel, scenario: Scenario, test: string): string[] {
  const allowed = allowedOutcomes(model, scenario);
  const bare = (code: string): string => code.replace(/\s/g, "").replaceAll("'", '"');
  const wanted = scenario.events.filter(isPerformed).flatMap((event) => {
    if (event.target !== undefined) return dialect.cancelOf(event.id, event.target);
    const outcomes = allowed.get(event.id) ?? [];
    // A call that may lack its resource takes more, as its event's line says.
    return dialect.statementsOf(event, quoted(outcomes)).slice(0, outcomes.includes(SKIPPED) ? 1 : 2);
  });
  const lacking = wanted.filter((statement) => !bare(test).includes(bare(statement)));
  return lacking.length > 0
    ? ["The last attempt lacked these statements. Write each just so:", ...lacking]
    : [];
}

/** The refusal, with the test's lines that it speaks of. Shown a whole test, a small model copies it, fault and all. */
export function complaintOf(test: string, { message }: ConcretizationError): string {
  const lines = test.split("\n");
  const line = lines[Number(message.match(/(?:\bon line|\bLine) (\d+)/)?.[1]) - 1];
  const event = message.match(/\bevent (\d+)/i)?.[1];
  const quoted = line
    ? [line]
    : lines.filter((each) => each.match(/\brun\.\w+\((\d+),/)?.[1] === (event ?? ""));
  return [message, ...quoted.slice(0, 4).map((each) => `It had: ${each.trim().slice(0, 200)}`)].join("\n");
}
