import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { describeProject, folderOf, joinPath, testsPathFor, withFile, withFiles } from "../judge/project";
import { isEdgesFile } from "../paths/bare/read";
import type { ParsePython } from "../paths/syntax/parser";
import type { Project, ProjectFile } from "../sandbox/protocol";
import { isClutter, MAX_FILES } from "../workspace/intake";
import { importedFiles } from "../workspace/needs";
import { isSafePath } from "../workspace/schema";
import { MAX_FILE_BYTES, readCompanion } from "../workspace/text-file";

import { readPython } from "./files";

/** Tests from outside the import root come in this folder, with their conftest.py and their helpers. */
const GUEST = "pathwise-tests/";

function importRootOf(file: string): string {
  let folder = dirname(resolve(file));
  while (existsSync(join(folder, "__init__.py")) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

function readBelow(root: string, path: string): ProjectFile | undefined {
  try {
    const stats = statSync(join(root, path));
    return stats.isFile() && stats.size <= MAX_FILE_BYTES
      ? readCompanion({ path, bytes: readFileSync(join(root, path)) })
      : undefined;
  } catch {
    return undefined;
  }
}

/** A package comes whole, since it may load its own modules and data by computed names. */
function packageFiles(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (isClutter(entry.name)) return [];
    return entry.isDirectory() ? packageFiles(root, path) : entry.isFile() ? [path] : [];
  });
}

/** What the code's strings name, such as "rates.json" or "data/rates.json", beside it or below the root. */
function namedDataPaths(texts: Map<string, string>): string[] {
  const paths = [...texts].flatMap(([path, text]) =>
    [...text.matchAll(/["'](?:\.\/)?([^"'\s]+\.\w+)["']/g)].flatMap(([, name = ""]) => [
      name,
      joinPath(folderOf(path), name),
    ]),
  );
  return [...new Set(paths)].filter((path) => isSafePath(path) && !isClutter(path) && !path.endsWith(".py"));
}

export interface LoadedProject {
  project: Project;
  testsPath: string;
  /** Files that came only because the code names them. They may be private, so no link gets them. */
  namedData: string[];
}

/** Copies of a file, its tests, and the neighbours that they import or name. Nothing else of the host is read. */
export function loadProject(parse: ParsePython, file: string, testsFile?: string): LoadedProject {
  const root = importRootOf(file);
  const within = (path: string): string => relative(root, resolve(path)).split(sep).join("/");
  const source = isEdgesFile(file) ? within(file) : within(file).replace(/(\.py)?$/i, ".py");
  const given = new Map([[source, readPython(file)]]);

  const isOutside = testsFile !== undefined && /^(\.\.\/|[A-Za-z]:)/.test(within(testsFile));
  const testsPath =
    testsFile && (isOutside ? GUEST + basename(testsFile) : within(testsFile)).replace(/(\.py)?$/i, ".py");
  if (testsFile && testsPath && testsPath !== source) given.set(testsPath, readPython(testsFile));
  const read = (path: string): string | undefined =>
    given.get(path) ??
    (isOutside && path.startsWith(GUEST)
      ? readBelow(dirname(testsFile), path.slice(GUEST.length))
      : readBelow(root, path)
    )?.text;

  const testsFolder = folderOf(testsPath ?? "");
  const conftests = testsPath ? ["conftest.py", joinPath(testsFolder, "conftest.py")] : [];
  const texts = importedFiles(parse, [...given.keys(), ...conftests], ["", testsFolder], read);
  const packages = [...texts.keys()]
    .filter((path) => /^[^/]+\/__init__\.py$/.test(path) && !path.startsWith(GUEST))
    .map(folderOf);
  const rest = packages.flatMap((folder) => packageFiles(root, folder)).filter((path) => !texts.has(path));
  const files = [
    ...[...texts].map(([path, text]) => ({ path, text })),
    ...(rest.length > MAX_FILES ? [] : rest.flatMap((path) => readBelow(root, path) ?? [])),
  ];
  const present = new Set(files.map(({ path }) => path));
  const data = namedDataPaths(texts).flatMap((path) => {
    const text = present.has(path) ? undefined : read(path);
    return text === undefined ? [] : [{ path, text }];
  });
  const project = describeProject([...files, ...data], source);
  return { project, testsPath: testsPath ?? testsPathFor(project), namedData: data.map(({ path }) => path) };
}

/** The files for a workspace, with the tests where the page looks for them. */
export function withTestsInPlace({ project, testsPath, namedData }: LoadedProject): ProjectFile[] {
  const files = project.files.filter(({ path }) => !namedData.includes(path));
  const tests = files.find(({ path }) => path === testsPath);
  if (!tests || testsPath === project.source) return files;
  const others = files
    .filter((file) => file !== tests)
    .map(({ path, text }) => ({ path: path.replace(GUEST, ""), text }));
  const unique = withFiles([], others);
  return withFile(unique, testsPathFor({ ...project, files: unique }), tests.text);
}
