import { removeStatements } from "../../paths/syntax/edit";
import { findFunction, outermostOf } from "../../paths/syntax/functions";
import { namesBoundBy, statementsUsedBy } from "../../paths/syntax/imports";
import type { ParsePython } from "../../paths/syntax/parser";
import { partsOf } from "../../paths/syntax/source";
import { describeProject, testsPathFor } from "../../project/project";
import type { Workspace } from "../schema";

function isDefinition({ type }: { type: string }): boolean {
  return type.endsWith("_definition");
}

/** The source without the definitions that the focal function does not use, and the tests without theirs. */
function narrow(parse: ParsePython, source: string, tests: string, focalName?: string): [string, string] {
  const module = parse(source);
  const focal = findFunction(module.functions, focalName);
  if (!focal || module.problem) return [source, tests];
  const home = outermostOf(module, focal);
  const homeNames = namesBoundBy(home);
  const defined = new Set(partsOf(module.root).filter(isDefinition).flatMap(namesBoundBy));
  const wordsOf = (text: string): string[] => text.match(/[\p{ID_Continue}]+/gu) ?? [];

  const isForOthers = (text: string): boolean =>
    !wordsOf(text).some((word) => homeNames.includes(word)) &&
    wordsOf(text).some((word) => defined.has(word));
  const fewer = removeStatements(
    parse(tests),
    (node) => isDefinition(node) && /^test/i.test(namesBoundBy(node)[0] ?? "") && isForOthers(node.text),
  ).text;
  const used = new Set(
    partsOf(parse(fewer).root)
      .filter(({ type }) => !type.startsWith("import"))
      .flatMap((node) => wordsOf(node.text)),
  );

  const alwaysRun = partsOf(module.root).filter((node) => !isDefinition(node));
  const kept = new Set(
    statementsUsedBy(module, [home, ...alwaysRun], [...homeNames, ...used]).map(({ id }) => id),
  );
  const { text } = removeStatements(module, (node) => isDefinition(node) && !kept.has(node.id));
  const left = new Set(partsOf(parse(text).root).flatMap(namesBoundBy));
  const gone = new Set([...defined].filter((name) => !left.has(name)));
  return [`${text}\n`, fewer && `${withoutImportsOf(parse, fewer, gone)}\n`];
}

function withoutImportsOf(parse: ParsePython, text: string, gone: Set<string>): string {
  const statements = partsOf(parse(text).root).filter(({ type }) => type === "import_from_statement");
  return statements.reduceRight((result, statement) => {
    const names = statement.childrenForFieldName("name");
    const staying = names.filter((name) => !gone.has(name.firstChild?.text ?? ""));
    if (staying.length === names.length) return result;
    const line = `from ${statement.childForFieldName("module_name")?.text} import ${staying.map((name) => name.text).join(", ")}`;
    return (
      result.slice(0, statement.startIndex) +
      (staying.length > 0 ? line : "") +
      result.slice(statement.endIndex)
    );
  }, text);
}

/** In a package, other modules may import any of the file's definitions. */
export function canNarrow({ files, source, exercise, view = "paths" }: Workspace): boolean {
  const isInPackage = describeProject(files, source).module.includes(".") || source.endsWith("__init__.py");
  return !exercise && view === "paths" && source.endsWith(".py") && !isInPackage;
}

/** Leaves out the definitions and tests that the focal function does not need. That makes results stale. */
export function withoutOtherDefinitions(parse: ParsePython, workspace: Workspace): Workspace {
  if (!canNarrow(workspace)) return workspace;
  const testsPath = testsPathFor(describeProject(workspace.files, workspace.source));
  const textAt = (path: string): string => workspace.files.find((file) => file.path === path)?.text ?? "";
  const [source, tests] = narrow(parse, textAt(workspace.source), textAt(testsPath), workspace.function);
  const files = workspace.files.map((file) => {
    if (file.path === workspace.source) return { ...file, text: source };
    return file.path === testsPath ? { ...file, text: tests } : file;
  });
  const selection = workspace.selection?.kind === "line" ? undefined : workspace.selection;
  return { ...workspace, files, selection };
}
