import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { baseName, folderOf, joinPath } from "../base/file-paths";
import { conftestsFor, importedFiles } from "../paths/syntax/imported-files";
import type { ParsePython } from "../paths/syntax/parser";
import { isSafePath } from "../project/file-schema";
import { isClutter, MAX_FILES, MAX_TOTAL_BYTES } from "../project/intake";
import { ASKS_FOR_METADATA, CONFIG_FILES, foldersFrom, foldersSetBy, regularRootOf } from "../project/layout";
import {
  describeProject,
  isEdgesFile,
  type Project,
  type ProjectFile,
  testsPathFor,
  withFile,
  withFiles,
} from "../project/project";
import { filesThatFit, MAX_FILE_BYTES, readCompanion } from "../project/text-file";
import { fileError, readPython } from "./files";
import { installedIn } from "./packages/installed";
import {
  commonFolder,
  filesBelow,
  importRootOnDisk,
  isFolder,
  isWithin,
  pathFrom,
  projectTopOf,
  testFilesIn,
} from "./project-folders";

/** Tests from far outside the project come in this folder of it, with their conftest.py and their helpers. */
const OUTSIDE = "pathwise-tests/";

const REASONS_SHOWN = 5;

/** Nothing if there is no such file. If there is one that cannot be taken, `onLeftOut` is told why. */
function readBelow(root: string, path: string, onLeftOut: (reason: string) => void): ProjectFile | undefined {
  const full = join(root, path);
  if (!existsSync(full) || !statSync(full).isFile()) return undefined;
  try {
    if (statSync(full).size > MAX_FILE_BYTES) throw new Error("it is larger than 2 MB");
    const file = readCompanion({ path, bytes: readFileSync(full) });
    if (!file) throw new Error("its name cannot be used in the sandbox");
    return file;
  } catch (error) {
    onLeftOut(fileError("take in", path, error).message);
    return undefined;
  }
}

/** What the code's strings name, such as "rates.json", or "data" and "rates.json", beside it or below the root. */
function namedDataPaths(
  texts: Map<string, string>,
  root: string,
  isFolder: (path: string) => boolean,
): string[] {
  const paths = [...texts].flatMap(([path, text]) => {
    const strings = new Set(
      text.match(/(?<=["'])[^"'\n]{1,200}(?=["'])/g)?.map((each) => each.replace(/^\.\/|\/$/g, "")),
    );
    const names = [...strings].filter((each) => /\.\w+$/.test(each));
    const below = (folder: string): string[] => [...strings].map((each) => joinPath(folder, each));
    const folders = [...new Set(["", root, folderOf(path)])].flatMap((folder) => [
      folder,
      ...below(folder).filter(isFolder),
    ]);
    return folders.flatMap((folder) => names.map((name) => joinPath(folder, name)));
  });
  return [...new Set(paths)].filter((path) => isSafePath(path) && !isClutter(path) && !path.endsWith(".py"));
}

export interface LoadedProject {
  /** The path in the project of a path on the host. */
  pathOf: (typed: string) => string;
  project: Project;
  testsPath: string;
  /** Files that came only because the code names them. They may be private, so a link gets them only if asked. */
  namedData: string[];
}

/** The folder that the project's paths start from, and that of any tests which lie outside it. */
function placesFor(root: string, tests: string[]): { base: string; outside?: string } {
  const top = projectTopOf(root);
  const holdsAll = (folder: string): boolean => tests.every((each) => isWithin(folder, each));
  const base = [top ?? root, dirname(root)].find(holdsAll);
  if (base) return { base };
  return { base: root, outside: commonFolder(tests.map((each) => (isFolder(each) ? each : dirname(each)))) };
}

/** The metadata of the source's own package, and the modules of other packages that are installed beside it. */
function installedBeside(root: string, module: string): { own: string[]; foreign: Set<string> } {
  const others = installedIn(root).filter(({ imports }) => imports.length > 0 && !imports.includes(module));
  const own = readdirSync(root)
    .filter((name) => /\.(dist|egg)-info$/.test(name) && !others.some(({ about }) => about === name))
    .map((name) => `${name}/${name.endsWith("egg-info") ? "PKG-INFO" : "METADATA"}`);
  return { own, foreign: new Set(others.flatMap(({ imports }) => imports)) };
}

/** A file of the suite may have the usual name. */
function freeTestsPath(project: Project): string {
  const usual = testsPathFor(project);
  return project.files.some(({ path }) => path === usual) ? usual.replace(/\.py$/, "_generated.py") : usual;
}

function sayLeftOut(reasons: Set<string>): void {
  const more = reasons.size > REASONS_SHOWN ? [`And ${reasons.size - REASONS_SHOWN} more files.`] : [];
  for (const line of [...[...reasons].slice(0, REASONS_SHOWN), ...more]) console.error(line);
}

/**
 * Copies of a file, its tests, pytest's settings for those, and the neighbours that they import or name. Nothing else
 * of the host is read. `suite` has more test files, and folders of them.
 */
export function loadProject(
  parse: ParsePython,
  file: string,
  testsFile?: string,
  suite: string[] = [],
): LoadedProject {
  const tests = [testsFile ?? [], suite].flat();
  const testFiles = testFilesIn(tests);
  const importRoot = importRootOnDisk(file, testFiles);
  const { base, outside } = placesFor(importRoot, tests);
  const root = pathFrom(base, importRoot);
  const placeOf = (typed: string): string =>
    outside
      ? joinPath(OUTSIDE.slice(0, -1), pathFrom(outside, typed)).replace(/\/$/, "")
      : pathFrom(base, typed);
  const onDisk = (path: string): [folder: string, path: string] =>
    outside && `${path}/`.startsWith(OUTSIDE) ? [outside, path.slice(OUTSIDE.length)] : [base, path];
  const asPython = (path: string): string => path.replace(/(\.py|\.ipynb)?$/i, ".py");
  const source = isEdgesFile(file) ? pathFrom(base, file) : asPython(pathFrom(base, file));
  const testsPath = testsFile && asPython(placeOf(testsFile));
  const found = new Map<string, ProjectFile>([[source, { path: source, text: readPython(file) }]]);
  if (testsFile && testsPath && testsPath !== source)
    found.set(testsPath, { path: testsPath, text: readPython(testsFile) });

  const reasons = new Set<string>();
  const { own, foreign } = installedBeside(importRoot, pathFrom(importRoot, file).split(/[/.]/)[0] ?? "");
  const fetch = (path: string): ProjectFile | undefined => {
    const file = found.get(path) ?? readBelow(...onDisk(path), (reason) => reasons.add(reason));
    return file && { ...file, path };
  };
  const read = (path: string): string | undefined => {
    const isForeign =
      path.startsWith(root) && foreign.has(path.slice(root ? root.length + 1 : 0).split(/[/.]/)[0] ?? "");
    const file = isForeign ? undefined : fetch(path);
    if (file) found.set(path, file);
    return file?.text;
  };

  const starts = [...new Set([testsPath ?? [], testFiles.map(placeOf)].flat())];
  const above = [...new Set(starts.flatMap((path) => foldersFrom(folderOf(path))))];
  const settings = above.flatMap((folder) => CONFIG_FILES.map((name) => joinPath(folder, name)));
  const added = CONFIG_FILES.concat(settings).flatMap((path) =>
    foldersSetBy(fetch(path) ?? { path, text: "" }, "pythonpath"),
  );
  const exists = (path: string): boolean => existsSync(join(...onDisk(path)));
  const testRoots = starts.map((path) => regularRootOf(exists, path));
  const roots = [...new Set([root, "", "src", ...added, ...testRoots, ...above])];
  const texts = importedFiles(parse, [source, ...starts, ...starts.flatMap(conftestsFor)], roots, read);
  const asksForMetadata = [...texts.values()].some((text) => ASKS_FOR_METADATA.test(text));
  for (const path of asksForMetadata
    ? [...own.map((each) => joinPath(root, each)), "pyproject.toml", ...settings]
    : settings)
    read(path);

  // A package may load its own modules and data by computed names, and so may tests, so those folders come whole.
  const packages = [...texts.keys()].filter(
    (path) =>
      baseName(path) === "__init__.py" &&
      regularRootOf(exists, path) === folderOf(folderOf(path)) &&
      folderOf(path),
  );
  const isOfTests = (folder: string): boolean => suite.length > 0 && /^test(s|ing)?$/.test(baseName(folder));
  const whole = [
    ...packages.map(folderOf),
    ...suite.filter(isFolder).map(placeOf),
    ...above.filter(isOfTests),
  ];
  const inFolders = new Set(
    [...new Set(whole)].flatMap((folder) =>
      filesBelow(join(...onDisk(folder)), "").map((path) => joinPath(folder, path)),
    ),
  );
  const isProjectFolder = (path: string): boolean => isSafePath(path) && isFolder(join(...onDisk(path)));
  const named = namedDataPaths(texts, root, isProjectFolder).filter((path) => read(path) !== undefined);
  const rest = [...inFolders].filter((path) => !found.has(path));
  const others = rest.length > MAX_FILES ? [] : rest.flatMap((path) => fetch(path) ?? []);
  const fitting = filesThatFit(others, MAX_TOTAL_BYTES);
  if (rest.length > MAX_FILES || fitting.length < others.length)
    reasons.add(
      `Cannot take in all of ${[...new Set(whole)].map((each) => each || ".").join(", ")}: that is over ${MAX_FILES} files or 24 MB. What the code imports or names is there.`,
    );
  sayLeftOut(reasons);

  // The folders above the import root matter only if something in them does.
  const all = [...found.values(), ...fitting];
  const prefix = root && all.every(({ path }) => path.startsWith(`${root}/`)) ? `${root}/` : "";
  const short = (path: string): string => path.slice(prefix.length);
  const files = all.map((each) => ({ ...each, path: short(each.path) }));
  const project = describeProject(files, short(source), short(root));
  return {
    pathOf: (typed) => pathFrom(resolve(base, prefix), typed),
    project:
      suite.length > 0 ? { ...project, suite: suite.map((each) => short(placeOf(each)) || ".") } : project,
    testsPath: testsPath
      ? short(testsPath)
      : suite.length > 0
        ? freeTestsPath(project)
        : testsPathFor(project),
    namedData: named.filter((path) => !inFolders.has(path)).map((path) => short(path).replace(OUTSIDE, "")),
  };
}

/** The files for a workspace, with the tests where the page looks for them. */
export function withTestsInPlace({ project, testsPath }: LoadedProject): ProjectFile[] {
  const tests = project.files.find(({ path }) => path === testsPath);
  if (!tests || testsPath === project.source) return project.files;
  const name = baseName(testsPathFor(project));
  const others = project.files
    .filter((file) => file !== tests && baseName(file.path) !== name)
    .map((file) => ({ ...file, path: file.path.replace(OUTSIDE, "") }));
  // They stay in their folder, with its conftest.py.
  return withFile(
    withFiles([], others),
    joinPath(folderOf(testsPath.replace(OUTSIDE, "")), name),
    tests.text,
  );
}
