import type { z } from "zod/mini";
import { baseName, folderOf, joinPath } from "../base/file-paths";
import type { fileSchema } from "./file-schema";

export type ProjectFile = z.infer<typeof fileSchema>;

/** The files as Python is to see them. Paths are relative, with `/`. */
export interface Project {
  files: ProjectFile[];
  source: string;
  /** The name under which `source` is imported. */
  module: string;
  /** The folders on `sys.path`. The first is the source's, and the working directory. */
  importRoots: string[];
}

/** The nearest folder above a file that is no package. */
function importRootOf(paths: Set<string>, path: string): string {
  let folder = folderOf(path);
  while (folder && paths.has(`${folder}/__init__.py`)) folder = folderOf(folder);
  return folder;
}

/** A file is imported under its own name, or its dotted name when it lies in a package. */
export function describeProject(files: ProjectFile[], source: string): Project {
  const paths = new Set(files.map(({ path }) => path));
  const root = importRootOf(paths, source);
  const module = source
    .slice(root ? root.length + 1 : 0)
    .replace(/(\/__init__)?\.py$/, "")
    .replaceAll("/", ".");
  // A package that came in a folder of its own, such as `lib-1.0/src/lib`, can be imported too.
  const packageRoots = [...paths]
    .filter((path) => path.endsWith("/__init__.py"))
    .map((path) => importRootOf(paths, path));
  return { files, source, module, importRoots: [...new Set([root, "", ...packageRoots])] };
}

/** Where the tests of a source file go, unless a file of that name is somewhere already. */
export function testsPathFor({ files, module, importRoots }: Project): string {
  const name = `test_${module.replace(/[^\p{L}\p{N}]+/gu, "_")}.py`;
  const beside = joinPath(importRoots[0] ?? "", name);
  const existing = files.filter(({ path }) => baseName(path) === name).map(({ path }) => path);
  return existing.includes(beside) ? beside : (existing[0] ?? beside);
}

/** Each takes the place of any file with its path. */
export function withFiles(files: ProjectFile[], added: ProjectFile[]): ProjectFile[] {
  return [...new Map([...files, ...added].map((file) => [file.path, file])).values()];
}

export function withFile(files: ProjectFile[], path: string, text: string): ProjectFile[] {
  return withFiles(files, [{ path, text }]);
}

/** A bare graph, written as a list of edges. */
export function isEdgesFile(path: string): boolean {
  return /\.edges$/i.test(path);
}
