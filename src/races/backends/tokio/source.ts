import {
  type Argument,
  eventOf,
  type Scenario,
  type ScenarioEvent,
  type Schedule,
} from "../../scenarios/scenario";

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

/** One call of the harness's `Run`: an event to start, or another method's name with its arguments. */
type HarnessCall = ScenarioEvent | [method: string, ...args: (number | number[])[]];

function stepsOf(scenario: Scenario, schedule: Schedule): HarnessCall[] {
  return schedule.flatMap(({ event: id, gap }, at) => {
    const event = eventOf(scenario, id);
    const { awaits, target } = event;
    const steps: HarnessCall[] = [];
    if (gap === "idle" && at > 0) steps.push(["idle"]);
    if (gap !== "idle" && awaits.length > 0) steps.push(["after", awaits]);
    if (gap !== "idle" && gap > 0) steps.push(["ticks", gap]);
    return [...steps, target === undefined ? event : ["cancel", id, target]];
  });
}

function statement(step: HarnessCall): string {
  if (!Array.isArray(step)) return `run.call(${step.id}, ${rustCall(step)}${rustNeeds(step.needs)});`;
  const [method, ...args] = step;
  return `run.${method}(${args.map((each) => (Array.isArray(each) ? `[${each.join(", ")}]` : each)).join(", ")});`;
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

function stepWords(step: HarnessCall): string {
  if (Array.isArray(step))
    return step.map((each) => (Array.isArray(each) ? listWords(each) : each)).join(" ");
  const { id, operation, args, needs } = step;
  const needed = listWords(needs.map(({ call, outcome }) => `${call} ${textWords(outcome)}`));
  return `call ${id} ${textWords(operation)} ${listWords(Object.values(args).map(valueWords))} ${needed}`;
}

/** The same steps, as `feed.rs` reads them. */
export function feedLine(scenario: Scenario, schedule: Schedule): string {
  return stepsOf(scenario, schedule).map(stepWords).join(" ");
}
