import type { Node } from "web-tree-sitter";
import { getOrInsert } from "../../base/collections";
import { implementationAmong } from "./redefinitions";
import { endLineOf, flatten, lineOf, nameOf, partsOf, type Source, withDecorators } from "./source";

export interface PythonFunction {
  /** Qualified, as in `Account.withdraw` or `outer.inner`. Where that is repeated, only the implementation keeps it. */
  name: string;
  /** The qualified name with the definition's place among those that share it, as in `f#2`. */
  numberedName: string;
  shortName: string;
  /** The line of `def`, by which Python's reports name the function. */
  line: number;
  /** The line of its first decorator, or of `def`. */
  firstLine: number;
  endLine: number;
  signature: string;
  /** Defined inside another function, so a test can reach it only through that one. */
  nested: boolean;
  node: Node;
}

/** Looking up each keyword is several times quicker than walking the tree. */
function definitionsIn({ text }: Source, root: Node): Node[] {
  return [...text.matchAll(/\b(?:def|class)\b/g)].flatMap(({ 0: keyword, index }) => {
    const node = root.namedDescendantForIndex(index, index + keyword.length);
    return node?.type === (keyword === "def" ? "function_definition" : "class_definition") ? [node] : [];
  });
}

export function listFunctions(source: Source, root: Node): PythonFunction[] {
  const namesakes = new Map<string, PythonFunction[]>();
  const open: { end: number; name: string; isInFunction: boolean }[] = [];
  const functions = definitionsIn(source, root).flatMap((node) => {
    while ((open.at(-1)?.end ?? Infinity) <= node.startIndex) open.pop();
    const outer = open.at(-1);
    const name = outer ? `${outer.name}.${nameOf(node)}` : nameOf(node);
    const [isFunction, nested] = [node.type === "function_definition", outer?.isInFunction ?? false];
    open.push({ end: node.endIndex, name, isInFunction: isFunction || nested });
    if (!isFunction) return [];
    const earlier = getOrInsert(namesakes, name, () => []);
    const numberedName = `${name}#${earlier.length + 1}`;
    const start = node.childForFieldName("name") ?? node;
    const end = node.childForFieldName("return_type") ?? node.childForFieldName("parameters") ?? start;
    const found = {
      name: numberedName,
      numberedName,
      shortName: nameOf(node),
      line: lineOf(source, node),
      firstLine: lineOf(source, withDecorators(node)),
      endLine: endLineOf(source, node),
      signature: flatten(source.text.slice(start.startIndex, end.endIndex)),
      nested,
      node,
    };
    earlier.push(found);
    return found;
  });
  for (const [name, [first, ...others]] of namesakes) {
    if (!first) continue;
    const nodes = [first, ...others].map(({ node }) => node);
    const implementation = others.length > 0 && implementationAmong(nodes, first.shortName);
    (others.find(({ node }) => node === implementation) ?? first).name = name;
  }
  return functions;
}

/** By either of its names, since a link or an exercise may hold the numbered one. */
export function findFunction(
  functions: PythonFunction[],
  name: string | undefined,
): PythonFunction | undefined {
  return functions.find((each) => each.name === name || each.numberedName === name);
}

/** The innermost function that holds the line. */
export function functionAt(functions: PythonFunction[], line: number): PythonFunction | undefined {
  return functions.findLast(({ firstLine, endLine }) => firstLine <= line && line <= endLine);
}

export function isDocstring(statement: Node): boolean {
  return (
    statement.type === "expression_statement" &&
    statement.childCount === 1 &&
    statement.firstChild?.type === "string"
  );
}

/** A script's is the whole file. */
export function bodyOf({ node }: PythonFunction): Node {
  return node.childForFieldName("body") ?? node;
}

export function parameterNodesOf({ node }: PythonFunction): Node[] {
  const parameters = node.childForFieldName("parameters");
  return parameters ? partsOf(parameters) : [];
}

export function docstringOf({ node }: Pick<PythonFunction, "node">): string | undefined {
  const body = node.childForFieldName("body");
  const first = body && partsOf(body)[0];
  if (!first?.firstChild || !isDocstring(first)) return undefined;
  const [opening, ...rest] = first.firstChild.children;
  const content = rest
    .slice(0, -1)
    .map(({ text }) => text)
    .join("");
  return /r/i.test(opening?.text ?? "") ? content : content.replace(/\\(["'\\])/g, "$1");
}

/** The top-level statement that holds the function. */
export function outermostOf({ root }: { root: Node }, { node }: PythonFunction): Node {
  return root.childWithDescendant(node) ?? node;
}

export function isGenerator({ node }: PythonFunction): boolean {
  const inner = node.descendantsOfType(["function_definition", "lambda"]).filter(({ id }) => id !== node.id);
  const isInner = ({ startIndex }: Node): boolean =>
    inner.some((each) => each.startIndex <= startIndex && startIndex < each.endIndex);
  return !node.descendantsOfType("yield").every(isInner);
}
