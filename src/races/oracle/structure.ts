import type { ApiModel } from "../scenarios/model";
import { eventOf, isPerformed, type Scenario, type ScenarioEvent } from "../scenarios/scenario";
import { allowedOutcomes } from "./allowed";
import type { Trace, TraceEntry } from "./trace";
import { type ConcretizationError, type Finding, refusal, type StructuralFault } from "./verdict";

type EventEntry = Extract<TraceEntry, { event: number }>;

const NAMED_FAULT = /^(missing|doubled|invented|relaxed|weakened|crashed): (.*)/;

export function nameEvent({ id, label }: ScenarioEvent): string {
  return `${id} (${label})`;
}

export function firstMissing({ events }: Scenario, performed: { has(id: number): boolean }): Finding {
  const event = events.find((each) => isPerformed(each) && !performed.has(each.id));
  return event && ["missing", `Event ${nameEvent(event)} is never performed.`];
}

export function firstWithoutExpectation({ events }: Scenario, expected: Set<number>): Finding {
  const call = events.find(({ id, kind }) => kind === "call" && !expected.has(id));
  return call && ["weakened", `The test does not say which outcomes it expects of event ${nameEvent(call)}.`];
}

/** Follows a trace entry by entry, and says where it is not a run of the scenario. */
class StructureCheck {
  private readonly begun = new Map<number, "start" | "skip">();
  private readonly outcomes = new Map<number, string>();
  private readonly expected = new Set<number>();
  /** Whether the loop has been idle since the last event. */
  private isIdle = false;

  constructor(
    private readonly model: ApiModel,
    private readonly scenario: Scenario,
  ) {}

  read(entry: TraceEntry): Finding {
    if (entry.kind === "error") {
      const [, fault = "crashed", text = entry.text] = entry.text.match(NAMED_FAULT) ?? [];
      return [fault as StructuralFault, text || "The test went wrong."];
    }
    if (entry.kind === "idle") this.isIdle = true;
    if (entry.kind === "look" && !this.model.observers.has(entry.operation))
      return ["invented", `The net has no observer ${entry.operation}.`];
    if (entry.kind === "look" && !this.isIdle)
      return ["relaxed", `${entry.operation} was observed before the loop was idle.`];
    if (!("event" in entry)) return undefined;
    const event = this.scenario.events[entry.event - 1];
    if (!event || !isPerformed(event))
      return [
        "invented",
        `The test marks an event ${entry.event}, which the scenario does not ask it to perform.`,
      ];
    if (entry.kind === "unoffered")
      return ["crashed", `The subject does not offer event ${nameEvent(event)}.`];
    if (entry.kind === "expect") return this.expect(event, entry);
    return entry.kind === "end" ? this.end(event, entry) : this.begin(event, entry);
  }

  private begin(event: ScenarioEvent, { kind, text }: EventEntry): Finding {
    const { id, after, awaits, needs, target, operation } = event;
    const name = () => `Event ${nameEvent(event)}`;
    const other = (id: number) => `event ${nameEvent(eventOf(this.scenario, id))}`;
    if (this.begun.has(id)) return ["doubled", `${name()} is performed twice.`];
    if (kind === "start" && text && text !== (target === undefined ? operation : "cancel"))
      return ["invented", `${name()} is marked as ${text}, which is something else.`];
    const early = after.find((each) => !this.begun.has(each));
    if (early) return ["relaxed", `${name()} must come after ${other(early)}.`];
    const isOpen = (call: number) => this.begun.get(call) === "start" && !this.outcomes.has(call);
    const open = this.isIdle ? undefined : awaits.find(isOpen);
    if (open) return ["relaxed", `${name()} must wait until ${other(open)} has ended, or the loop is idle.`];
    const isPossible =
      needs.every(({ call, outcome }) => this.outcomes.get(call) === outcome) &&
      (target === undefined || isOpen(target));
    if (kind === "skip" && isPossible)
      return ["missing", `${name()} is skipped, though it could be performed.`];
    if (kind === "start" && !isPossible && target === undefined)
      return ["relaxed", `${name()} is performed without the resource that it needs.`];
    this.begun.set(id, kind as "start" | "skip");
    if (kind === "start") this.isIdle = false;
    return undefined;
  }

  private end(event: ScenarioEvent, { text }: EventEntry): Finding {
    const name = () => `Event ${nameEvent(event)}`;
    if (event.kind !== "call") return ["invented", `${name()} is no call, and has no end of its own.`];
    if (this.outcomes.has(event.id)) return ["doubled", `${name()} ends twice.`];
    if (this.begun.get(event.id) !== "start")
      return ["missing", `${name()} ends, but its start is not marked.`];
    this.outcomes.set(event.id, text);
    return undefined;
  }

  private expect(event: ScenarioEvent, { text }: EventEntry): Finding {
    const allowed = allowedOutcomes(this.model, this.scenario).get(event.id);
    const extra = text.split("|").find((outcome) => allowed && !allowed.includes(outcome.trim()));
    this.expected.add(event.id);
    if (extra === undefined) return undefined;
    return [
      "weakened",
      `The test lets event ${nameEvent(event)} end in ${extra || '""'}. Allowed: ${allowed?.join(", ")}.`,
    ];
  }

  finish(isLlmTest: boolean): Finding {
    const missing = firstMissing(this.scenario, this.begun);
    if (missing) return missing;
    if (!this.isIdle) return ["crashed", "The test must end by going on until the loop is idle."];
    return isLlmTest ? firstWithoutExpectation(this.scenario, this.expected) : undefined;
  }
}

/** The oracle's first layer. A test that an LLM wrote must also state what it expects. */
export function checkStructure(
  model: ApiModel,
  scenario: Scenario,
  trace: Trace,
  isLlmTest = false,
): ConcretizationError | undefined {
  const check = new StructureCheck(model, scenario);
  const isCutShort = trace.some(({ kind }) => kind === "broken" || kind === "stuck");
  let finding: Finding;
  for (const entry of trace) finding ??= check.read(entry);
  if (finding?.[0] === "relaxed" && !isCutShort && trace.every(({ kind }) => kind !== "error")) {
    // An event that never comes is missing, and not late.
    const marked = new Set(
      trace.flatMap((entry) => (entry.kind === "start" || entry.kind === "skip" ? [entry.event] : [])),
    );
    finding = firstMissing(scenario, marked) ?? finding;
  }
  if (!isCutShort) finding ??= check.finish(isLlmTest);
  return finding && refusal(...finding);
}
