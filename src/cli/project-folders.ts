// Finds on disk where a file is imported from, where its project begins, and which tests the project has.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { orUndefined } from "../base/or-undefined";
import { COMPILED, isClutter } from "../project/intake";
import {
  CONFIG_FILES,
  dottedImportsOf,
  foldersSetBy,
  importRootOf,
  isTestFile,
  TOP_FILES,
} from "../project/layout";
import type { ProjectFile } from "../project/project";

const TEST_FOLDERS = ["tests", "test", "testing"];

export function pathFrom(folder: string, path: string): string {
  return relative(folder, resolve(path)).split(sep).join("/");
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, resolve(path));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export function isFolder(path: string): boolean {
  return orUndefined(() => statSync(path).isDirectory()) ?? false;
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

export function commonFolder([first = ".", ...others]: string[]): string {
  return (
    foldersUpFrom(resolve(first)).find((folder) => others.every((each) => isWithin(folder, each))) ?? first
  );
}

/** The files below a folder, by their paths from `root`. */
export function filesBelow(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    if (isClutter(entry.name) || COMPILED.test(entry.name)) return [];
    const isEnvironment = existsSync(join(root, path, "pyvenv.cfg"));
    return entry.isDirectory() ? (isEnvironment ? [] : filesBelow(root, path)) : [path];
  });
}

/** It is read only for its imports and settings, so its encoding does not matter. */
function glance(root: string, path: string): ProjectFile {
  return { path, text: orUndefined(() => readFileSync(join(root, path), "latin1")) ?? "" };
}

/** `others` are files that may show it to be a part of a namespace package. */
export function importRootOnDisk(file: string, others: string[] = []): string {
  const { root } = parse(resolve(file));
  const [source, ...rest] = [file, ...others].map((each) => glance(root, pathFrom(root, each)));
  return resolve(
    root,
    importRootOf((path) => existsSync(join(root, path)), source as ProjectFile, rest),
  );
}

export function projectTopOf(importRoot: string): string | undefined {
  for (const folder of foldersUpFrom(importRoot)) {
    if (folder === homedir() || basename(folder) === "site-packages") return undefined;
    if (TOP_FILES.some((name) => existsSync(join(folder, name)))) return folder;
    if (existsSync(join(folder, ".git"))) return undefined;
  }
  return undefined;
}

/** The test files among these files and folders. */
export function testFilesIn(paths: string[]): string[] {
  return paths.flatMap((path) =>
    isFolder(path)
      ? filesBelow(path, "")
          .filter(isTestFile)
          .map((each) => join(path, each))
      : [path],
  );
}

/** The tests of the file's project that import its package, themselves or in a conftest.py. */
export function ownTestsOf(file: string): string[] {
  const top = projectTopOf(importRootOnDisk(file));
  if (!top) return [];
  const set = CONFIG_FILES.flatMap((name) => foldersSetBy(glance(top, name), "testpaths"));
  const beside = [top, dirname(resolve(file))].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => isTestFile(name) || TEST_FOLDERS.includes(name))
      .map((name) => join(folder, name)),
  );
  const places = set.length > 0 ? set.map((each) => join(top, each)).filter(existsSync) : beside;
  const tests = [...new Set(testFilesIn(places))].filter((each) => each !== resolve(file));
  const [name] = pathFrom(importRootOnDisk(file, tests), file).split(/[/.]/);
  const importsIt = (path: string): boolean =>
    dottedImportsOf(glance("", path)).some((each) => each.split(".")[0] === name || each.startsWith("."));
  const conftestsOf = (test: string): string[] =>
    foldersUpFrom(dirname(test))
      .filter((folder) => isWithin(top, folder))
      .map((folder) => join(folder, "conftest.py"));
  // Generated tests that were printed and saved are what a second run is to print again.
  const isGenerated = (test: string): boolean => /^# pathwise: /m.test(glance("", test).text);
  return tests.filter((test) => !isGenerated(test) && [test, ...conftestsOf(test)].some(importsIt));
}
