import type { Node } from "web-tree-sitter";
import { cachedPerObject, getOrInsert } from "../../../base/collections";
import { type Binding, bindingsOf, importedName } from "../../syntax/scopes";
import { field, partsOf, withoutParentheses } from "../../syntax/source";
import {
  FILE_METHODS,
  FUNCTIONS,
  type KnownCall,
  METHODS,
  METHODS_BY_KIND,
  type ValueKind,
} from "./known-calls";

/** A value is traced back through this many names at most. */
const MAX_DEPTH = 4;

const BY_SYNTAX: [RegExp, ValueKind][] = [
  [/^(integer|float|true|false|comparison_operator|not_operator)$/, "number"],
  [/^(concatenated_)?string$/, "text"],
  [/^(list|tuple|expression_list|list_comprehension)$/, "sequence"],
  [/^dictionary(_comprehension)?$/, "mapping"],
  [/^(set|set_comprehension|generator_expression)$/, "other"],
];

const BY_ANNOTATION: [RegExp, ValueKind][] = [
  [/^(int|float|bool|complex)$/, "number"],
  [/^(str|bytes)$/, "text"],
  [/^(list|tuple|sequence|deque)(\[.*\])?$/is, "sequence"],
  [/^(dict|mapping)(\[.*\])?$/is, "mapping"],
  [/^(frozen)?set(\[.*\])?$/is, "other"],
];

const kindsByDepth = cachedPerObject((_: Binding[]) => new Map<number, ValueKind | undefined>());

function lookUp(table: [RegExp, ValueKind][], text: string): ValueKind | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}

function isFile(node: Node): boolean {
  // In `with open(path) as file`, the call stands before the name.
  const sources = bindingsOf(node).map((each) => each.value ?? each.node.previousNamedSibling);
  return [node, ...sources].some((source) => /^open\(/.test(source?.text ?? ""));
}

function isPath(node: Node): boolean {
  const sources = bindingsOf(node).map((each) => each.annotation ?? each.value?.text ?? "");
  return (
    /(^|[._])path$/i.test(node.text) ||
    [node.text, ...sources].some((text) => /^(pathlib\.)?Path\b/.test(text))
  );
}

/** What is known of a call, if it is one of Python's own. */
export function knownCall(call: Node, depth = 0): KnownCall | undefined {
  const callee = field(call, "function");
  const imported = importedName(callee);
  if (imported) return FUNCTIONS.get(imported);
  if (callee.type !== "attribute")
    return bindingsOf(callee).length === 0 ? FUNCTIONS.get(callee.text) : undefined;
  const [receiver, method] = [field(callee, "object"), field(callee, "attribute").text];
  if (FILE_METHODS.has(method)) return isFile(receiver) ? FILE_METHODS.get(method) : undefined;
  if (method === "open" && isPath(receiver)) return FUNCTIONS.get("open");
  // With a name for its key, `get` is far more often a dictionary's than a client's.
  const hasKey = /^\(\s*["']\w+["']/.test(field(call, "arguments").text);
  const kind = METHODS.has(method)
    ? undefined
    : (kindOf(receiver, depth + 1) ?? (hasKey ? "mapping" : undefined));
  return (kind ? METHODS_BY_KIND[kind] : METHODS).get(method);
}

/** The kind of a value, where its syntax, its annotation or all its assignments show one. */
export function kindOf(expression: Node, depth = 0): ValueKind | undefined {
  const node = withoutParentheses(expression);
  const plain = lookUp(BY_SYNTAX, node.type);
  if (plain || depth > MAX_DEPTH) return plain;
  if (node.type === "call") return knownCall(node, depth)?.gives;
  if (node.type === "subscript")
    return field(node, "subscript").type === "slice" ? kindOf(field(node, "value"), depth + 1) : undefined;
  if (/^(unary|binary)_operator$/.test(node.type)) {
    const kinds = partsOf(node).map((part) => kindOf(part, depth + 1));
    return kinds.find((kind) => kind && kind !== "number") ?? "number";
  }
  const bindings = bindingsOf(node);
  // Each answer is kept, since a name with many assignments is asked about by each of them.
  return getOrInsert(kindsByDepth(bindings), depth, () => kindOfName(bindings, depth));
}

function kindOfName(bindings: Binding[], depth: number): ValueKind | undefined {
  const kinds = bindings.map(({ node: binder, value, annotation }) => {
    if (annotation) return value?.type === "none" ? undefined : lookUp(BY_ANNOTATION, annotation);
    if (binder.type.startsWith("for_"))
      return /^range\(/.test(field(binder, "right").text) ? "number" : undefined;
    return value && kindOf(value, depth + 1);
  });
  return new Set(kinds).size === 1 ? kinds[0] : undefined;
}
