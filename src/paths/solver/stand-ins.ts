import type { Node } from "web-tree-sitter";
import { CannotRun } from "../../base/errors";
import type { Project } from "../../project/project";
import type { Sandbox } from "../../runtime/sandbox";
import { removeStatements } from "../syntax/edit";
import { isDocstring } from "../syntax/functions";
import { IMPORT_STATEMENTS } from "../syntax/import-statements";
import type { ParsePython } from "../syntax/parser";
import { isDefinition, partsOf } from "../syntax/source";

/** It ends the imports, and makes a fixture that brings the stand-ins back for this file's tests alone. */
const CONFINEMENT = "stand_ins = confine_stand_ins()";

/** The definition and the call that put stand-ins in place. Imports of the code under test come after them. */
export function isStandInStatement({ text }: { text: string }): boolean {
  return /^(def |confine_stand_ins = )?load_with_stand_ins\(/.test(text);
}

/** The stand-ins of a test file, and nothing else of it. */
export function standInsOf(parse: ParsePython, tests: string): string {
  if (!tests.includes("load_with_stand_ins(")) return "";
  return partsOf(parse(tests).root)
    .filter(isStandInStatement)
    .map(({ text }) => text)
    .join("\n\n\n");
}

/** Whether a message tells of a missing import or an undefined name. */
export function mayNeedStandIns(message: string): boolean {
  return /module '.*' is missing|its own package|WebAssembly lacks|is not defined/.test(message);
}

/** What the source lacks, and the lines that supply it. */
export async function findStandIns(
  sandbox: Sandbox,
  project: Project,
  signal?: AbortSignal,
): Promise<{ missing: string[]; code: string }> {
  const { problem, missing, code } = await sandbox.request("standIns", { project }, { signal });
  if (problem) throw new CannotRun(missing.length > 0 ? `Stand-ins are not enough. ${problem}` : problem);
  return { missing, code };
}

/** Puts those lines around the imports of the tests, in place of any earlier ones. */
export function withStandIns(parse: ParsePython, tests: string, code: string): string {
  const { text } = removeStatements(
    parse(tests),
    (node) => isStandInStatement(node) || node.text === CONFINEMENT,
  );
  const statements = partsOf(parse(text).root);
  const head = statements.findLast(
    (node, index) => (index === 0 && isDocstring(node)) || node.type === "future_import_statement",
  );
  const lastImport = statements.findLast(
    (node) => !isDefinition(node) && node.descendantsOfType(IMPORT_STATEMENTS).length > 0,
  );
  const endOfLine = (node?: Node): number => (node ? `${text}\n`.indexOf("\n", node.endIndex) : 0);
  const [start, end] = [endOfLine(head), Math.max(endOfLine(head), endOfLine(lastImport))];
  const parts = [text.slice(0, start), code, text.slice(start, end), CONFINEMENT, text.slice(end)];
  const filled = parts.map((part) => part.trim()).filter(Boolean);
  return `${filled.join("\n\n\n")}\n`;
}
