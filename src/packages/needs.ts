// Which modules from outside the project, and which of pytest's plugins, a run comes to need.

import type { Node } from "web-tree-sitter";
import { cachedPerObject } from "../base/collections";
import { baseName, folderOf } from "../base/file-paths";
import { IMPORT_STATEMENTS, type Import, readImports } from "../paths/syntax/import-statements";
import { conftestsFor, pathsImported } from "../paths/syntax/imported-files";
import type { ParsePython } from "../paths/syntax/parser";
import { isConfigFile, isTestFile } from "../project/layout";
import type { Project, ProjectFile } from "../project/project";
import { isStandard } from "../project/standard-library";
import { BUILT_IN } from "./package";

export interface Need {
  /** As it is imported, with any member: `scipy.stats`, or `numpy.array`. */
  module: string;
  /** The code copes with its absence, so it gets it only if the user has it. */
  isOptional: boolean;
}

const MAY_BE_IMPORT = /(?:^|[:;])[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))/gm;

/** What shows that code needs a module which it does not import. */
const IMPLIED: [sign: RegExp, module: string][] = [
  [/\bmark\.asyncio\b|^asyncio_mode\b|--asyncio-mode/m, "pytest_asyncio"],
  [/\bmark\.anyio\b/, "anyio"],
  [/\bdef \w+\([^)]*\b(\w+_)?mocker\b/, "pytest_mock"],
  [/^[ \t]*(from|import) zoneinfo\b/m, "tzdata"],
  [/^[ \t]*from (fastapi|starlette)\b/m, "httpx"],
];
const IMPORTS_OR_SKIPS = /\bimportorskip\(\s*["']([\w.]+)/g;

export function topOf(module: string): string {
  return module.split(".", 1)[0] ?? "";
}

function isProvided(name: string): boolean {
  return isStandard(name) || name.startsWith("_") || [...BUILT_IN, "py"].includes(name);
}

/** A quick look that may see too much. Most code needs nothing, and is then never parsed. */
const glanceAt = cachedPerObject(({ path, text }: ProjectFile): { imported: string[]; implied: Need[] } => {
  if (!path.endsWith(".py") && !isConfigFile(path)) return { imported: [], implied: [] };
  const imported = [...text.matchAll(MAY_BE_IMPORT)].flatMap(
    ([, from, list = ""]) => from ?? list.split(",").map((each) => each.trim().split(/\W/)[0] ?? ""),
  );
  const implied = [
    ...IMPLIED.filter(([sign]) => sign.test(text)).map(([, module]) => ({ module, isOptional: false })),
    ...[...text.matchAll(IMPORTS_OR_SKIPS)].map(([, module = ""]) => ({ module, isOptional: true })),
  ];
  return { imported: [...new Set(imported)].filter((name) => name && !isProvided(name)), implied };
});

function guardOf(statement: Node): "try" | "if" | undefined {
  let guard: "if" | undefined;
  for (let outer = statement.parent; outer && outer.type !== "function_definition"; outer = outer.parent) {
    if (outer.type === "try_statement" || outer.type === "with_statement") return "try";
    if (outer.type === "if_statement") guard = "if";
  }
  return guard;
}

const importsOf = cachedPerObject((parse: ParsePython) =>
  cachedPerObject(({ text }: ProjectFile): (Import & { guard?: "try" | "if" })[] =>
    parse(text)
      .root.descendantsOfType(IMPORT_STATEMENTS)
      .flatMap((statement) => readImports(statement).map((each) => ({ ...each, guard: guardOf(statement) }))),
  ),
);

/** The test files that a run may collect, with their conftest.py files. */
function testFilesOf({ files, suite = [], isOnTrial }: Project, tests: string): string[] {
  const isOfSuite = (path: string): boolean =>
    suite.includes(path) ||
    (isTestFile(path) && suite.some((folder) => ["", "."].includes(folder) || path.startsWith(`${folder}/`)));
  const paths = [tests, ...files.map(({ path }) => path).filter(isOfSuite)];
  return [...new Set([...paths, ...paths.flatMap(conftestsFor)])].filter(
    (path) => !isOnTrial || path !== tests,
  );
}

/** Whether a top-level module is one of the project's own, in any folder that may be on `sys.path`. */
function ownModules({ files, importRoots }: Project, folders: string[]): (name: string) => boolean {
  const names = [...importRoots, ...folders].flatMap((root) =>
    files
      .filter(({ path }) => path.endsWith(".py") && (root === "" || path.startsWith(`${root}/`)))
      .map(({ path }) => path.slice(root ? root.length + 1 : 0).split(/[/.]/, 1)[0]),
  );
  const own = new Set(names);
  return (name) => own.has(name);
}

/** Of the source and all that it imports. With `tests`, also of that file, of the project's suite, and of its configuration. */
export function needsOf(parse: ParsePython, project: Project, tests?: string): Need[] {
  const testFiles = tests === undefined ? [] : testFilesOf(project, tests);
  const folders = [...new Set(testFiles.map(folderOf))].filter(
    (folder) => !project.files.some(({ path }) => path === `${folder}/__init__.py`),
  );
  const glances = project.files.map(glanceAt);
  if (glances.every(({ imported, implied }) => imported.length + implied.length === 0)) return [];
  const isOwn = ownModules(project, folders);
  if (glances.every(({ imported, implied }) => implied.length === 0 && imported.every(isOwn))) return [];

  const byPath = new Map(project.files.map((file) => [file.path, file]));
  const configuration = tests === undefined ? [] : project.files.filter(({ path }) => isConfigFile(path));
  const needs = configuration.flatMap((file) => glanceAt(file).implied);
  const pending = new Set([project.source, ...testFiles]);
  for (const path of pending) {
    const file = byPath.get(path);
    if (!file) continue;
    const imports = importsOf(parse)(file);
    for (const each of pathsImported(path, imports, [...project.importRoots, ...folders])) pending.add(each);
    needs.push(...glanceAt(file).implied);
    for (const { module, member, guard } of imports) {
      // The source's imports under `if TYPE_CHECKING` name the types of its inputs.
      const isOptional = guard === "try" || (guard === "if" && path !== project.source);
      needs.push({ module: member && member !== "*" ? `${module}.${member}` : module, isOptional });
    }
  }
  return needs.filter(
    ({ module }) => /^[A-Za-z]/.test(module) && !isProvided(topOf(module)) && !isOwn(topOf(module)),
  );
}

/** Whether the project's configuration or its lists of requirements name the package, as they do a plugin that it uses. */
export function isNamedBy({ files }: Project, name: string): boolean {
  const mention = new RegExp(`(?<![\\w-])${name.replaceAll("-", "[-_.]")}(?![\\w-])`, "i");
  return files.some(
    ({ path, text }) =>
      (isConfigFile(path) || /requirements.*\.(txt|in)$/.test(baseName(path))) && mention.test(text),
  );
}
