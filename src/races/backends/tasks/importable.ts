import { folderOf, joinPath } from "../../../base/file-paths";
import { describeProject, type Project } from "../../../project/project";

/** A stand-in is imported under this name when its own would hide, or be hidden by, one of Python's modules. */
const STAND_IN = "subject_under_test.py";
const TAKEN_NAMES =
  /^(asyncio|queue|threading|select|selectors|signal|types|collections|subprocess|test|code)\.py$/;

export function importablePath(source: string): string {
  const isImportable = /^[\p{L}_][\p{L}\p{N}_/]*\.py$/u.test(source) && !TAKEN_NAMES.test(source);
  return isImportable ? source : joinPath(folderOf(source), STAND_IN);
}

/** The project with its source under a name that an adapter can import. */
export function importableProject(project: Project): Project {
  const path = importablePath(project.source);
  if (path === project.source) return project;
  return describeProject(
    project.files.map((each) => (each.path === project.source ? { ...each, path } : each)),
    path,
  );
}
