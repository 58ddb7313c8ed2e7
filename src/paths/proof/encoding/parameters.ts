import type { Node } from "web-tree-sitter";
import type { PythonFunction } from "../../syntax/functions";
import { parameterNodesOf } from "../../syntax/functions";
import { nameAt } from "../../syntax/imports";
import { decoratorsOf, field, partsOf } from "../../syntax/source";
import { ANY_BUILT_IN } from "./frame";
import { literalOf } from "./literals";
import { namesAClass, type Scope } from "./scope";
import { BUILT_IN, type Kind } from "./variants";

export interface Parameter {
  name: string;
  kinds: Kind[];
  /** The type that a proof takes on trust, in words. None if it may be anything. */
  assumed?: string;
}

/** A checker lets an int pass for a float, so the model does too. */
const BUILTIN_TYPES = new Map<string, Kind[]>([
  ["int", ["int"]],
  ["bool", ["bool"]],
  ["float", ["real", "int", "nan"]],
  ["str", ["str"]],
  ["None", ["none"]],
  ["list", ["sequence"]],
  ["tuple", ["sequence"]],
  ["dict", ["object"]],
  ["set", ["object"]],
  ["frozenset", ["object"]],
]);

const HARMLESS_DECORATOR = /^(staticmethod|classmethod|property)$/;

/** Splits at a separator that stands outside all brackets. */
function splitOutside(text: string, separator: string): string[] {
  const pieces = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === "[") - Number(character === "]");
    if (character === separator && depth === 0) pieces.push("");
    else pieces[pieces.length - 1] += character;
  }
  return pieces;
}

function kindsOfAnnotation(scope: Scope, text: string): Kind[] {
  const inner = (pieces: string[]): Kind[] => pieces.flatMap((piece) => kindsOfAnnotation(scope, piece));
  const members = splitOutside(text, "|");
  if (members.length > 1) return inner(members);
  const [, head = "", items = ""] = text.match(/^(?:typing\.)?(\w+)(?:\[(.*)\])?$/) ?? [];
  if (head === "Optional") return [...inner([items]), "none"];
  if (head === "Union") return inner(splitOutside(items, ","));
  const name = /^(List|Tuple|Dict|Set)$/.test(head) && items ? head.toLowerCase() : head;
  return (scope.isBuiltin(name) && BUILTIN_TYPES.get(name)) || ["opaque"];
}

function mentions(nodes: Node[], name: string): boolean {
  return nodes.some((node) => node.descendantsOfType("identifier").some((each) => nameAt(each) === name));
}

/** A function that checks a parameter's type, or calls itself, may well get what its annotation rules out. */
function doubtsAnnotation({ node, shortName }: PythonFunction, name: string): boolean {
  const body = field(node, "body");
  const checks = body
    .descendantsOfType("call")
    .filter((call) => /^(isinstance|type|hasattr|callable)$/.test(field(call, "function").text));
  const classMatches = body
    .descendantsOfType("match_statement")
    .filter((match) => match.descendantsOfType("class_pattern").length > 0)
    .flatMap((match) => match.childrenForFieldName("subject"));
  return mentions([...checks, ...classMatches], name) || mentions([body], shortName);
}

/** A function that asks whether a parameter is of some class expects objects whose operators may do anything. */
function expectsAClass({ node }: PythonFunction, name: string): boolean {
  return node.descendantsOfType("call").some((call) => {
    if (field(call, "function").text !== "isinstance") return false;
    const [subject, classes] = partsOf(field(call, "arguments"));
    return subject?.text === name && namesAClass(classes?.text ?? "");
  });
}

function expectsNone({ node }: PythonFunction, name: string): boolean {
  const hasNone = (each: Node): boolean => each.descendantsOfType("none").length > 0;
  return mentions(node.descendantsOfType(["comparison_operator", "match_statement"]).filter(hasNone), name);
}

function unannotated(scope: Scope, name: string): Parameter {
  return scope.overloads
    ? { name, kinds: ["opaque", "none"] }
    : { name, kinds: BUILT_IN, assumed: ANY_BUILT_IN };
}

function readParameter(scope: Scope, focal: PythonFunction, name: string, node: Node): Parameter {
  const annotation = node.childForFieldName("type")?.text.replace(/\s+/g, " ");
  const given = node.childForFieldName("value");
  const fallback = given && (literalOf(given)?.[0]?.kind ?? "opaque");
  if (!annotation)
    return fallback === "opaque" ? { name, kinds: ["opaque", "none"] } : unannotated(scope, name);

  const declared = [...new Set(kindsOfAnnotation(scope, annotation.replace(/["' ]/g, "")))];
  const holdsObjects = declared.includes("sequence") || declared.includes("object");
  if (declared.includes("opaque") || fallback === "opaque" || (holdsObjects && scope.overloads))
    return { name, kinds: ["opaque", "none"] };
  if (doubtsAnnotation(focal, name) || (fallback && fallback !== "none" && !declared.includes(fallback)))
    return unannotated(scope, name);
  return !declared.includes("none") && (fallback === "none" || expectsNone(focal, name))
    ? { name, kinds: [...declared, "none"], assumed: `${annotation} | None` }
    : { name, kinds: declared, assumed: annotation };
}

export function readParameters(scope: Scope, focal: PythonFunction): Parameter[] {
  // A decorator may pass other arguments than it was given, and so may the function around a nested one.
  const isShielded =
    focal.nested || decoratorsOf(focal.node).some(({ text }) => !HARMLESS_DECORATOR.test(text));
  return parameterNodesOf(focal).flatMap((node): Parameter[] => {
    const [identifier] = node.descendantsOfType("identifier");
    if (!identifier) return [];
    const name = nameAt(identifier);
    const isSpecial = node.text.startsWith("*") || name === "self" || name === "cls";
    const isOpaque = isShielded || isSpecial || scope.overloadsScalars || expectsAClass(focal, name);
    return [isOpaque ? { name, kinds: ["opaque", "none"] } : readParameter(scope, focal, name, node)];
  });
}
