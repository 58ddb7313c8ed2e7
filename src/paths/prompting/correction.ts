import type { Node } from "web-tree-sitter";
import { z } from "zod/mini";
import { orUndefined } from "../../base/or-undefined";
import { applyEdits, type Edit, replacing } from "../syntax/edit";
import { mentionsOf } from "../syntax/imports";
import { assignedValue, isLiteral } from "../syntax/literals";
import type { PythonModule } from "../syntax/parser";
import { field, partsOf, textOf, withoutParentheses } from "../syntax/source";
import { type Candidate, supportFrom, withImports } from "../test-file/candidate";
import { type TrialContext, tryOut } from "./trial";

/** An assertion that one value is as the LLM wrote it down. */
interface Check {
  statement: Node;
  actual: Node;
  /** The assertion, about a variable named `_actual`. */
  condition: string;
  expected: string;
  /** Makes it expect this literal. */
  correct: (literal: string) => Edit[];
}

export interface Correction {
  subject: string;
  expected: string;
  actual: string;
}

/** What Python prints of an assertion that fails: its index, the actual value as a literal, and that literal's imports. */
const actualValueSchema = z.tuple([z.int(), z.string(), z.record(z.string(), z.string())]);

const operatorFor = (literal: string): string => (/^(None|True|False)$/.test(literal) ? "is" : "==");

/** A literal, arithmetic on literals, or something made of them, such as `Decimal("1.5")`. */
function isWrittenDown(node: Node, calls: string): boolean {
  if (isLiteral(node)) return true;
  if (node.type === "keyword_argument") return isWrittenDown(field(node, "value"), calls);
  if (node.type === "call")
    return (
      /(^|\.)(approx|Decimal|Fraction|date|datetime|timedelta|set)$/.test(field(node, "function").text) &&
      !node.text.includes(calls) &&
      partsOf(field(node, "arguments")).every((each) => isWrittenDown(each, calls))
    );
  return (
    /^(binary_operator|parenthesized_expression|list|tuple)$/.test(node.type) &&
    partsOf(node).every((each) => isWrittenDown(each, calls))
  );
}

function equality(statement: Node, sides: Node[], operator: Node | undefined, calls: string): Check[] {
  const [expected, other] = sides.filter((side) => isWrittenDown(assignedValue(side), calls));
  const actual = sides.find((side) => side !== expected);
  if (!expected || other || !actual || sides.length !== 2) return [];
  const value = assignedValue(expected);
  // A variable that also serves as an input must keep its value.
  const isOnlyExpected =
    expected.type !== "identifier" ||
    mentionsOf(statement.tree.rootNode, expected.text).filter(
      ({ parent }) => parent?.type !== "interpolation",
    ).length === 2;
  const correct = (literal: string): Edit[] => [
    replacing(isOnlyExpected ? value : expected, literal),
    ...(operator ? [replacing(operator, operatorFor(literal))] : []),
  ];
  const condition = `_actual ${operator?.text ?? "=="} (${expected.text})`;
  return [{ statement, actual, condition, expected: value.text, correct }];
}

/** `assert f(x)` and `assert not f(x)` say what a call gives, too. */
function truth(statement: Node, claim: Node): Check[] {
  const isDenied = claim.type === "not_operator";
  const actual = isDenied ? field(claim, "argument") : claim;
  const value = assignedValue(actual);
  if (value.type !== "call" || /^(isinstance|all|any|hasattr|callable)\(|isclose\(/.test(value.text))
    return [];
  const correct = (literal: string): Edit[] => [
    replacing(claim, `${actual.text} ${operatorFor(literal)} ${literal}`),
  ];
  const [condition, expected] = isDenied ? ["not _actual", "a false value"] : ["_actual", "a true value"];
  return [{ statement, actual, condition, expected, correct }];
}

function checksIn({ root }: PythonModule, calls: string): Check[] {
  return root.descendantsOfType(["assert_statement", "call"]).flatMap((statement) => {
    if (statement.type === "call") {
      const isEqual = /^self\.assert(|List|Dict|Tuple|Set)Equal$/.test(field(statement, "function").text);
      return isEqual
        ? equality(statement, partsOf(field(statement, "arguments")).slice(0, 2), undefined, calls)
        : [];
    }
    const claim = withoutParentheses(partsOf(statement)[0] ?? statement);
    if (claim.type !== "comparison_operator") return truth(statement, claim);
    const [operator, another] = claim.childrenForFieldName("operators");
    return operator && !another && /^(==|is)$/.test(operator.text)
      ? equality(statement, partsOf(claim), operator, calls)
      : [];
  });
}

/**
 * The test, expecting the values that a run of it gives. Nothing if no assertion of a plain value was
 * wrong. Whether it then passes is for another run to say.
 */
export async function correctFromRun(
  context: TrialContext,
  candidate: Candidate,
): Promise<{ candidate: Candidate; corrections: Correction[] } | undefined> {
  const file = context.parse(candidate.source);
  const checks = checksIn(file, `${context.analysis.focal.shortName}(`);
  if (checks.length === 0) return undefined;
  const watching = checks.map(({ statement, actual, condition }, index) =>
    replacing(statement, `_report_actual(${index}, (${actual.text}), lambda _actual: ${condition})`),
  );
  const reporter = supportFrom({
    module: "pathwise.actual_values",
    member: "report_actual",
    alias: "_report_actual",
  });
  const probe = { source: applyEdits(candidate.source, watching), support: [...candidate.support, reporter] };
  const { verdicts } = await tryOut(context, { ...candidate, ...probe });
  const printed = verdicts.flatMap(({ test }) => [...(test.output ?? "").matchAll(/^@actual (.*)$/gm)]);
  const actualValues = new Map(
    printed.flatMap(([, json = ""]) => {
      const report = orUndefined(() => actualValueSchema.parse(JSON.parse(json)));
      const check = report && checks[report[0]];
      return check ? [[check, { literal: report[1], imports: report[2] }] as const] : [];
    }),
  );
  if (actualValues.size === 0) return undefined;

  const imports = Object.assign({}, ...[...actualValues.values()].map((each) => each.imports));
  const edits = [...actualValues].flatMap(([check, { literal }]) => check.correct(literal));
  const source = applyEdits(candidate.source, edits);
  return {
    candidate: withImports({ ...candidate, source }, imports),
    corrections: [...actualValues].map(([{ actual, expected }, { literal }]) => ({
      subject: textOf(file, assignedValue(actual)),
      expected: expected.replace(/\s+/g, " "),
      actual: literal,
    })),
  };
}
