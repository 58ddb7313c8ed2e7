import type { Node } from "web-tree-sitter";
import { baseName, joinPath } from "../../base/file-paths";
import type { Project, ProjectFile } from "../../project/project";
import { isBuiltin } from "../syntax/builtins";
import { applyEdits, type Edit, replacing } from "../syntax/edit";
import { declarationsOf, globalsIn, namesDeclaredBy } from "../syntax/globals";
import {
  boundName,
  type Import,
  isImport,
  meaningOf,
  readImports,
  writeImport,
} from "../syntax/import-statements";
import { firstFreeName, mentionsOf, namesIn, parametersOf } from "../syntax/imports";
import type { ParsePython } from "../syntax/parser";
import { definitionOf, partsOf } from "../syntax/source";
import { isFixture } from "./test-functions";

// Generated tests share one module with the user's. So each name that they bring must mean nothing else there,
// and each that they take for granted must still mean what they expect.

/** pytest collects or obeys whatever a test module has under these names. */
const MEANINGFUL_TO_PYTEST =
  /^(test|Test|pytestmark$|pytest_|(setup|teardown)(_module|_function)?$|(setUp|tearDown)Module$)/;

/** Equivalents of pytest's own fixtures, for a file that overrides them. */
const FIXTURE_SUBSTITUTES = new Map([
  [
    "tmp_path",
    '@pytest.fixture\ndef tmp_path(tmp_path_factory):\n    return tmp_path_factory.mktemp("test")',
  ],
  [
    "monkeypatch",
    "@pytest.fixture\ndef monkeypatch():\n    with pytest.MonkeyPatch.context() as patcher:\n        yield patcher",
  ],
  ["capsys", "@pytest.fixture\ndef capsys(capfd):\n    return capfd"],
]);

/** A statement that a test needs above it, and that is no import. */
export interface Helper {
  source: string;
  names: string[];
  isFixture: boolean;
}

/** A test as it was handed over, with the names in it. */
export interface Needs {
  imports: Import[];
  helpers: Helper[];
  mentioned: Set<string>;
  globals: Set<string>;
  parameters: Set<string>;
}

export function needsOf(parse: ParsePython, test: string, statements: string[]): Needs {
  const above = [...new Set(statements)].flatMap((source) => partsOf(parse(source).root));
  const others = above.filter((node) => !isImport(node));
  const code = [...others, ...partsOf(parse(test).root)];
  const functions = code.flatMap((node) => node.descendantsOfType("function_definition"));
  return {
    imports: above.filter(isImport).flatMap(readImports),
    helpers: others.map((node) => ({
      source: node.text,
      names: namesDeclaredBy(node),
      isFixture: isFixture(node),
    })),
    mentioned: new Set(code.flatMap((node) => [...namesIn(node)])),
    globals: new Set(code.flatMap(globalsIn).map(({ text }) => text)),
    parameters: new Set(functions.flatMap(parametersOf).map(({ text }) => text)),
  };
}

/** What a file binds and mentions. */
export interface Namespace {
  project: Project;
  /** By name: the imports, or the source of the statements, that bind it. */
  meanings: Map<string, string[]>;
  mentioned: Set<string>;
  /** The fixtures of the file and of any conftest.py. */
  fixtures: Set<string>;
  /** It has a star import whose names are not known. */
  isOpen: boolean;
}

export function fileOfModule({ files, importRoots }: Project, module: string): ProjectFile | undefined {
  const stems = importRoots.map((root) => joinPath(root, module.replaceAll(".", "/")));
  return files.find(({ path }) =>
    stems.some((stem) => path === `${stem}.py` || path === `${stem}/__init__.py`),
  );
}

function fixtureNames(statement: Node): string[] {
  if (!isFixture(statement)) return [];
  const header = statement.text.slice(0, definitionOf(statement).startIndex - statement.startIndex);
  return [header.match(/\bname\s*=\s*["'](\w+)/)?.[1] ?? namesDeclaredBy(statement)[0] ?? ""];
}

export function namespaceOf(parse: ParsePython, project: Project, statements: Node[]): Namespace {
  const conftests = project.files.filter(({ path }) => baseName(path) === "conftest.py");
  const space: Namespace = {
    project,
    meanings: new Map(),
    mentioned: new Set(statements.flatMap((node) => [...namesIn(node)])),
    fixtures: new Set(
      [...statements, ...conftests.flatMap(({ text }) => partsOf(parse(text).root))].flatMap(fixtureNames),
    ),
    isOpen: false,
  };
  const bindStarred = ({ module }: Import): void => {
    const text = fileOfModule(project, module)?.text;
    const names = text === undefined ? ["*"] : namesDeclaredBy(parse(text).root);
    space.isOpen ||= names.includes("*");
    for (const member of names)
      if (!/^[_*]/.test(member)) bind(space, member, writeImport({ module, member }));
  };
  for (const statement of statements) {
    for (const { name, imported } of declarationsOf(statement)) {
      if (imported?.member === "*") bindStarred(imported);
      else bind(space, name, imported ? meaningOf(writeImport(imported)) : statement.text);
    }
  }
  return space;
}

export function copyOf(space: Namespace): Namespace {
  return { ...space, meanings: new Map(space.meanings), mentioned: new Set(space.mentioned) };
}

function bind({ meanings }: Namespace, name: string, meaning: string): void {
  if (!means(meanings.get(name), meaning)) meanings.set(name, [...(meanings.get(name) ?? []), meaning]);
}

function means(meanings: string[] | undefined, meaning: string): boolean {
  return meanings?.every((each) => each === meaning) ?? false;
}

function mayImport(space: Namespace, each: Import): boolean {
  const name = boundName(each);
  if (space.meanings.has(name)) return means(space.meanings.get(name), meaningOf(writeImport(each)));
  if (each.member && each.module !== "unittest" && MEANINGFUL_TO_PYTEST.test(name)) return false;
  return !(isBuiltin(name) || (space.isOpen && space.mentioned.has(name)));
}

/** Another way to what an import binds: through its module where that can be, and else under another name. */
function alternativeImport(
  space: Namespace,
  needs: Needs,
  each: Import,
): { way: Import; expression: string } {
  const isFree = (way: Import): boolean =>
    mayImport(space, way) &&
    (!needs.mentioned.has(boundName(way)) ||
      boundName(way) === boundName(each) ||
      needs.imports.some((own) => writeImport(own) === writeImport(way)));
  const { module, member } = each;
  // `from a import b` may name a submodule, which `import a` does not load.
  const isSurelyAttribute = fileOfModule(space.project, module)
    ? !fileOfModule(space.project, `${module}.${member}`)
    : module === "builtins" || module === member;
  if (member && isSurelyAttribute && isFree({ module }))
    return { way: { module }, expression: `${module}.${member}` };
  const name = member ?? `${module.replaceAll(".", "_")}_module`;
  const stem = MEANINGFUL_TO_PYTEST.test(name) ? `the_${name}` : name;
  const alias = firstFreeName(
    stem,
    (tried) => tried !== boundName(each) && isFree({ ...each, alias: tried }),
  );
  return { way: { ...each, alias: alias === member ? undefined : alias }, expression: alias };
}

/** By a name, or by the dotted name of a module: what to write in its place. */
type Renames = Map<string, string>;

function renamed(parse: ParsePython, source: string, renames: Renames, fixtures: Set<string>): string {
  if (renames.size === 0) return source;
  const { root } = parse(source);
  const requests = [...fixtures].flatMap((name) => mentionsOf(root, name));
  /** Of `a`, `a.b` and `a.b.c`, the longest that has a new name is the one to replace. */
  const editAt = (node: Node): Edit | undefined => {
    const text = renames.get(node.text);
    const longer = node.parent?.type === "attribute" ? editAt(node.parent) : undefined;
    return longer ?? (text ? replacing(node, text) : undefined);
  };
  const mentions = [...globalsIn(root).filter(({ text }) => !fixtures.has(text)), ...requests];
  const edits = mentions.flatMap((mention) => editAt(mention) ?? []);
  return applyEdits(source, edits).replace(/(?<=usefixtures\()[^)]*/g, (list) =>
    list.replace(/\w+/g, (name) => (fixtures.has(name) && renames.get(name)) || name),
  );
}

export interface AdmittedTest {
  source: string;
  imports: string[];
  /** Those that the file does not have yet. */
  helpers: Helper[];
}

/** Gives a test and all that it needs names that are safe in the file, and enters them there. */
export function admit(
  parse: ParsePython,
  space: Namespace,
  needs: Needs,
  test: { names: string[]; write: (name: string) => string },
): AdmittedTest {
  const provided = new Set([...needs.imports.map(boundName), ...needs.helpers.flatMap(({ names }) => names)]);
  const substitutes = [...FIXTURE_SUBSTITUTES]
    .filter(([name]) => needs.parameters.has(name) && space.fixtures.has(name) && !provided.has(name))
    .map(([name, source]): Helper => ({ source, names: [name], isFixture: true }));
  const hidden = [...needs.globals].filter(
    (name) => isBuiltin(name) && space.meanings.has(name) && !provided.has(name),
  );
  const wanted: Import[] = [
    ...needs.imports,
    ...hidden.map((member) => ({ module: "builtins", member })),
    ...(substitutes.length > 0 ? [{ module: "pytest" }] : []),
    // `import a.b` also binds `a`.
    ...needs.imports
      .filter((each) => !each.member && !each.alias && each.module.includes(".") && !mayImport(space, each))
      .filter((each) => needs.globals.has(boundName(each)))
      .map((each) => ({ module: boundName(each) })),
  ];

  const renames: Renames = new Map();
  const imports = wanted.map((each) => {
    let way = each;
    if (!mayImport(space, each)) {
      const other = alternativeImport(space, needs, each);
      renames.set(each.alias ?? each.member ?? each.module, other.expression);
      way = other.way;
    }
    bind(space, boundName(way), meaningOf(writeImport(way)));
    return writeImport(way);
  });

  const all = [...substitutes, ...needs.helpers];
  const fixtures = new Set(all.filter((each) => each.isFixture).flatMap(({ names }) => names));
  const sourceOf = ({ source }: Helper): string => renamed(parse, source, renames, fixtures);
  const isUnused = (name: string): boolean =>
    !space.meanings.has(name) && !space.mentioned.has(name) && !space.fixtures.has(name) && !isBuiltin(name);
  const fits = (helper: Helper, name: string): boolean => {
    const given = renames.get(name) ?? name;
    if (given !== name && needs.mentioned.has(given)) return false;
    return isUnused(given) || means(space.meanings.get(given), sourceOf(helper));
  };
  // A new name for one helper changes the source of those that use it.
  for (let number = 2; ; number++) {
    const misfits = all.flatMap((helper) => helper.names.filter((name) => !fits(helper, name)));
    if (misfits.length === 0) break;
    for (const name of misfits) renames.set(name, `${name}_${number}`);
  }
  const helpers = all
    .map((each) => ({
      ...each,
      source: sourceOf(each),
      names: each.names.map((name) => renames.get(name) ?? name),
    }))
    .filter(({ names }) => !names.some((name) => space.meanings.has(name)));
  for (const { names, source } of helpers) for (const name of names) bind(space, name, source);

  const name = test.names.find(isUnused) ?? firstFreeName(test.names.at(-1) ?? "test", isUnused);
  const source = renamed(parse, test.write(name), renames, fixtures);
  bind(space, name, source);
  for (const each of needs.globals) space.mentioned.add(each);
  return { source, imports, helpers };
}
