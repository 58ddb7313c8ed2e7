import { baseName, describeProject, testsPathFor, withFile } from "../../judge/project";
import { IMPORT_STATEMENTS, namesBoundBy, readImports } from "../../paths/syntax/imports";
import { partsOf } from "../../paths/syntax/source";
import type { ProjectFile } from "../../sandbox/protocol";
import { type Dropped, type Intake, isNetFile, isTestFile, readDropped } from "../../workspace/intake";
import { importedFiles } from "../../workspace/needs";
import { findClash, isSafePath, newWorkspace, Unreadable, type Workspace } from "../../workspace/schema";
import { clearMessages, notify, showError } from "./messages";
import { parse } from "./parser";
import { useGradingOpen } from "./room";
import { openWorkspace } from "./session";
import { currentWorkspace, testsPathOf, textOf, updateWorkspace, useWorkspace } from "./workspace";

export function openFile(source: string): void {
  if (source !== currentWorkspace().source)
    updateWorkspace({ source, function: undefined, selection: undefined });
}

/** The files that the source editor offers: all but the test files that belong to another. */
export function sourceFiles({ files, source }: Workspace): string[] {
  const names = new Set(files.map(({ path }) => `test_${baseName(path)}`));
  const current = testsPathFor(describeProject(files, source));
  return files
    .map(({ path }) => path)
    .filter((path) => path === source || (path !== current && !names.has(baseName(path))));
}

export function addEmptyFile(): void {
  const { files } = currentWorkspace();
  const names = Array.from(
    { length: files.length + 1 },
    (_, index) => `untitled${index > 0 ? `_${index + 1}` : ""}.py`,
  );
  const source = names.find((name) => !files.some(({ path }) => path === name)) ?? "untitled.py";
  updateWorkspace({
    files: [...files, { path: source, text: "" }],
    source,
    function: undefined,
    selection: undefined,
  });
}

/** Gives the reason if it cannot be done. The tests move along, and import the new name. */
export function renameSource(name: string): string | undefined {
  const workspace = currentWorkspace();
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
  const [before, after] = [
    describeProject(workspace.files, workspace.source),
    describeProject(others, source),
  ];
  const mention = new RegExp(
    `(?<=^from |^import |^"""Tests for )${before.module.replace(/\W/g, "\\$&")}\\b`,
    "gm",
  );
  const tests = textOf(workspace, oldTests)
    .replace(mention, after.module)
    .replace(`\nimport ${after.module}\n`, `\nimport ${after.module} as ${before.module}\n`);
  const files = tests ? [...others, { path: testsPathFor(after), text: tests }] : others;
  const clash = findClash(files);
  if (clash) return `There is already a ${clash}.`;
  updateWorkspace({ files, source });
  return undefined;
}

export function removeSource(): void {
  const before = currentWorkspace();
  const removed = before.files.filter(({ path }) => path === before.source || path === testsPathOf(before));
  const rest = before.files.filter((file) => !removed.includes(file));
  const files = rest.length > 0 ? rest : [{ path: "untitled.py", text: "" }];
  updateWorkspace({ files, source: mainFile(files), function: undefined, selection: undefined });
  notify(`Removed ${removed.map(({ path }) => path).join(" and ")}.`, {
    label: "Undo",
    run: () => updateWorkspace({ files: merge(currentWorkspace().files, removed), source: before.source }),
  });
}

/** Whether the tests import a name that the source does not have, as after other code is pasted over it. */
export function testsAreOrphaned(): boolean {
  const workspace = currentWorkspace();
  const { module } = describeProject(workspace.files, workspace.source);
  const source = parse(textOf(workspace, workspace.source));
  const present = new Set(["*", ...partsOf(source.root).flatMap(namesBoundBy)]);
  const imports = partsOf(parse(textOf(workspace, testsPathOf(workspace))).root)
    .filter(({ type }) => IMPORT_STATEMENTS.includes(type))
    .flatMap(readImports);
  return (
    !source.problem &&
    imports.some((each) => each.module === module && each.member && !present.has(each.member))
  );
}

/** The tests stay behind in the earlier draft. */
export function startTestsAfresh(): void {
  const workspace = currentWorkspace();
  const files = workspace.files.filter(({ path }) => path !== testsPathOf(workspace));
  openWorkspace({ ...workspace, files, results: undefined, selection: undefined }, true);
}

function merge(files: ProjectFile[], added: ProjectFile[]): ProjectFile[] {
  return added.reduce((all, { path, text }) => withFile(all, path, text), files);
}

/** The file that a person would most likely want to see first. */
function mainFile(files: ProjectFile[]): string {
  const worth = ({ path, text }: ProjectFile): number =>
    !path.endsWith(".py")
      ? -2 - Number(!path.endsWith(".edges"))
      : isTestFile(path) || /(^|\/)(setup|conf)\.py$/.test(path)
        ? -1
        : (text.match(/^\s*(if|for|while|def) /gm)?.length ?? 0);
  return files.reduce((best, file) => (worth(file) > worth(best) ? file : best)).path;
}

function addFiles(added: ProjectFile[]): void {
  const { workspace, pristine } = useWorkspace.getState();
  const files = merge(workspace.files, added);
  const clash = findClash(files);
  if (clash) throw new Unreadable(`${clash} would be both a file and a folder. Rename one of them.`);
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  const next = { ...workspace, files };
  const needed = importedFiles(
    parse,
    [workspace.source, testsPathOf(next)],
    describeProject(files, workspace.source).importRoots,
    (path) => texts.get(path),
  );
  const servesCurrent =
    added.some(({ path }) => needed.has(path)) || !added.some(({ path }) => /\.(py|edges)$/.test(path));
  const change = servesCurrent
    ? { files }
    : { files, source: mainFile(added), function: undefined, selection: undefined };
  const overwrites = added.some(({ path, text }) => ![text, ""].includes(textOf(workspace, path)));

  if (pristine && !servesCurrent) openWorkspace(newWorkspace(added, mainFile(added)), true);
  else if (overwrites) openWorkspace({ ...workspace, ...change }, true);
  else updateWorkspace({ ...change, view: undefined });
  if (added.length > 1 || servesCurrent)
    notify(added.length > 1 ? `Added ${added.length} files.` : `Added ${added[0]?.path}.`);
}

/** An author may also be adding a package to a task, which a zip with an `__init__.py` is taken for. */
function isClassArchive(files: Dropped[]): boolean {
  return files.some(
    ({ path, bytes }) =>
      /\.zip$/i.test(path) && !new TextDecoder().decode(bytes.subarray(-65_536)).includes("__init__.py"),
  );
}

/** One hand-in alone opens as its student left it, unless its exercise's author drops it. */
function areHandIns(intake: Intake): boolean {
  const { exercise } = currentWorkspace();
  if (intake.kind === "workspace") return Boolean(exercise?.isAuthor && intake.workspace.exercise?.student);
  const isHandIn = ({ path, text }: ProjectFile): boolean =>
    path.endsWith(".json")
      ? /"exercise":[\s\S]*"student":/.test(text)
      : Boolean(exercise) && /#v\d+\.\w+\.\w+\./.test(text);
  return intake.files.some(isHandIn);
}

export async function takeIn(dropped: Promise<Dropped[]>): Promise<void> {
  try {
    const files = await dropped;
    const grade = async (): Promise<void> =>
      (await import("../classroom/grading/grading")).takeHandIns(files);
    if (useGradingOpen.getState().isOpen || (currentWorkspace().exercise && isClassArchive(files)))
      return await grade();
    if (files.length > 0 && files.every(isNetFile))
      return await (await import("../nets/open")).openNetFiles(files);
    const intake = readDropped(files);
    clearMessages();
    if (areHandIns(intake)) return await grade();
    if (intake.kind === "workspace") return openWorkspace(intake.workspace);
    addFiles(intake.files);
    const { leftOut } = intake;
    if (leftOut.length > 0)
      notify(
        `Left out, as not text or over 2 MB: ${leftOut.slice(0, 5).join(", ")}${leftOut.length > 5 ? ` and ${leftOut.length - 5} more` : ""}.`,
      );
  } catch (error) {
    showError(error);
  }
}
