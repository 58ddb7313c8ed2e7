import { folderOf, joinPath } from "../../base/file-paths";
import { type Import, importsWithin } from "./import-statements";
import type { ParsePython } from "./parser";

/** The files that importing a dotted name from `folder` may read. */
function candidates(folder: string, dotted: string[]): string[] {
  return dotted.flatMap((_, index) => {
    const path = joinPath(folder, dotted.slice(0, index + 1).join("/"));
    return [`${path}.py`, `${path}/__init__.py`];
  });
}

function packagesAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [`${folder}/__init__.py`, ...packagesAbove(folder)] : [];
}

/** The files that these imports of the file at `path` may read, and its own packages. */
export function pathsImported(path: string, imports: Import[], roots: string[]): string[] {
  const reached = imports.flatMap(({ module, member }) => {
    const dots = module.match(/^\.*/)?.[0].length ?? 0;
    const dotted = [...module.split("."), member ?? ""].filter((part) => part && part !== "*");
    const folders = dots > 0 ? [path.split("/").slice(0, -dots).join("/")] : roots;
    return folders.flatMap((folder) => candidates(folder, dotted));
  });
  return [...reached, ...packagesAbove(path)];
}

/** Those that pytest reads for a test file. */
export function conftestsFor(testsPath: string): string[] {
  const folder = folderOf(testsPath);
  return [joinPath(folder, "conftest.py"), ...(folder ? conftestsFor(folder) : [])];
}

/** The files that `starts` import, directly or not, and themselves. `read` gives nothing for a missing file. */
export function importedFiles(
  parse: ParsePython,
  starts: string[],
  roots: string[],
  read: (path: string) => string | undefined,
): Map<string, string> {
  const found = new Map<string, string>();
  const pending = new Set(starts);
  for (const path of pending) {
    const text = read(path);
    if (text === undefined) continue;
    found.set(path, text);
    const imports = importsWithin(parse(text).root);
    for (const each of pathsImported(path, imports, roots)) pending.add(each);
  }
  return found;
}
