import { type Argument, eventOf, type Scenario, type ScenarioEvent } from "../../scenarios/scenario";
import type { Schedule } from "../../scenarios/schedule";

const KEYWORDS = new Set(
  `abstract as async await become box break const continue do dyn else enum extern false final fn for gen if
  impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type
  typeof unsafe unsized use virtual where while yield`.split(/\s+/),
);
const NEVER_RAW = new Set(["_", "crate", "self", "Self", "super"]);

/** A name of the net's as an identifier: `match` is `r#match`, and `self` is `self_`. */
export function rustName(name: string): string {
  const word = name.replace(/\W/g, "_").replace(/^\d/, "_$&");
  return KEYWORDS.has(word) ? `r#${word}` : NEVER_RAW.has(word) ? `${word}_` : word;
}

/** All in ASCII, so nothing in it can end the literal or mislead a reader. */
export function rustString(text: string): string {
  const escaped = text.replace(/["\\]|[^ -~]/gu, (character) => {
    if (character === '"' || character === "\\") return `\\${character}`;
    return `\\u{${/\p{Cs}/u.test(character) ? "fffd" : character.codePointAt(0)?.toString(16)}}`;
  });
  return `"${escaped}"`;
}

/** A line comment, which only a line's end can close. */
export function rustComment(text: string): string {
  return `// ${text.replace(/[\s\p{C}]+/gu, " ").trim()}`;
}

function literal(value: Argument): string {
  if (Array.isArray(value)) return `list![${value.map(literal).join(", ")}]`;
  if (typeof value === "number" && value !== (value | 0)) return `${value}_i64`;
  return typeof value === "string" ? rustString(value) : `${value}`;
}

/** Such as `adapter.send(1)`. */
export function rustCall({ operation, args }: Pick<ScenarioEvent, "operation" | "args">): string {
  return `adapter.${rustName(operation)}(${Object.values(args).map(literal).join(", ")})`;
}

/** What follows a call that is skipped without its resources, such as `.needs(2, "ok")`. */
export function rustNeeds(needs: ScenarioEvent["needs"]): string {
  return needs.map(({ call, outcome }) => `.needs(${call}, ${rustString(outcome)})`).join("");
}

/** One call of the harness's `Run`. */
type Step =
  | { verb: "idle" }
  | { verb: "ticks"; count: number }
  | { verb: "after"; calls: number[] }
  | { verb: "cancel"; id: number; target: number }
  | { verb: "call"; event: ScenarioEvent };

function stepsOf(scenario: Scenario, schedule: Schedule): Step[] {
  return schedule.flatMap(({ event: id, gap }, at) => {
    const event = eventOf(scenario, id);
    const { awaits, target } = event;
    const steps: Step[] = [];
    if (gap === "idle" && at > 0) steps.push({ verb: "idle" });
    if (gap !== "idle" && awaits.length > 0) steps.push({ verb: "after", calls: awaits });
    if (gap !== "idle" && gap > 0) steps.push({ verb: "ticks", count: gap });
    return [...steps, target === undefined ? { verb: "call", event } : { verb: "cancel", id, target }];
  });
}

function statement(step: Step): string {
  if (step.verb === "idle") return "run.idle();";
  if (step.verb === "ticks") return `run.ticks(${step.count});`;
  if (step.verb === "after") return `run.after([${step.calls.join(", ")}]);`;
  if (step.verb === "cancel") return `run.cancel(${step.id}, ${step.target});`;
  return `run.call(${step.event.id}, ${rustCall(step.event)}${rustNeeds(step.event.needs)});`;
}

/** The body of `fn scenario(run: &mut Run, adapter: &Api)`. */
export function scenarioLines(scenario: Scenario, schedule: Schedule): string[] {
  return stepsOf(scenario, schedule).map(statement);
}

const encoder = new TextEncoder();
const listWords = (items: (string | number)[]): string => [items.length, ...items].join(" ");
const textWords = (text: string): string => listWords([...encoder.encode(text)]);

function valueWords(value: Argument): string {
  if (Array.isArray(value)) return `list ${listWords(value.map(valueWords))}`;
  if (typeof value === "string") return `text ${textWords(value)}`;
  return `${typeof value === "number" ? "int" : "bool"} ${value}`;
}

function stepWords(step: Step): string {
  if (step.verb === "idle") return "idle";
  if (step.verb === "ticks") return `ticks ${step.count}`;
  if (step.verb === "after") return `after ${listWords(step.calls)}`;
  if (step.verb === "cancel") return `cancel ${step.id} ${step.target}`;
  const { id, operation, args, needs } = step.event;
  const needed = listWords(needs.map(({ call, outcome }) => `${call} ${textWords(outcome)}`));
  return `call ${id} ${textWords(operation)} ${listWords(Object.values(args).map(valueWords))} ${needed}`;
}

/** The same steps, as `feed.rs` reads them. */
export function feedLine(scenario: Scenario, schedule: Schedule): string {
  return stepsOf(scenario, schedule).map(stepWords).join(" ");
}
