import { folderOf } from "../base/file-paths";
import { runnableSourceOf } from "../classroom/modes";
import { foldersFrom, isConfigFile, isTestFile } from "../project/layout";
import { describeProject, type Project, testsPathFor, withFile } from "../project/project";
import type { Workspace } from "./schema";

/** The nearest folder around the source that has settings. A workspace may hold several projects. */
function homeOf({ files, source }: Project): string {
  const tops = new Set(files.filter(({ path }) => isConfigFile(path)).map(({ path }) => folderOf(path)));
  return foldersFrom(folderOf(source)).find((folder) => tops.has(folder)) ?? "";
}

/** The test files of a project that keeps them in folders, or has settings for pytest. Loose ones are each of one source. */
export function ownTestFiles(project: Project): string[] {
  const [main, home] = [testsPathFor(project), homeOf(project)];
  const tests = project.files
    .map(({ path }) => path)
    .filter((path) => isTestFile(path) && path !== main && path !== project.source)
    .filter((path) => foldersFrom(folderOf(path)).includes(home));
  const isProject =
    project.files.some(({ path }) => isConfigFile(path)) ||
    tests.some((path) => !project.importRoots.includes(folderOf(path)));
  return isProject ? tests : [];
}

/** An exercise is marked on its test file alone. */
export function projectOfWorkspace({
  files,
  source,
  exercise,
}: Pick<Workspace, "files" | "source" | "exercise">): Project {
  const task = exercise?.isAuthor ? undefined : exercise?.tasks[exercise.current];
  const project = describeProject(
    task?.mode === "black-box" ? withFile(files, task.source, runnableSourceOf(task)) : files,
    source,
  );
  return !exercise && ownTestFiles(project).length > 0 ? { ...project, suite: [""] } : project;
}
