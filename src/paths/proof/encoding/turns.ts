import type { Node } from "web-tree-sitter";
import { getOrInsert } from "../../../base/collections";
import { nameAt } from "../../syntax/imports";
import { field, withoutParentheses } from "../../syntax/source";
import { builtinCalled, positionalArguments } from "./calls";
import { type Frame, forget, read, write } from "./frame";
import { literalOf } from "./literals";
import { boundBy, soleAssignment } from "./scope";
import { fresh, havoc } from "./script";
import { apply, numeralOf } from "./terms";
import { anyOf, arbitrary, mapVariants } from "./values";
import { asInt, isInteger, of, type Value } from "./variants";

/** One way in which a loop changes a name. The operator is `=`, one like `+=`, or `for`. */
interface Rebinding {
  operator: string;
  /** None where the statement binds the name in some other way. */
  operand: Node | undefined;
}

const KEEPS_INTEGERS = /^(|\+|-|\*|\/\/|%|&|\||\^|<<|>>)=?$/;

function changesIn(statements: Node[]): Map<string, Rebinding[]> {
  const changes = new Map<string, Rebinding[]>();
  for (const statement of statements) {
    const binder = statement.type === "for_statement" ? statement : soleAssignment(statement);
    const names = boundBy(statement);
    const isPlain = names.length === 1 && binder?.childForFieldName("left")?.type === "identifier";
    const change = {
      operator: binder === statement ? "for" : (binder?.childForFieldName("operator")?.type ?? "="),
      operand: (isPlain && binder?.childForFieldName("right")) || undefined,
    };
    for (const name of names) getOrInsert(changes, name, () => []).push(change);
  }
  return changes;
}

function isIntegral(frame: Frame, expression: Node, isWhole: (name: string) => boolean): boolean {
  const node = withoutParentheses(expression);
  const all = (nodes: Node[]): boolean => nodes.every((each) => isIntegral(frame, each, isWhole));
  if (node.type === "identifier") return isWhole(nameAt(node));
  if (node.type === "binary_operator")
    return (
      KEEPS_INTEGERS.test(field(node, "operator").type) && all([field(node, "left"), field(node, "right")])
    );
  const builtin = builtinCalled(frame.scope, node) ?? "";
  if (/^(abs|min|max)$/.test(builtin)) return all(positionalArguments(node) ?? []);
  return builtin === "len" || (literalOf(node)?.every(isInteger) ?? false);
}

/** The names that are ints before the loop, if bound at all, and that every turn leaves so. */
function lastingIntegers(frame: Frame, changes: Map<string, Rebinding[]>): Set<string> {
  const { locals, scope } = frame;
  const startsWhole = (name: string): boolean =>
    !scope.volatile.has(name) && (locals.has(name) ? read(frame, name).every(isInteger) : changes.has(name));
  const lasting = new Set([...changes.keys()].filter(startsWhole));
  const isWhole = (name: string): boolean => (changes.has(name) ? lasting.has(name) : startsWhole(name));
  const keeps = ({ operator, operand }: Rebinding): boolean => {
    if (!operand) return false;
    if (operator === "for") return builtinCalled(scope, operand) === "range";
    return KEEPS_INTEGERS.test(operator) && isIntegral(frame, operand, isWhole);
  };
  for (let size = -1; size !== lasting.size; ) {
    size = lasting.size;
    for (const name of lasting) if (!changes.get(name)?.every(keeps)) lasting.delete(name);
  }
  return lasting;
}

/** A flag keeps to the constants that it is given, and a counter moves only one way. */
function afterSimpleChanges(frame: Frame, name: string, changes: Rebinding[]): Value | undefined {
  const literals = changes.map(({ operand }) => operand && literalOf(operand));
  const [operator, another] = new Set(changes.map((change) => change.operator));
  if (!frame.locals.has(name) || another || !literals.every((each) => each !== undefined)) return undefined;
  const before = read(frame, name);
  if (operator === "=") return anyOf(frame, [before, ...literals]);
  const isCounter =
    before.every(isInteger) && literals.flat().every(({ term }) => numeralOf(term) !== undefined);
  if (!isCounter || (operator !== "+=" && operator !== "-=")) return undefined;
  const distance = apply("abs", fresh(frame, "Int"));
  return mapVariants(frame, before, (start) => of("int", apply(operator.charAt(0), asInt(start), distance)));
}

/** Makes room for any number of further turns of a loop that has these statements. */
export function allowTurns(frame: Frame, statements: Node[]): void {
  const changes = changesIn(statements);
  const integers = lastingIntegers(frame, changes);
  // That a name stays an int rests on the types of the others, and not on their values.
  const assumptions = [...frame.premises].filter(({ kind }) => kind === "assumption");
  for (const [name, ways] of changes) {
    frame.premises = new Set();
    const simple = afterSimpleChanges(frame, name, ways);
    if (!simple) frame.premises = new Set(assumptions);
    const value = simple ?? (integers.has(name) ? arbitrary(frame, ["int"]) : undefined);
    if (value) write(frame, name, value);
    else forget(frame, [name]);
  }
  havoc(frame);
}
