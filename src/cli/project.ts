import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { baseName, folderOf, joinPath } from "../base/file-paths";
import { conftestsFor, importedFiles } from "../paths/syntax/imported-files";
import type { ParsePython } from "../paths/syntax/parser";
import { isSafePath } from "../project/file-schema";
import { COMPILED, isClutter, MAX_FILES, MAX_TOTAL_BYTES } from "../project/intake";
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

/** Tests from outside the import root come in this folder of the project, with their conftest.py and their helpers. */
const OUTSIDE = "pathwise-tests/";

const REASONS_SHOWN = 5;

function importRootOf(file: string): string {
  let folder = dirname(resolve(file));
  while (existsSync(join(folder, "__init__.py")) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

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

/** A package comes whole, since it may load its own modules and data by computed names. */
function packageFiles(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (isClutter(entry.name) || COMPILED.test(entry.name)) return [];
    return entry.isDirectory() ? packageFiles(root, path) : [path];
  });
}

/** What the code's strings name, such as "rates.json", or "data" and "rates.json", beside it or below the root. */
function namedDataPaths(texts: Map<string, string>, isFolder: (path: string) => boolean): string[] {
  const paths = [...texts].flatMap(([path, text]) => {
    const strings = new Set(
      text.match(/(?<=["'])[^"'\n]{1,200}(?=["'])/g)?.map((each) => each.replace(/^\.\/|\/$/g, "")),
    );
    const names = [...strings].filter((each) => /\.\w+$/.test(each));
    const below = (folder: string): string[] => [...strings].map((each) => joinPath(folder, each));
    const folders = ["", folderOf(path)].flatMap((folder) => [folder, ...below(folder).filter(isFolder)]);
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

/** Copies of a file, its tests, and the neighbours that they import or name. Nothing else of the host is read. */
export function loadProject(parse: ParsePython, file: string, testsFile?: string): LoadedProject {
  const root = importRootOf(file);
  const pathOf = (typed: string): string => relative(root, resolve(typed)).split(sep).join("/");
  const source = isEdgesFile(file) ? pathOf(file) : pathOf(file).replace(/(\.py)?$/i, ".py");
  const given = new Map([[source, readPython(file)]]);

  const isOutside = testsFile !== undefined && /^(\.\.\/|[A-Za-z]:)/.test(pathOf(testsFile));
  const testsPath =
    testsFile && (isOutside ? OUTSIDE + basename(testsFile) : pathOf(testsFile)).replace(/(\.py)?$/i, ".py");
  if (testsFile && testsPath && testsPath !== source) given.set(testsPath, readPython(testsFile));
  const reasons = new Set<string>();
  const leaveOut = (reason: string): void => void reasons.add(reason);
  const found = new Map<string, ProjectFile>([...given].map(([path, text]) => [path, { path, text }]));
  const read = (path: string): string | undefined => {
    const [folder, name] =
      isOutside && path.startsWith(OUTSIDE) ? [dirname(testsFile), path.slice(OUTSIDE.length)] : [root, path];
    const file = found.get(path) ?? readBelow(folder, name, leaveOut);
    if (file) found.set(path, { ...file, path });
    return file?.text;
  };

  const conftests = testsPath ? conftestsFor(testsPath) : [];
  const texts = importedFiles(parse, [...given.keys(), ...conftests], ["", folderOf(testsPath ?? "")], read);
  const packages = [...texts.keys()]
    .filter((path) => /^[^/]+\/__init__\.py$/.test(path) && !path.startsWith(OUTSIDE))
    .map(folderOf);
  const isFolder = (path: string): boolean =>
    isSafePath(path) && existsSync(join(root, path)) && statSync(join(root, path)).isDirectory();
  const inPackages = new Set(packages.flatMap((folder) => packageFiles(root, folder)));
  const named = namedDataPaths(texts, isFolder).filter((path) => read(path) !== undefined);
  const rest = [...inPackages].filter((path) => !found.has(path));
  const others = rest.length > MAX_FILES ? [] : rest.flatMap((path) => readBelow(root, path, leaveOut) ?? []);
  const fitting = filesThatFit(others, MAX_TOTAL_BYTES);
  if (rest.length > MAX_FILES || fitting.length < others.length)
    leaveOut(
      `Cannot take in all of ${packages.join(", ")}: that is over ${MAX_FILES} files or 24 MB. What the code imports or names is there.`,
    );

  const more = reasons.size > REASONS_SHOWN ? [`And ${reasons.size - REASONS_SHOWN} more files.`] : [];
  for (const line of [...[...reasons].slice(0, REASONS_SHOWN), ...more]) console.error(line);
  const project = describeProject([...found.values(), ...fitting], source);
  const namedData = named.filter((path) => !inPackages.has(path)).map((path) => path.replace(OUTSIDE, ""));
  return { pathOf, project, testsPath: testsPath ?? testsPathFor(project), namedData };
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
