import type { Node } from "web-tree-sitter";
import { allowedOutcomes, SKIPPED } from "../../oracle/allowed";
import { firstMissing, firstWithoutExpectation, nameEvent } from "../../oracle/structure";
import { type ConcretizationError, type Finding, refusal } from "../../oracle/verdict";
import type { ApiModel } from "../../scenarios/model";
import { eventOf, isPerformed, type Scenario, type ScenarioEvent } from "../../scenarios/scenario";
import { isComment, itemsOf, lineOf, type ParseRust, syntaxErrorIn } from "./parser";
import { rustCall, rustNeeds } from "./source";

const SIGNATURE = "fn scenario(run: &mut Run, adapter: &Api)";
const MAX_CHARACTERS = 40_000;
/** Without these and the macros, a test can name only the harness and Rust's prelude, which reach nothing outside. */
const BANNED = new Set(
  "unsafe extern use mod std core alloc tokio crate super # loop while for return async await macro_rules impl".split(
    " ",
  ),
);
const MACROS = new Set(["list", "vec", "assert", "assert_eq", "assert_ne"]);

/** The leaves of a tree, with each literal whole and no comments. */
function tokensOf(root: Node): Node[] {
  const tokens: Node[] = [];
  const left = [root];
  for (let node = left.pop(); node; node = left.pop()) {
    if (isComment(node)) continue;
    if (node.childCount === 0 || node.type.endsWith("_literal")) tokens.push(node);
    else left.push(...node.children.toReversed());
  }
  return tokens;
}

function banned(root: Node): Finding {
  const tokens = tokensOf(root);
  for (const [at, token] of tokens.entries()) {
    const word = token.text.replace(/^r#(?=\w)|(?<=^macro_rules)!$/, "");
    // A method of the net's may have any name.
    if (tokens[at - 1]?.text === "." && word !== "await" && tokens[at + 1]?.text === "(") continue;
    const isMacro = token.type.endsWith("identifier") && tokens[at + 1]?.text === "!";
    if (BANNED.has(word) || (isMacro && !MACROS.has(word))) {
      const what = word === "#" ? "an attribute" : `${word}${isMacro ? "!" : ""}`;
      return ["crashed", `Line ${lineOf(token)}: a test may not have ${what}. Use only run and adapter.`];
    }
  }
  return undefined;
}

interface MethodCall {
  receiver: Node;
  method: string;
  args: Node[];
}

function methodCall(node: Node | undefined): MethodCall | undefined {
  const callee = node?.type === "call_expression" ? node.childForFieldName("function") : undefined;
  const receiver = callee?.type === "field_expression" && callee.childForFieldName("value");
  if (!receiver) return undefined;
  const method = callee.childForFieldName("field")?.text ?? "";
  return { receiver, method, args: itemsOf(node?.childForFieldName("arguments")) };
}

function numberOf(node: Node | undefined): number | undefined {
  return node?.type === "integer_literal" ? Number(node.text.replace(/_|[iu](\d+|size)$/g, "")) : undefined;
}

function spelling(node: Node): string {
  const tokens = tokensOf(node).map((token) => `${numberOf(token) ?? token.text}`);
  return tokens.join("").replace(/,(?=[)\]])/g, "");
}

/** Follows the calls on `run` in the order of the text, as the oracle's first layer follows a trace. */
class TestReader {
  private readonly performed = new Set<number>();
  private readonly expected = new Set<number>();
  private readonly awaited = new Set<number>();
  private lateness: Finding;

  constructor(
    private readonly model: ApiModel,
    private readonly scenario: Scenario,
    private readonly spell: (code: string) => string,
  ) {}

  read({ method, args }: MethodCall, line: number): Finding {
    if (method === "idle") for (const id of this.performed) this.awaited.add(id);
    if (method === "after")
      for (const token of args.flatMap(tokensOf)) {
        const id = numberOf(token) ?? 0;
        if (this.performed.has(id)) this.awaited.add(id);
      }
    if (method !== "call" && method !== "cancel" && method !== "expect") return undefined;
    const id = numberOf(args[0]);
    if (id === undefined || !args[1])
      return ["crashed", `Line ${line}: run.${method} takes an event's number, and one more argument.`];
    const event = this.scenario.events[id - 1];
    if (!event || !isPerformed(event))
      return ["invented", `Line ${line}: the scenario does not ask the test to perform an event ${id}.`];
    return method === "expect" ? this.expect(event, args[1]) : this.perform(event, method, args[1], line);
  }

  private expect(event: ScenarioEvent, list: Node): Finding {
    const allowed = allowedOutcomes(this.model, this.scenario).get(event.id);
    const texts = tokensOf(list).filter(({ type }) => type.endsWith("_literal"));
    const spelt = new Set(allowed?.flatMap((outcome) => [outcome, JSON.stringify(outcome)]));
    // One with an escape is left to the run.
    const extra = texts.find(({ text }) => allowed && !spelt.has(text) && !text.includes("\\"));
    this.expected.add(event.id);
    return (
      extra && [
        "weakened",
        `The test lets event ${nameEvent(event)} end in ${extra.text}. Allowed: ${allowed?.join(", ")}.`,
      ]
    );
  }

  private perform(event: ScenarioEvent, method: string, argument: Node, line: number): Finding {
    const { id, target, after, awaits } = event;
    const name = `Event ${nameEvent(event)}`;
    const other = (id: number) => `event ${nameEvent(eventOf(this.scenario, id))}`;
    if (this.performed.has(id)) return ["doubled", `${name} is performed twice.`];
    let made = argument;
    const given = new Set<string>();
    for (let call = methodCall(made); call?.method === "needs" && methodCall(call.receiver); ) {
      given.add(`.needs(${call.args.map(spelling).join()})`);
      made = call.receiver;
      call = methodCall(made);
    }
    const [verb, wanted] = target === undefined ? ["call", rustCall(event)] : ["cancel", `${target}`];
    if (method !== verb || spelling(made) !== this.spell(wanted))
      return ["invented", `Line ${line}: event ${id} is run.${verb}(${id}, ${wanted}), and not this.`];
    const unfit = this.checkNeeds(event, given, line);
    if (unfit) return unfit;
    const early = after.find((each) => !this.performed.has(each));
    if (early) this.lateness ??= ["relaxed", `${name} must come after ${other(early)}.`];
    const isOpen = (call: number) =>
      eventOf(this.scenario, call).outcome === undefined && !this.awaited.has(call);
    const open = awaits.find(isOpen);
    if (open)
      this.lateness ??= ["relaxed", `${name} must wait until ${other(open)} has ended, or the loop is idle.`];
    this.performed.add(id);
    return undefined;
  }

  /** A call's `needs` may be left out only where no order of the scenario lacks the resource, which is when the prompt asks for none. */
  private checkNeeds(event: ScenarioEvent, given: Set<string>, line: number): Finding {
    const wanted = event.needs.map((need) => rustNeeds([need]).replace(", ", ","));
    const extra = [...given].find((each) => !wanted.includes(each));
    if (extra) return ["invented", `Line ${line}: event ${event.id} may not have ${extra}.`];
    const mayLack = allowedOutcomes(this.model, this.scenario).get(event.id)?.includes(SKIPPED);
    if (!mayLack || wanted.every((each) => given.has(each))) return undefined;
    return [
      "relaxed",
      `Line ${line}: event ${event.id} may lack its resource, so put ${rustNeeds(event.needs)} after the adapter's call.`,
    ];
  }

  /** An event that never comes is missing, and not late. */
  finish(): Finding {
    const { scenario, performed, lateness, expected } = this;
    return firstMissing(scenario, performed) ?? lateness ?? firstWithoutExpectation(scenario, expected);
  }
}

/** With no alias and no condition, what the text says is what will run. */
function strayUse(body: Node, calls: MethodCall[]): Node | undefined {
  const receivers = new Set(calls.map(({ receiver }) => receiver.id));
  return tokensOf(body).find((token) => {
    const name = token.type === "field_identifier" ? "" : token.text.replace(/^r#/, "");
    return name === "run"
      ? !receivers.has(token.id)
      : name === "adapter" && token.parent?.type !== "field_expression";
  });
}

function findFault(root: Node, reader: TestReader): Finding {
  const error = syntaxErrorIn(root);
  if (error) return ["crashed", error];
  const ban = banned(root);
  if (ban) return ban;
  const [test, more] = itemsOf(root);
  const names = itemsOf(test?.childForFieldName("parameters")).map(
    (each) => each.childForFieldName("pattern")?.text,
  );
  if (test?.childForFieldName("name")?.text !== "scenario" || more || names.join() !== "run,adapter")
    return ["crashed", `The test must be one function, and nothing else: ${SIGNATURE}`];
  const body = test.childForFieldName("body") ?? test;
  const calls = itemsOf(body).flatMap((statement) => {
    const call = methodCall(statement.type === "expression_statement" ? itemsOf(statement)[0] : statement);
    return call?.receiver.text === "run" ? [call] : [];
  });
  const stray = strayUse(body, calls);
  if (stray)
    return [
      "crashed",
      `Line ${lineOf(stray)}: each use of run must be a statement of its own, such as run.call(1, adapter.close());`,
    ];
  for (const call of calls) {
    const finding = reader.read(call, lineOf(call.receiver));
    if (finding) return finding;
  }
  return reader.finish();
}

/** The oracle's first layer, as far as it can be had without compiling. */
export function checkRustTest(
  parse: ParseRust,
  model: ApiModel,
  scenario: Scenario,
  text: string,
): ConcretizationError | undefined {
  const spell = (code: string) => parse(`${code};`, spelling).slice(0, -1);
  const finding: Finding =
    text.length > MAX_CHARACTERS
      ? ["crashed", `The test is longer than ${MAX_CHARACTERS.toLocaleString("en")} characters.`]
      : parse(text, (root) => findFault(root, new TestReader(model, scenario, spell)));
  return finding && refusal(...finding);
}
