import { getOrInsert } from "../../base/collections";
import { baseName } from "../../base/file-paths";
import type { Project } from "../../project/project";
import { withoutSpaces } from "../path";
import { applyEdits, replacing } from "../syntax/edit";
import { docstringOf, isDocstring } from "../syntax/functions";
import { namesDeclaredBy } from "../syntax/globals";
import { namesIn } from "../syntax/imports";
import type { ParsePython, PythonModule } from "../syntax/parser";
import { KEYWORD } from "../syntax/tokens";
import { type Block, layOut, type Placement, readTestFile } from "./blocks";
import { localModules, updateImports } from "./import-block";
import { admit, copyOf, type Helper, type Namespace, type Needs, namespaceOf, needsOf } from "./namespace";

/** A test, as a generator hands it over. */
export interface Generated {
  /** The names that it could go by, the best first. */
  names: string[];
  /** Its source, under the name that it is given. */
  write: (name: string) => string;
  /** The statements that it needs above it, in their order: imports, and any helpers or fixtures. */
  imports: string[];
  /** The docstring's description of its path. A user's test with the same one makes it needless. */
  claim?: string;
  /** It is there for no path, but for faults that the others would let through. */
  extra?: "single" | "table";
}

export interface Addition {
  tag: string;
  test: Generated;
  /** The checksum of a generated test whose place it takes. */
  replaces?: string;
}

/** A change to a test file. It touches only statements that are still as generated, and names them by checksum. */
export interface Revision {
  add?: Addition[];
  remove?: string[];
  /** New tags, by checksum. */
  retag?: Map<string, string>;
}

export interface Revised {
  text: string;
  /** The source of each test that went in. One that is not valid Python, or is there already, does not. */
  written: Map<Generated, string>;
}

/** tree-sitter takes a keyword for a name where only a name can stand. */
function isPython({ problem, root }: PythonModule): boolean {
  return !problem && !root.descendantsOfType("identifier").some(({ text }) => KEYWORD.test(text));
}

/** What a test does, whatever its name and its docstring. */
function essenceOf({ root, text }: PythonModule): string {
  const labels = root.descendantsOfType(["function_definition", "class_definition"]).flatMap((definition) => {
    const first = definition.childForFieldName("body")?.firstNamedChild;
    return [definition.childForFieldName("name") ?? [], first && isDocstring(first) ? first : []].flat();
  });
  const deletions = labels.map((node) => replacing(node, ""));
  return applyEdits(text, deletions).replace(/\n\s*\n/g, "\n");
}

export function isSameTest(parse: ParsePython, a: string, b: string): boolean {
  return essenceOf(parse(a)) === essenceOf(parse(b));
}

/** The generated helpers that neither a test nor anything of the user's still mentions. */
function idleHelpers(blocks: Block[]): Block[] {
  const idle = new Set(blocks.filter(({ tag, isTest, name }) => tag && !isTest && name));
  const users = blocks.filter((block) => !idle.has(block));
  for (const user of users) {
    if (idle.size === 0) break;
    // A fixture can be asked for in a string.
    const words = new Set(user.text.match(/\p{ID_Continue}+/gu));
    for (const helper of idle) {
      if (!namesDeclaredBy(helper.node).some((name) => words.has(name))) continue;
      idle.delete(helper);
      users.push(helper);
    }
  }
  return [...idle];
}

/** A call of `import_module` goes with the imports, since the stand-ins are in place only there. */
function isLoading({ source }: Helper): boolean {
  return /^\S+ = \S*import_module\(/.test(source);
}

/** Reads a test file once, and gives it with any revision made. */
export function reviser(parse: ParsePython, project: Project, text: string): (revision: Revision) => Revised {
  const file = readTestFile(parse(text.trim() ? text : headingFor(project)));
  // Only the user's tests can make a new one needless by their docstring. A generated test with the same name and
  // path may be for a method of another class.
  const own = file.module.functions.filter(({ node }) =>
    file.blocks.some(({ tag, start, end }) => !tag && start <= node.startIndex && node.startIndex < end),
  );
  const isClaimed = ({ claim, names }: Generated): boolean =>
    own.some(
      (each) =>
        claim &&
        names.includes(each.shortName) &&
        withoutSpaces(docstringOf(each) ?? "") === withoutSpaces(claim),
    );
  // The solver hands over all its tests again with each new one, so what is read of them is kept.
  const essences = new Map<string, string>();
  const essence = (source: string): string => getOrInsert(essences, source, () => essenceOf(parse(source)));
  const knownNeeds = new Map<string, Needs | undefined>();
  const needsIfValid = (source: string, above: string[]): Needs | undefined =>
    getOrInsert(knownNeeds, JSON.stringify([source, ...above]), () =>
      [source, ...above].every((each) => isPython(parse(each))) ? needsOf(parse, source, above) : undefined,
    );
  const namespaces = new Map<string, Namespace>();
  const spaceWithout = (gone: Block[]): Namespace =>
    getOrInsert(namespaces, gone.map(({ sum }) => sum).join(" "), () => {
      const statements = file.blocks.filter((block) => !gone.includes(block)).map(({ node }) => node);
      return namespaceOf(parse, project, statements);
    });

  return ({ add = [], remove = [], retag }) => {
    const valid = add.flatMap((each) => {
      const needs = needsIfValid(each.test.write("test"), each.test.imports);
      return needs && !isClaimed(each.test) ? [{ ...each, needs }] : [];
    });
    const leaving = new Set([...remove, ...valid.flatMap(({ replaces }) => replaces ?? [])]);
    const gone = file.blocks.filter(({ tag, sum }) => tag && leaving.has(sum));
    const staying = file.blocks.filter((block) => block.tag && !gone.includes(block));
    const entries = staying.map(({ sum, tag }) => ({ sum, tag: retag?.get(sum) ?? tag }));
    const tags = new Set(add.map(({ tag }) => tag));
    const present = new Set(
      staying
        .filter(({ isTest, tag = "" }) => isTest && tags.has(tag))
        .map((each) => `${each.tag} ${essence(each.text)}`),
    );

    let space: Namespace | undefined;
    const [imports, placements]: [string[], Placement[]] = [[], []];
    const written = new Map<Generated, string>();
    for (const { tag, test, replaces, needs } of valid) {
      const trial = copyOf(space ?? spaceWithout(gone));
      const { source, ...above } = admit(parse, trial, needs, test);
      if (present.size > 0 && present.has(`${tag} ${essence(source)}`)) continue;
      space = trial;
      imports.push(...above.imports, ...above.helpers.filter(isLoading).map((each) => each.source));
      placements.push({ source, tag, replaces, helpers: above.helpers.filter((each) => !isLoading(each)) });
      written.set(test, source);
    }
    const isIdle = gone.length + placements.length + (retag?.size ?? 0) === 0;
    const placed = isIdle ? text : layOut(file, entries, gone, placements);
    if (placed === text) return { text, written };

    const idle = gone.length > 0 ? idleHelpers(readTestFile(parse(placed)).blocks) : [];
    const swept =
      idle.length > 0 ? revise(parse, project, placed, { remove: idle.map(({ sum }) => sum) }) : placed;
    const released = new Set(gone.flatMap(({ node }) => [...namesIn(node)]));
    // Version 1 wrote "pin".
    const isUsers = !/^"""Tests for .*Generated ones (expect|pin)/.test(swept);
    const change = { add: imports, released, isUsers, isLocal: localModules(project) };
    const whole = updateImports(parse, swept, change);
    return { text: text.endsWith("\n\n") ? whole : whole.replace(/\n{2,}$/, "\n"), written };
  };
}

export function revise(parse: ParsePython, project: Project, text: string, revision: Revision): string {
  return reviser(parse, project, text)(revision).text;
}

/** The tests that were generated and that nobody has edited. */
export function generatedIn(parse: ParsePython, text: string): (Block & { tag: string })[] {
  return readTestFile(parse(text)).blocks.flatMap(({ tag, ...block }) =>
    tag && block.isTest ? [{ ...block, tag }] : [],
  );
}

/** Puts tests in place of those under a tag. Tests that a person wrote or edited stay. */
export function replaceGenerated(
  parse: ParsePython,
  project: Project,
  text: string,
  tag: string,
  tests: Generated[],
): string {
  const old = generatedIn(parse, text).filter((each) => each.tag === tag);
  return revise(parse, project, text, {
    remove: old.map(({ sum }) => sum),
    add: tests.map((test) => ({ tag, test })),
  });
}

export function headingFor(project: Project): string {
  return `"""Tests for ${baseName(project.source).replace(/["\\]/g, "")}. Generated ones expect what it does today, bugs included."""`;
}
