// A file's top-level code, which is tested as a function is.

import type { Node } from "web-tree-sitter";
import { cachedPerObject } from "../../base/collections";
import { isDocstring, type PythonFunction } from "./functions";
import type { PythonModule } from "./parser";
import { definitionOf, enclosing, endLineOf, isDefinition, partsOf } from "./source";

/** Python's reports give the top level as a function on this line. */
const SCRIPT_LINE = 0;
const MAIN_TEST = /^(__name__ *== *(["'])__main__\2|(["'])__main__\3 *== *__name__)$/;
const READS_INPUT = /^(input|(\w+\.)?getpass|.*\.parse_args|(sys\.)?stdin\.read\w*)$/;

export function isScript({ line }: PythonFunction): boolean {
  return line === SCRIPT_LINE;
}

export function shownLineOf(focal: PythonFunction): number {
  return isScript(focal) ? focal.firstLine : focal.line;
}

/** It always holds in a script. */
export function isMainTest(test: Node): boolean {
  return MAIN_TEST.test(test.text) && !enclosing(test, /^function_definition$/);
}

/** A statement such as `sys.exit(2)` at the top level. probes/statements.py knows the same ones. */
export function endsScript(statement: Node): boolean {
  const call =
    statement.type === "expression_statement" && statement.childCount === 1 ? statement.firstChild : null;
  if (call?.type !== "call" || !/^((sys\.)?exit|quit)$/.test(call.firstChild?.text ?? "")) return false;
  return !enclosing(statement, /^function_definition$/);
}

function programOf(root: Node): Node[] {
  return partsOf(root).filter(
    (each) => !isDefinition(definitionOf(each)) && !/import/.test(each.type) && !isDocstring(each),
  );
}

function readsInput(statement: Node): boolean {
  const test = statement.childForFieldName("condition");
  if (test && isMainTest(test)) return false;
  return (
    /\bargv\[[1-9]/.test(statement.text) ||
    statement.descendantsOfType("call").some((call) => READS_INPUT.test(call.firstChild?.text ?? ""))
  );
}

function onlyAssigns(statement: Node): boolean {
  return statement.firstChild?.type === "assignment" && !readsInput(statement);
}

/** Nothing where the top level only imports, defines and assigns. */
export const scriptOf = cachedPerObject((module: PythonModule): PythonFunction | undefined => {
  const { root } = module;
  if (programOf(root).every(onlyAssigns)) return undefined;
  return {
    name: "__main__",
    numberedName: "__main__#1",
    shortName: "script",
    line: SCRIPT_LINE,
    firstLine: 1,
    endLine: endLineOf(module, root),
    signature: "the script",
    nested: false,
    node: root,
  };
});

/** All that can be the focal unit. */
export const unitsOf = cachedPerObject((module: PythonModule): PythonFunction[] =>
  [module.functions, scriptOf(module) ?? []].flat(),
);

/** What is tested when nothing is named. The top level of a module that is there to be imported is not. */
export function usualUnitsOf(module: PythonModule): PythonFunction[] {
  const isProgram = module.functions.length === 0 || programOf(module.root).some(readsInput);
  return isProgram ? unitsOf(module) : module.functions;
}
