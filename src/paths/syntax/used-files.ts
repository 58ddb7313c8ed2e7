import type { Node } from "web-tree-sitter";
import { baseName, folderOf } from "../../base/file-paths";
import type { ProjectFile } from "../../project/project";
import { IMPORT_STATEMENTS, type Import, readImports } from "./import-statements";
import { pathsImported } from "./imported-files";
import { namesBoundBy } from "./imports";
import type { ParsePython } from "./parser";
import { partsOf } from "./source";

// Which files some code can come to use. A top-level function or class counts only once running code names it.

const NEVER_ON_IMPORT = /^((\w+\.)?TYPE_CHECKING|__name__\s*==\s*["']__main__["'])$/;
/** Calls whose first argument may be a module's dotted name. */
const IMPORTS_BY_NAME = /(^|\.)(import_module|__import__|importorskip|patch|setattr)$/;

const PRIVATE_NAME =
  /\.(pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|env)$|^id_[a-z]+\d*$|service.?account|(^|[^a-z])((api|private)?keys?|secrets?|credentials?|creds|passwords?|token)([^a-z]|$)/i;
const PRIVATE_TEXT =
  /PRIVATE KEY-----|(private_key|secret(_access)?(_key)?|api_?key|password|_token)["']?\s*[:=]/i;
const LOCAL_MODULE = /(^|_)(local|private)(_|\.)/;

export interface Start {
  path: string;
  /** The top-level function or class that is wanted. Without it, all of the file is. */
  name?: string;
}

export interface UsedFiles {
  used: Set<string>;
  /** The code names these too, but they look like keys or one computer's settings. */
  withheld: Set<string>;
}

function textsOf(node: Node, type: string): string[] {
  return node.descendantsOfType(type).map(({ text }) => text);
}

/** What of a top-level statement runs when its file is imported, or its definition is called. */
function runningPartsOf(statement: Node): Node[] {
  const condition = statement.type === "if_statement" ? statement.childForFieldName("condition")?.text : "";
  return NEVER_ON_IMPORT.test(condition ?? "") ? statement.childrenForFieldName("alternative") : [statement];
}

/** What of a definition runs even if nothing names it. Nothing if all may: a decorator or a base can register it. */
function runWhenDefined(node: Node): Node[] | undefined {
  if (node.type === "function_definition") return node.childrenForFieldName("parameters");
  if (node.type !== "class_definition" || node.childForFieldName("superclasses")) return undefined;
  return node
    .childrenForFieldName("body")
    .flatMap(partsOf)
    .flatMap((each) => runWhenDefined(each) ?? each);
}

function importsByName(call: Node): Import[] {
  const first = call.childForFieldName("arguments")?.firstNamedChild;
  const isImport = first?.type === "string" && IMPORTS_BY_NAME.test(call.firstChild?.text ?? "");
  return isImport ? textsOf(first, "string_content").map((module) => ({ module })) : [];
}

/** Code can go without a module that it only tries to import, or loads if it is there, as Django's settings do. */
function isOptional(node: Node): boolean {
  let isGuarded = false;
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (outer.type === "try_statement") return true;
    // A function's own branch needs what it imports.
    if (outer.type === "function_definition") return false;
    isGuarded ||= outer.type === "if_statement" || outer.type === "with_statement";
  }
  return isGuarded;
}

/** A docstring opens no file. */
function pathPartsIn(node: Node): string[] {
  return node
    .descendantsOfType("string_content")
    .filter(({ parent }) => parent?.parent?.type !== "expression_statement")
    .flatMap(({ text }) => [...text.split(/[\\/]+/), ...text.split(".")]);
}

/** Importing a name does not use it, unless it then goes by another. */
function namesUsedBy(node: Node): string[] {
  if (!IMPORT_STATEMENTS.includes(node.type)) return textsOf(node, "identifier");
  return readImports(node).flatMap(({ member, alias }) => (alias && member) ?? []);
}

/** `parts` holds, for each file that runs, the pieces of its strings between slashes or dots. */
function isNamed(path: string, parts: Map<string, Set<string>>, roots: string[]): boolean {
  const root =
    roots
      .filter((each) => path.startsWith(`${each}/`))
      .toSorted()
      .at(-1) ?? "";
  const folders = folderOf(path).slice(root.length).split("/").filter(Boolean);
  const isSaid = (part: string): boolean => [...parts.values()].some((said) => said.has(part));
  return [...parts].some(
    ([code, said]) =>
      said.has(baseName(path)) &&
      folders.every((folder) => code.split("/").includes(folder) || isSaid(folder)),
  );
}

function looksPrivate({ path, text }: ProjectFile): boolean {
  return PRIVATE_NAME.test(baseName(path)) || PRIVATE_TEXT.test(text);
}

export function usedFiles(
  parse: ParsePython,
  files: ProjectFile[],
  starts: Start[],
  roots: string[],
): UsedFiles {
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  const names = new Set(starts.flatMap(({ name }) => name ?? []));
  const whole = new Set(starts.filter(({ name }) => !name).map(({ path }) => path));
  const parts = new Map<string, Set<string>>();
  const withheld = new Set<string>();
  const waiting = new Map<string, [string, Node][]>();
  const running: [string, Node][] = [];

  const load = (path: string): void => {
    const text = texts.get(path);
    if (text === undefined || parts.has(path)) return;
    parts.set(path, new Set());
    for (const each of pathsImported(path, [], roots)) load(each);
    if (!path.endsWith(".py")) return;
    for (const node of partsOf(parse(text).root).flatMap(runningPartsOf)) {
      const early = runWhenDefined(node);
      const [name = ""] = early ? namesBoundBy(node) : [];
      // Python itself calls a module's __getattr__.
      const isWanted = !early || whole.has(path) || names.has(name) || name.startsWith("__");
      for (const each of isWanted ? [node] : early) running.push([path, each]);
      if (!isWanted) waiting.set(name, [...(waiting.get(name) ?? []), [path, node]]);
    }
  };

  for (const { path } of starts) load(path);
  for (const [path, node] of running) {
    for (const name of namesUsedBy(node)) {
      names.add(name);
      running.push(...(waiting.get(name) ?? []));
      waiting.delete(name);
    }
    for (const part of pathPartsIn(node)) parts.get(path)?.add(part);
    for (const importer of node.descendantsOfType([...IMPORT_STATEMENTS, "call"])) {
      const imports = importer.type === "call" ? importsByName(importer) : readImports(importer);
      if (imports.length === 0) continue;
      for (const each of pathsImported(path, imports, roots)) {
        const name = baseName(each);
        if (texts.has(each) && (LOCAL_MODULE.test(name) || PRIVATE_NAME.test(name)) && isOptional(importer))
          withheld.add(each);
        else load(each);
      }
    }
  }

  const used = new Set(parts.keys());
  for (const file of files)
    if (!file.path.endsWith(".py") && isNamed(file.path, parts, roots))
      (looksPrivate(file) ? withheld : used).add(file.path);
  return { used, withheld: new Set([...withheld].filter((path) => !used.has(path))) };
}
