import type { Node } from "web-tree-sitter";
import { z } from "zod/mini";
import { orUndefined } from "../../base/or-undefined";
import { applyEdits, deleting, replacing } from "../syntax/edit";
import { isGenerator } from "../syntax/functions";
import { assignedValue } from "../syntax/literals";
import type { PythonModule } from "../syntax/parser";
import { field, partsOf } from "../syntax/source";
import { type Candidate, supportFrom, withImports } from "../test-file/candidate";
import { testsIn } from "../test-file/test-functions";
import { subjectOf, topNameOf } from "./subject";
import { type TestAttempt, type TrialContext, tryOut } from "./trial";

// A model that cannot predict a result can still find an input, so each call in its test is also tried alone.

const MAX_CALLS = 8;
/** What makes a generator or a coroutine run. */
const DRIVERS = /^(list|tuple|set|dict|sorted|next|asyncio\.run)$/;
const EXPECTS_ERROR = /^with (pytest\.raises|self\.assertRaises)/;

/** What Python prints of a call: the lines that check it, with `CALL` in its place, and their imports. */
const checksSchema = z.tuple([z.array(z.string()), z.record(z.string(), z.string())]);

function withDriver(call: Node): Node {
  const outer = call.parent?.type === "argument_list" ? call.parent.parent : undefined;
  return outer?.type === "call" && DRIVERS.test(field(outer, "function").text) ? outer : call;
}

/** Those that can be lifted out of the statement. One in any other block may depend on that block. */
function callsMadeBy(statement: Node): Node[] {
  if (statement.type === "for_statement") return field(statement, "right").descendantsOfType("call");
  const isSimple =
    /^(expression|assert)_statement$/.test(statement.type) || EXPECTS_ERROR.test(statement.text);
  return isSimple ? statement.descendantsOfType("call") : [];
}

/** The statements of the test, each with its call of the focal function if it has one. */
function statementsOf(context: TrialContext, file: PythonModule): { statement: Node; call?: Node }[] {
  const { shortName, nested } = context.analysis.focal;
  const name = nested || shortName === "__init__" ? topNameOf(subjectOf(context)) : shortName;
  // A private method's name has its class's before it.
  const isNamed = (called = ""): boolean => (name.startsWith("__") ? called.endsWith(name) : called === name);
  const [test] = partsOf(file.root).flatMap(testsIn);
  return (test ? partsOf(field(test, "body")) : []).map((statement) => {
    const call = callsMadeBy(statement).find((each) =>
      isNamed(field(each, "function").text.split(".").at(-1)),
    );
    return { statement, call: call && withDriver(call) };
  });
}

/** The test's calls, each on one line and with the values of its variables. */
export function callsIn(context: TrialContext, { source }: Candidate): string[] {
  return statementsOf(context, context.parse(source)).flatMap(({ call }) => {
    if (!call) return [];
    const callee = field(call, "function");
    const receiver = callee.childForFieldName("object");
    const given = partsOf(field(call, "arguments")).map((each) =>
      each.type === "keyword_argument"
        ? `${field(each, "name").text}=${assignedValue(field(each, "value")).text}`
        : assignedValue(each).text,
    );
    const called = receiver
      ? `${assignedValue(receiver).text}.${field(callee, "attribute").text}`
      : callee.text;
    return `${called}(${given.join(", ")})`.replace(/\s*\n\s*/g, " ");
  });
}

/** One call of a test, after the statements that prepare it. */
export interface LoneCall {
  /** The run of the call, which says what paths it follows. */
  attempt: TestAttempt;
  /** The test with that call alone, expecting what it gave. */
  pinned: Candidate;
}

export async function* eachCallAlone(context: TrialContext, candidate: Candidate): AsyncGenerator<LoneCall> {
  const file = context.parse(candidate.source);
  const statements = statementsOf(context, file);
  const reporter = supportFrom({
    module: "pathwise.actual_values",
    member: "report_checks",
    alias: "_report_checks",
  });
  for (const own of statements.filter(({ call }) => call).slice(0, MAX_CALLS)) {
    const { statement, call = statement } = own;
    const dropped = statements.filter(
      (each) =>
        each !== own &&
        (each.call ||
          each.statement.startIndex > statement.startIndex ||
          /^(self\.)?assert/.test(each.statement.text)),
    );
    const margin = `\n${" ".repeat(statement.startPosition.column)}`;
    const withLines = (lines: string[]): string =>
      applyEdits(candidate.source, [
        ...dropped.map((each) => deleting(file, each.statement)),
        replacing(statement, lines.join(margin)),
      ]).trimEnd();
    const isIdle = isGenerator(context.analysis.focal) && !DRIVERS.test(field(call, "function").text);
    const made = isIdle ? `list(${call.text})` : call.text;
    const source = withLines([`_report_checks(lambda: ${made})`]);
    const attempt = await tryOut(context, {
      ...candidate,
      source,
      support: [...candidate.support, reporter],
    });
    const json = attempt.verdicts[0]?.test.output?.match(/^@checks (.*)$/m)?.[1] ?? "";
    const [lines, imports] = orUndefined(() => checksSchema.parse(JSON.parse(json))) ?? [];
    if (!lines || !imports) continue;
    const checks = lines.map((line) => line.replace("CALL", () => made));
    yield { attempt, pinned: withImports({ ...candidate, source: withLines(checks) }, imports) };
  }
}
