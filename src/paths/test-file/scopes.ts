import type { Node } from "web-tree-sitter";
import { nameOf } from "../syntax/functions";
import { boundName, IMPORT_STATEMENTS, readImports, writeImport } from "../syntax/imports";

const COMPREHENSIONS = ["list_comprehension", "set_comprehension", "dictionary_comprehension"];
const SCOPES = [
  "function_definition",
  "class_definition",
  "lambda",
  "generator_expression",
  ...COMPREHENSIONS,
];
const ASSIGNING = ["assignment", "augmented_assignment", "for_statement", "for_in_clause"];

const BUILTINS = new Set(
  `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
  delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help
  hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
  print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars
  zip ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError
  BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError
  ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError
  Exception ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError
  ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError
  KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplemented
  NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError
  PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning
  StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError TypeError
  UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning
  UserWarning ValueError Warning ZeroDivisionError`.split(/\s+/),
);

export function isBuiltin(name: string): boolean {
  return BUILTINS.has(name);
}

export interface Binding {
  name: string;
  /** The import that makes it, if one does. */
  origin?: string;
}

/** The variables of a target such as `a, (b, *c)`, or of a list of parameters. */
function variablesOf(target: Node | null | undefined): Binding[] {
  if (!target || /^(attribute|subscript|type)$/.test(target.type)) return [];
  if (target.type === "identifier") return [{ name: target.text }];
  if (target.type.endsWith("default_parameter")) return variablesOf(target.childForFieldName("name"));
  return target.namedChildren.flatMap(variablesOf);
}

/** What a statement binds in the scope that it stands in. A star import binds `*`. */
export function bindingsOf(node: Node): Binding[] {
  const { type } = node;
  if (IMPORT_STATEMENTS.includes(type))
    return readImports(node).map((each) => ({ name: boundName(each), origin: writeImport(each) }));
  if (SCOPES.includes(type)) return type.endsWith("_definition") ? [{ name: nameOf(node) }] : [];
  if (type === "as_pattern_target" || type === "delete_statement") return variablesOf(node);
  if (type === "type_alias_statement") return variablesOf(node.descendantsOfType("identifier")[0]);
  const field = ASSIGNING.includes(type) ? "left" : type === "named_expression" ? "name" : undefined;
  return [
    ...variablesOf(field ? node.childForFieldName(field) : undefined),
    ...node.namedChildren.flatMap(bindingsOf),
  ];
}

export function parametersOf(definition: Node): string[] {
  return variablesOf(definition.childForFieldName("parameters")).map(({ name }) => name);
}

/** Neither an attribute, the keyword of a call, nor a part of an import. */
function isVariable({ id }: Node, parent: Node | null): boolean {
  if (parent?.type === "attribute") return parent.firstChild?.id === id;
  if (parent?.type === "keyword_argument") return parent.firstChild?.id !== id;
  if (parent?.type === "dotted_name") return parent.parent?.type.endsWith("_pattern") ?? false;
  return parent?.type !== "aliased_import";
}

/** A definition's name, its bases, its defaults and a comprehension's first iterable belong to the scope around. */
function isInside(mention: Node, part: Node, scope: Node): boolean {
  const holds = (node: Node | null | undefined): boolean =>
    !!node && node.startIndex <= mention.startIndex && mention.endIndex <= node.endIndex;
  if (part.type.endsWith("parameters"))
    return !part.namedChildren.some((each) =>
      ["value", "type"].some((name) => holds(each.childForFieldName(name))),
    );
  if (scope.type.endsWith("_definition")) return part.type === "block";
  return !holds(scope.namedChildren.find(({ type }) => type === "for_in_clause")?.childForFieldName("right"));
}

/** The mentions of variables that no function or class around them binds. */
export function globalsIn(root: Node): Node[] {
  const locals = new Map<number, Set<string>>();
  const binds = (scope: Node, name: string): boolean => {
    let names = locals.get(scope.id);
    if (!names) {
      const bound = scope.namedChildren.flatMap(bindingsOf).map((each) => each.name);
      names = new Set([...parametersOf(scope), ...bound]);
      for (const statement of scope.descendantsOfType("global_statement"))
        for (const each of statement.namedChildren) names.delete(each.text);
      locals.set(scope.id, names);
    }
    return names.has(name);
  };
  return root.descendantsOfType("identifier").filter((mention) => {
    let [inner, outer] = [mention, mention.parent];
    if (!isVariable(mention, outer)) return false;
    let isInMethod = false;
    for (; outer; [inner, outer] = [outer, outer.parent]) {
      if (!SCOPES.includes(outer.type)) continue;
      // A method does not see its class's names.
      if (!isInside(mention, inner, outer) || (isInMethod && outer.type === "class_definition")) continue;
      if (binds(outer, mention.text)) return false;
      isInMethod = true;
    }
    return true;
  });
}
