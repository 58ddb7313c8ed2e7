import type { Node } from "web-tree-sitter";
import type { PythonFunction } from "../../syntax/functions";
import { nameAt, targetNames, variablesOf } from "../../syntax/imports";
import type { PythonModule } from "../../syntax/parser";
import { captures } from "../../syntax/queries";
import { field, headerOf, partsOf } from "../../syntax/source";
import { literalOf } from "./literals";
import type { Value } from "./variants";

/** What the rest of the file means for the names in a function. */
export interface Scope {
  /** Whether a name such as `len` still means what it does in a fresh interpreter. */
  isBuiltin(name: string): boolean;
  /** Names that may change at any moment, so that nothing is remembered of them. */
  volatile: Set<string>;
  /** The file gives operators a meaning of its own, so an object may answer anything. */
  overloads: boolean;
  /** It also subclasses a number or a string, so that even an `int` or a `str` may answer anything. */
  overloadsScalars: boolean;
  /** A container's items may answer anything: the file overloads, or an annotation gives them an unknown class. */
  holdsAnything: boolean;
  /** Literals assigned at the top level. Anyone may change them, so they serve only to guess inputs. */
  constants: Map<string, Value>;
}

const OPERATOR_METHOD =
  /\b__(eq|ne|lt|le|gt|ge|bool|len|abs|neg|pos|index|invert|int|iter|getitem|contains|[ri]?(add|sub|mul|matmul|mod|pow|truediv|floordiv|and|or|xor|lshift|rshift))__\b|\bdef\s+(starts|ends)with\b/;
const SCALAR_CLASS = /\b(int|float|str|IntEnum|IntFlag|StrEnum)\b/;
const PLAIN_NAME =
  /^(int|bool|float|complex|str|bytes|list|tuple|dict|set|frozenset|None|typing|Optional|Union|List|Tuple|Dict|Set)$/;
const REBINDS_BUILTINS = /\b(builtins|__builtins__)\b|\b(globals|vars|exec|setattr)\s*\(|\bimport\s*\*/;
const REBINDS_LOCALS = /\b(f_locals|settrace)\b/;

/** Every name that the code may bind or delete, in whatever scope. It errs towards more. */
export function boundWithin(node: Node): string[] {
  return captures(node, "bindings", "target").flatMap(targetNames);
}

/** The names that a simple statement, or the header of a compound one, may bind or delete. */
export function boundBy(statement: Node): string[] {
  const own = captures(statement, "bindings", "target", { maxStartDepth: 0 }).flatMap(targetNames);
  return [...own, ...headerOf(statement).flatMap(boundWithin)];
}

/** The `x = ...` or `x += ...` that a statement consists of. */
export function soleAssignment(statement: Node): Node | undefined {
  const [only, another] = statement.type === "expression_statement" ? partsOf(statement) : [];
  const isPlain = only?.type.endsWith("assignment") && only.childForFieldName("left")?.type === "identifier";
  return isPlain && !another ? only : undefined;
}

/** Whether a `:=` is the first thing that a test evaluates, and so runs exactly once. */
function leadsTest(walrus: Node): boolean {
  const operand = climb(walrus, /^(parenthesized_expression|comparison_operator)$/);
  const test = climb(operand, /^(parenthesized_expression|not_operator|boolean_operator)$/);
  return (
    test.parent?.childForFieldName("condition")?.id === test.id &&
    operand.descendantsOfType(["boolean_operator", "conditional_expression"]).length === 0
  );
}

function volatileNames(definition: Node): Set<string> {
  const shared = definition.descendantsOfType(["global_statement", "nonlocal_statement"]);
  const buried = definition.descendantsOfType("named_expression").filter((each) => !leadsTest(each));
  return new Set([...shared, ...buried.map((each) => field(each, "name"))].flatMap(targetNames));
}

function constantsOf({ root }: PythonModule): Map<string, Value> {
  const constants = new Map<string, Value>();
  for (const assignment of partsOf(root).map(soleAssignment)) {
    const right = assignment?.childForFieldName("right");
    const value = right && literalOf(right);
    if (assignment && value) constants.set(nameAt(field(assignment, "left")), value);
  }
  return constants;
}

/** Whether an annotation, or what `isinstance` checks for, names anything but a built-in type. */
export function namesAClass(text: string): boolean {
  return (text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? []).some((name) => !PLAIN_NAME.test(name));
}

function hasItemsOfAClass({ node }: PythonFunction): boolean {
  const annotations = partsOf(field(node, "parameters")).map((each) => each.childForFieldName("type")?.text);
  return annotations.some((text) =>
    namesAClass(text?.match(/\b(?:list|tuple|dict|set|frozenset)\s*\[(.*)\]/is)?.[1] ?? ""),
  );
}

/** It is undefined where the file reaches into frames, since not even a local can then be trusted. */
export function readScope(module: PythonModule, focal: PythonFunction): Scope | undefined {
  const { root, text } = module;
  if (REBINDS_LOCALS.test(text)) return undefined;
  const parameters = root.descendantsOfType("parameters").flatMap(variablesOf).map(nameAt);
  const typeParameters = captures(root, "bindings", "type-parameters").flatMap(targetNames);
  const bound = new Set([...boundWithin(root), ...parameters, ...typeParameters]);
  const keepsBuiltins = !REBINDS_BUILTINS.test(text);
  const overloads = OPERATOR_METHOD.test(text);
  const basesOf = (definition: Node): string => definition.childForFieldName("superclasses")?.text ?? "";
  const derivesScalar = root
    .descendantsOfType("class_definition")
    .some((each) => SCALAR_CLASS.test(basesOf(each)));
  return {
    isBuiltin: (name) => keepsBuiltins && !bound.has(name),
    volatile: volatileNames(focal.node),
    overloads,
    overloadsScalars: overloads && derivesScalar,
    holdsAnything: overloads || hasItemsOfAClass(focal),
    constants: constantsOf(module),
  };
}

/** The outermost node of these types that begins with `start`. */
function climb(start: Node, through: RegExp): Node {
  let node = start;
  while (node.parent && through.test(node.parent.type) && partsOf(node.parent)[0]?.id === node.id)
    node = node.parent;
  return node;
}
