import { folderOf } from "../../base/file-paths";
import { conftestsFor } from "../../paths/syntax/imported-files";
import type { ParsePython } from "../../paths/syntax/parser";
import { usedFiles } from "../../paths/syntax/used-files";
import { describeProject, isEdgesFile, type ProjectFile, withFile } from "../../project/project";
import { backendOf } from "../../races/backends/backends";
import { subjectModuleOf } from "../../races/backends/tasks/python";
import { hasSubjectFault } from "../nets/documents";
import type { Task } from "../schema";
import { type TaskNet, testsPathOfTask } from "../task";
import { isTestFile } from "./task-source";

// Which of the author's files students get: those that the task needs, and those that the author ticks.

const ADAPTER_PATH = "pathwise_adapter.py";

/** A `conftest.py` is needed if it acts on every test, or the tests name one of its fixtures. */
function servesTests(parse: ParsePython, { text }: ProjectFile, tests: string): boolean {
  const words = new Set(tests.match(/\p{ID_Continue}+/gu));
  return (
    /\bautouse\s*=\s*True|\bsys\.path\b/.test(text) ||
    parse(text).functions.some(({ name }) => words.has(name) || name.startsWith("pytest_"))
  );
}

/** The files that the code and the tests import, and the data that those name, but for any that looks like a key. */
function neededWith(parse: ParsePython, task: Task, files: ProjectFile[], tests: string): Set<string> {
  if (isEdgesFile(task.source)) return new Set([task.source]);
  const testsPath = testsPathOfTask(task);
  const conftests = files.filter(
    (file) => conftestsFor(testsPath).includes(file.path) && servesTests(parse, file, tests),
  );
  const starts = [{ path: task.source }, { path: testsPath }, ...conftests];
  const { importRoots } = describeProject(task.files, task.source);
  const roots = [...importRoots, folderOf(testsPath)];
  return usedFiles(parse, withFile(files, testsPath, tests), starts, roots).used;
}

/** The task's files that students could be given. A test file is never among them. */
export function filesOnOffer({ files, source }: Task): ProjectFile[] {
  return files.filter((file) => file.path === source || !isTestFile(file));
}

/** The paths of those that students get whatever the author ticks. */
export function pathsNeeded(parse: ParsePython, task: Task): Set<string> {
  return neededWith(parse, task, filesOnOffer(task), task.starter);
}

export function givenFiles(parse: ParsePython, task: Task): ProjectFile[] {
  const given = new Set([...pathsNeeded(parse, task), ...(task.extraFiles ?? [])]);
  return filesOnOffer(task).filter(({ path }) => given.has(path));
}

/** What students get, with any helpers that only these tests use. */
export function filesForSolution(parse: ParsePython, task: Task, tests: string): ProjectFile[] {
  const [given, needed] = [givenFiles(parse, task), neededWith(parse, task, task.files, tests)];
  return task.files.filter((file) => given.includes(file) || needed.has(file.path));
}

/** The subject, and what it, the adapter and any faulty version that students see import. */
export function givenModules(parse: ParsePython, { goals }: Task, { races = {} }: TaskNet): ProjectFile[] {
  const { adapter = "", files = [], subject } = races;
  const { isSandboxed, extension } = backendOf(races);
  if (!isSandboxed) return files.filter(({ path }) => path.endsWith(extension));
  const main = subject ?? (subjectModuleOf(adapter) ? undefined : files[0]?.path);
  const roots = describeProject(files, main ?? ADAPTER_PATH).importRoots;
  const offered = files.filter((file) => file.path === main || !isTestFile(file));
  // The adapter's own import is passed over where another file stands in for it.
  const bound = subject ? adapter.replace(/^import .* as subject\b/m, "") : adapter;
  const shown = goals.flatMap((goal) => (hasSubjectFault(goal) && !goal.isHidden ? (goal.text ?? []) : []));
  const starts = [{ path: ADAPTER_PATH }, { path: main ?? "" }];
  const needed = [bound, ...shown].flatMap((text) => [
    ...usedFiles(parse, withFile(offered, ADAPTER_PATH, text), starts, roots).used,
  ]);
  return offered.filter(({ path }) => needed.includes(path));
}
