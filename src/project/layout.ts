// What the names and the settings of a project's files say about it.

import { cachedPerObject } from "../base/collections";
import { baseName, folderOf, joinPath } from "../base/file-paths";

interface File {
  path: string;
  text: string;
}

/** Where pytest looks for its settings. */
export const CONFIG_FILES = ["pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];
/** Each marks the top of a project. */
export const TOP_FILES = [...CONFIG_FILES, "setup.py"];

/** Code that may read its own package's version. */
export const ASKS_FOR_METADATA = /importlib[._]metadata|importlib import .*metadata|pkg_resources/;

export function isConfigFile(path: string): boolean {
  return CONFIG_FILES.includes(baseName(path));
}

export function isTestFile(path: string): boolean {
  return /^(test_.*|.*_test)\.py$/.test(baseName(path));
}

/** The folder and all above it, the nearest first. */
export function foldersFrom(folder: string): string[] {
  return folder ? [folder, ...foldersFrom(folderOf(folder))] : [""];
}

/** The folders that one of pytest's settings lists, from the project's root. */
export function foldersSetBy({ path, text }: File, setting: "pythonpath" | "testpaths"): string[] {
  const [, value = ""] =
    new RegExp(`^${setting}\\s*=[ \\t]*(\\[[^\\]]*\\]|.*(\\n[ \\t]+\\S.*)*)`, "m").exec(text) ?? [];
  const names = value.replace(/#.*/g, "").match(/[^\s"',[\]]+/g) ?? [];
  return names
    .map((name) => name.replace(/^\.(\/|$)|\/$/g, ""))
    .filter((name) => !/^\/|\.\./.test(name))
    .map((name) => (name ? joinPath(folderOf(path), name) : folderOf(path)));
}

/** What a file imports, in dotted names with any member: `shop.pricing` for `from shop import pricing`. */
export const dottedImportsOf = cachedPerObject(({ path, text }: File): string[] =>
  [
    ...(path.endsWith(".py") ? text : "").matchAll(
      /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+\(?\s*([\w.]+)/gm,
    ),
  ].map(([, from, name = ""]) => (from ? `${from}${from.endsWith(".") ? "" : "."}${name}` : name)),
);

/** The nearest folder above a file that is no regular package. */
export function regularRootOf(has: (path: string) => boolean, path: string): string {
  return foldersFrom(folderOf(path)).find((folder) => !folder || !has(`${folder}/__init__.py`)) ?? "";
}

/** As `regularRootOf`, but a folder with no `__init__.py` is a package too, if these files import it as one. */
export function importRootOf(has: (path: string) => boolean, source: File, others: File[]): string {
  const root = regularRootOf(has, source.path);
  if (!root) return root;
  const isModule = (path: string): boolean => has(`${path}.py`) || has(`${path}/__init__.py`);
  const reached = dottedImportsOf(source).flatMap((name) => {
    const [, dots = "", first = ""] = /^(\.*)(\w*)/.exec(name) ?? [];
    const folder = dots && foldersFrom(folderOf(source.path))[dots.length - 1];
    return folder && folder.length <= root.length && isModule(`${folder}/${first}`) ? folderOf(folder) : [];
  });
  const imports = [source, ...others].flatMap(dottedImportsOf);
  const above = foldersFrom(root)
    .slice(1)
    .findLast((folder) => {
      const dotted = root.slice(folder ? folder.length + 1 : 0).replaceAll("/", ".");
      const isOfRoot = (name: string): boolean =>
        name.startsWith(`${dotted}.`) && isModule(`${root}/${name.slice(dotted.length + 1).split(".")[0]}`);
      // A module may go by the name of its folder.
      return (
        /^[\w.]+$/.test(dotted) &&
        (reached.includes(folder) || (imports.some(isOfRoot) && !isModule(`${root}/${dotted}`)))
      );
    });
  return above === undefined ? root : regularRootOf(has, joinPath(above, "-"));
}
