import { baseName, folderOf, joinPath } from "../base/file-paths";
import { describeProject, type ProjectFile, testsPathFor } from "./project";

/** The text of a test file, for a module that has another name now. */
export function withModuleRenamed(tests: string, before: string, after: string): string {
  const mention = new RegExp(`(?<=^from |^import |^"""Tests for )${before.replace(/\W/g, "\\$&")}\\b`, "gm");
  return tests
    .replace(mention, () => after)
    .replace(`\nimport ${after}\n`, () => `\nimport ${after} as ${before}\n`);
}

/** Whether a file at this path would clash with a file or a folder. */
export function isTaken(files: ProjectFile[], path: string): boolean {
  return files.some((file) => `${file.path}/`.startsWith(`${path}/`) || path.startsWith(`${file.path}/`));
}

/** The path with the first number that is free, for the file and for its tests. */
export function freePath(files: ProjectFile[], path: string): string {
  const isUnderFile = files.some((file) => path.startsWith(`${file.path}/`));
  for (let number = 2; ; number++) {
    const name = baseName(path).replace(/(\.\w+)?$/, `_${number}$1`);
    const free = joinPath(isUnderFile ? "" : folderOf(path), name);
    if (!isTaken(files, free) && !isTaken(files, testsPathFor(describeProject(files, free)))) return free;
  }
}
