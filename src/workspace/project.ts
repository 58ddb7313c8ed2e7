import { folderOf } from "../base/file-paths";
import { isConfigFile, isTestFile } from "../project/layout";
import { describeProject, type Project, testsPathFor } from "../project/project";
import type { Workspace } from "./schema";

/** The test files of a project that keeps them in folders, or has settings for pytest. Loose ones are each of one source. */
export function ownTestFiles(project: Project): string[] {
  const main = testsPathFor(project);
  const tests = project.files
    .map(({ path }) => path)
    .filter((path) => isTestFile(path) && path !== main && path !== project.source);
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
  const project = describeProject(files, source);
  return !exercise && ownTestFiles(project).length > 0 ? { ...project, suite: [""] } : project;
}
