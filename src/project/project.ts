import type { z } from "zod/mini";
import { baseName, folderOf, joinPath } from "../base/file-paths";
import type { fileSchema } from "./file-schema";
import { dottedImportsOf, foldersSetBy, importRootOf, isConfigFile, regularRootOf } from "./layout";

export type ProjectFile = z.infer<typeof fileSchema>;

/** The files as Python is to see them. Paths are relative, with `/`. */
export interface Project {
  files: ProjectFile[];
  source: string;
  /** The name under which `source` is imported. */
  module: string;
  /** The folders on `sys.path`. The first is the source's, and the working directory. */
  importRoots: string[];
  /** The user's own test files and folders, which run with the test file. "" stands for all that pytest finds. */
  suite?: string[];
  /** The test file is an LLM's, and may use no package that the user's own files do not. */
  isOnTrial?: boolean;
  /** While work is marked: the student's files, whose code may not look into the source or read a secret file. */
  guard?: { own: string[]; secret: string[] };
}

function moduleAt(root: string, source: string): string {
  return source
    .slice(root ? root.length + 1 : 0)
    .replace(/(\/__init__)?\.py$/, "")
    .replaceAll("/", ".");
}

function testsNameFor(module: string): string {
  return `test_${module.replace(/[^\p{L}\p{N}]+/gu, "_")}.py`;
}

function rootOf(files: ProjectFile[], has: (path: string) => boolean, source: string): string {
  const regular = regularRootOf(has, source);
  const module = moduleAt(regular, source);
  // Tests that import it as a module of its own keep it one.
  const tests = files.find(({ path }) => path === joinPath(regular, testsNameFor(module)));
  if (tests && dottedImportsOf(tests).some((name) => `${name}.`.startsWith(`${module}.`))) return regular;
  return importRootOf(has, files.find(({ path }) => path === source) ?? { path: source, text: "" }, files);
}

/** A file is imported under its own name, or its dotted name when it lies in a package. */
export function describeProject(files: ProjectFile[], source: string, knownRoot?: string): Project {
  const paths = new Set(files.map(({ path }) => path));
  const has = (path: string): boolean => paths.has(path);
  const root = knownRoot ?? rootOf(files, has, source);
  // A package that came in a folder of its own, such as `lib-1.0/src/lib`, can be imported too.
  const packageRoots = [...paths]
    .filter((path) => path.endsWith("/__init__.py"))
    .map((path) => regularRootOf(has, path));
  const settings = files.filter(({ path }) => isConfigFile(path));
  const configured = settings.flatMap((file) => [folderOf(file.path), ...foldersSetBy(file, "pythonpath")]);
  const module = moduleAt(root, source);
  // Another project's package of the same name would hide a source that is in a namespace package.
  const isRival = (folder: string): boolean =>
    folder !== root && has(joinPath(folder, `${module.split(".")[0]}/__init__.py`));
  const importRoots = [...new Set([root, "", ...packageRoots, ...configured])].filter(
    (each) => !isRival(each),
  );
  return { files, source, module, importRoots };
}

/** Where the tests of a source file go, unless a file of that name is somewhere already. */
export function testsPathFor({ files, module, importRoots }: Project): string {
  const name = testsNameFor(module);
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
