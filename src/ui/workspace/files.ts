import { baseName } from "../../base/file-paths";
import { listed } from "../../base/text/plurals";
import { IMPORT_STATEMENTS, readImports } from "../../paths/syntax/import-statements";
import { namesBoundBy } from "../../paths/syntax/imports";
import { partsOf } from "../../paths/syntax/source";
import { isSafePath } from "../../project/file-schema";
import { mainFile } from "../../project/intake";
import { describeProject, testsPathFor, withFile } from "../../project/project";
import { freePath, isTaken, withModuleRenamed } from "../../project/renaming";
import { renamedResults, withoutResultsOf } from "../../workspace/results";
import { findClash, type Workspace } from "../../workspace/schema";
import type { App } from "../kit/app";
import { openWorkspace } from "./session";
import { undoable } from "./undo";
import { moveEdits } from "./undo-text";
import { currentWorkspace, onFile, testsPathOf, textOf, updateWorkspace } from "./workspace";

const FIRST_EDGES = `# One edge a line. The graph starts at the first name,
# and ends at the nodes that have no successor.
1 2
2 3
3 2
2 4
`;

export function openFile(app: App, source: string): void {
  if (source !== currentWorkspace(app).source) updateWorkspace(app, onFile(source));
}

/** The files that the source editor offers: all but the test files that belong to another. */
export function sourceFiles({ files, source }: Workspace): string[] {
  const names = new Set(files.map(({ path }) => `test_${baseName(path)}`));
  const current = testsPathFor(describeProject(files, source));
  return files
    .map(({ path }) => path)
    .filter((path) => path === source || (path !== current && !names.has(baseName(path))));
}

/** Adds a file beside the others, under a name that is free, and opens it. */
function addFile(app: App, name: string, text: string): void {
  const workspace = currentWorkspace(app);
  const path = isTaken(workspace.files, name) ? freePath(workspace.files, name) : name;
  const files = withFile(workspace.files, path, text);
  updateWorkspace(app, { files, ...onFile(path), ...withoutResultsOf(workspace, path) });
}

export function addEmptyFile(app: App): void {
  addFile(app, "untitled.py", "");
}

export function addBareGraph(app: App): void {
  addFile(app, "graph.edges", FIRST_EDGES);
}

/** Gives the reason if it cannot be done. The tests move along, and import the new name. */
export function renameSource(app: App, name: string): string | undefined {
  const workspace = currentWorkspace(app);
  const source = /\.\w+$/.test(name) ? name : `${name}.py`;
  if (source === workspace.source) return undefined;
  if (
    !isSafePath(source) ||
    (source.endsWith(".py") && !/^[\p{L}_][\p{L}\p{N}_]*\.py$/u.test(baseName(source)))
  ) {
    return "Use letters, digits and underscores, so that Python can import the file.";
  }
  const oldTests = testsPathOf(workspace);
  const others = workspace.files
    .filter(({ path }) => path !== oldTests)
    .map((file) => (file.path === workspace.source ? { ...file, path: source } : file));
  const before = describeProject(workspace.files, workspace.source);
  const after = describeProject(others, source);
  const tests = withModuleRenamed(textOf(workspace, oldTests), before.module, after.module);
  const files = tests ? [...others, { path: testsPathFor(after), text: tests }] : others;
  const clash = findClash(files);
  if (clash) return `There is already a ${clash}.`;
  moveEdits(app, workspace.source, source);
  updateWorkspace(app, { files, source, ...renamedResults(workspace, workspace.source, source) });
  return undefined;
}

export function removeSource(app: App): void {
  const before = currentWorkspace(app);
  const removed = before.files.filter(({ path }) => path === before.source || path === testsPathOf(before));
  const rest = before.files.filter((file) => !removed.includes(file));
  const files = rest.length > 0 ? rest : [{ path: "untitled.py", text: "" }];
  undoable(app, `Removed ${listed(removed.map(({ path }) => path))}.`, () =>
    updateWorkspace(app, { files, ...onFile(mainFile(files)) }),
  );
}

/** Whether the tests import a name that the source does not have, as after other code is pasted over it. */
export function testsAreOrphaned(app: App): boolean {
  const workspace = currentWorkspace(app);
  const { module } = describeProject(workspace.files, workspace.source);
  const source = app.parse(textOf(workspace, workspace.source));
  const present = new Set(["*", ...partsOf(source.root).flatMap(namesBoundBy)]);
  const imports = partsOf(app.parse(textOf(workspace, testsPathOf(workspace))).root)
    .filter(({ type }) => IMPORT_STATEMENTS.includes(type))
    .flatMap(readImports);
  return (
    !source.problem &&
    imports.some((each) => each.module === module && each.member && !present.has(each.member))
  );
}

/** The tests stay behind in the earlier draft. */
export function startTestsAfresh(app: App): void {
  const workspace = currentWorkspace(app);
  const files = workspace.files.filter(({ path }) => path !== testsPathOf(workspace));
  openWorkspace(
    app,
    { ...workspace, ...withoutResultsOf(workspace, workspace.source), files, selection: undefined },
    true,
  );
}
