// From a name or a dotted expression to what it means, within the workspace's own files.

import type { Node } from "web-tree-sitter";
import type { PythonFunction } from "../syntax/functions";
import type { Import } from "../syntax/import-statements";
import { classAround } from "../syntax/scopes";
import { linesOf, partsOf, positionAt } from "../syntax/source";
import { FIXTURES, MEMBERS } from "./known-names";
import { definedIn, type File, ownMembers, type PythonSymbol, topLevel } from "./symbols";

/** Gives the workspace's file for a module that `from` imports, if it has one. */
export type FindModule = (name: string, from: File) => File | undefined;

/** Names that lead to each other in a circle are given up after this many steps. */
const MAX_DEPTH = 12;

/** How many characters past a function's last statement a new line of it may lie. */
const NEAR = 500;

const LITERALS: [RegExp, string][] = [
  [/^[rfu]{0,2}["']/i, "str"],
  [/^\[/, "list"],
  [/^\{(\s*\}|[\s\S]*:)/, "dict"],
  [/^\{/, "set"],
];

/** The functions around an offset, the innermost first. */
function functionsAround({ module }: File, offset: number): Node[] {
  const { functions } = module;
  const line = positionAt(module, offset).line;
  const marginOf = (each: number): number => linesOf(module, each, each).search(/\S|$/);
  // A line that is being typed lies past the end of its function's node, so its margin decides.
  const reaches = ({ node, line: first, endLine }: PythonFunction): boolean => {
    const after = Array.from({ length: Math.max(0, line - endLine) }, (_, index) => endLine + 1 + index);
    const isInside = (each: number): boolean =>
      marginOf(each) > marginOf(first) || (each < line && !linesOf(module, each, each).trim());
    return node.startIndex <= offset && after.every(isInside);
  };
  const near = functions.filter(({ node }) => offset <= node.endIndex || offset - node.endIndex < NEAR);
  return near
    .filter(reaches)
    .map(({ node }) => node)
    .reverse();
}

/** Every name that can be used at an offset. Of two with one name, the first hides the second. */
export function visibleAt(file: File, offset: number): PythonSymbol[] {
  return [...functionsAround(file, offset).flatMap((scope) => definedIn(file, scope)), ...topLevel(file)];
}

interface Resolver {
  follow(symbol: PythonSymbol): PythonSymbol;
  symbolOf(file: File, offset: number, expression: string): PythonSymbol | undefined;
  membersOfExpression(file: File, offset: number, expression: string): PythonSymbol[];
}

/** `unimported` are names that a file may use before it has their import. */
export function createResolver(findModule: FindModule, unimported: PythonSymbol[]): Resolver {
  /** What an import stands for, or else the symbol itself. */
  function follow(symbol: PythonSymbol, depth = 0): PythonSymbol {
    const { imported, place } = symbol;
    if (!imported?.member || depth > MAX_DEPTH) return symbol;
    const found = membersOfModule({ module: imported.module }, place).find(
      ({ name }) => name === imported.member,
    );
    return found ? follow(found, depth + 1) : symbol;
  }

  function membersOfModule({ module, member }: Import, from: File | undefined): PythonSymbol[] {
    if (module === "pytest" && !member) return MEMBERS.get("pytest") ?? [];
    const file = from && findModule(member ? `${module.replace(/[^.]$/, "$&.")}${member}` : module, from);
    return file ? topLevel(file) : [];
  }

  function membersOfClass(file: File, node: Node, depth: number): PythonSymbol[] {
    const bases = node.childForFieldName("superclasses");
    const inherited = (bases ? partsOf(bases) : []).flatMap((base) =>
      membersOfExpression(file, base.startIndex, base.text, depth + 1),
    );
    return [...ownMembers(file, node), ...inherited];
  }

  /** A class and its instances are not told apart, nor are a function and its result. */
  function membersOf(given: PythonSymbol, depth: number): PythonSymbol[] {
    const { name, kind, imported, place, type } = follow(given);
    if (imported) return membersOfModule(imported, place);
    if (!place) return MEMBERS.get(type ?? "") ?? [];
    if (kind === "class") return membersOfClass(place, place.node, depth);
    if (type) return membersOfExpression(place, place.node.startIndex, type, depth + 1, kind !== "variable");
    if (kind !== "parameter") return [];
    const method = functionsAround(place, place.node.startIndex)[0];
    const owner = method && /^(self|cls)$/.test(name) && classAround(method);
    if (owner) return membersOfClass(place, owner, depth);
    return MEMBERS.get(FIXTURES.find((each) => each.name === name)?.type ?? "") ?? [];
  }

  /** What a dotted expression ends in. Its calls and subscripts are passed over. */
  function symbolOf(file: File, offset: number, expression: string, depth = 0): PythonSymbol | undefined {
    const [first, ...rest] = namesIn(expression);
    let symbol = [...visibleAt(file, offset), ...unimported].find(({ name }) => name === first);
    for (const member of rest)
      symbol = symbol && membersOf(symbol, depth + 1).find(({ name }) => name === member);
    return symbol && follow(symbol);
  }

  function membersOfExpression(
    file: File,
    offset: number,
    text: string,
    depth = 0,
    isAnnotation = false,
  ): PythonSymbol[] {
    if (depth > MAX_DEPTH) return [];
    // An annotation may be quoted, and may allow None.
    const expression =
      isAnnotation && /^["'][\w.]+["']$/.test(text) && symbolOf(file, offset, text.slice(1, -1), depth)
        ? text.slice(1, -1)
        : text.replace(/^Optional\[(.*)\]$|^(.*?)\s*\|\s*None$/, "$1$2");
    const literal = LITERALS.find(([pattern]) => pattern.test(expression))?.[1];
    const symbol = literal ? undefined : symbolOf(file, offset, expression, depth);
    const builtin = expression.match(/^(str|list|dict|set|Path)\b(?!\.)/i)?.[1] ?? "";
    if (symbol && !(builtin && symbol.imported)) return membersOf(symbol, depth + 1);
    return MEMBERS.get(literal ?? builtin) ?? MEMBERS.get(builtin.toLowerCase()) ?? [];
  }

  return { follow, symbolOf, membersOfExpression };
}

/** The names of `a.b(c).d`, or none if the text is anything else. */
function namesIn(expression: string): string[] {
  let bare = expression.replace(/^await\s+/, "");
  for (let last = ""; last !== bare; ) [last, bare] = [bare, bare.replace(/\([^()]*\)|\[[^[\]]*\]/g, "")];
  return /^[\p{IDC}.]+$/u.test(bare) ? bare.split(".") : [];
}
