import type { Node } from "web-tree-sitter";
import type { ReplyChange } from "../../../llm/records";
import { IMPORT_STATEMENTS, mentionsOf, namesBoundBy, namesIn, readImports } from "../../syntax/imports";
import type { ParsePython, PythonModule } from "../../syntax/parser";
import { partsOf } from "../../syntax/source";
import { applyEdits, replacing, sourceOf } from "./edits";
import { type Support, supportFrom } from "./imports";

/** What a top-level statement offers to the tests below it. */
export function supportsIn(file: PythonModule, statement: Node): Support[] {
  if (IMPORT_STATEMENTS.includes(statement.type)) return readImports(statement).map(supportFrom);
  return [{ names: namesBoundBy(statement), source: sourceOf(file, statement), isImport: false }];
}

/** The names that code takes from above: all that it mentions, but for its functions' own variables. */
function freeNames(parse: ParsePython, source: string): Set<string> {
  const { root } = parse(source);
  const local = root
    .descendantsOfType("function_definition")
    .flatMap((each) => each.descendantsOfType(["assignment", "for_statement", "as_pattern_target"]))
    .flatMap((node) => {
      const target = node.childForFieldName("left") ?? node;
      return /^(attribute|subscript)$/.test(target.type) ? [] : [...namesIn(target)];
    });
  const used = [...source.matchAll(/usefixtures\(([^)]*)\)/g)].flatMap(
    ([, list = ""]) => list.match(/\w+/g) ?? [],
  );
  return new Set([...[...namesIn(root)].filter((name) => !local.includes(name)), ...used]);
}

/**
 * What a test uses, and what that uses in turn, in the order of `offers`. A name is taken from the
 * first group of offers that has it, and else from `lastResort`.
 */
export function supportFor(
  parse: ParsePython,
  test: string,
  offers: Support[][],
  lastResort: (name: string) => Support | undefined = () => undefined,
): Support[] {
  const wanted = freeNames(parse, test);
  const used = new Set<Support>();
  for (const name of wanted) {
    const offered = offers
      .map((group) => group.filter(({ names }) => names.includes(name)))
      .find(({ length }) => length > 0);
    for (const support of offered ?? [lastResort(name) ?? []].flat()) {
      used.add(support);
      if (!support.isImport) for (const each of freeNames(parse, support.source)) wanted.add(each);
    }
  }
  const order = offers.toReversed().flat();
  return [...used].sort((a, b) => order.indexOf(a) - order.indexOf(b));
}

/** `import os` and `import os.path` give `os` the same meaning. */
function meaningOf({ source }: Support): string {
  return source.replace(/^(import \w+)\.[\w.]+$/, "$1");
}

/** Tests share one file, so a helper or an import gets another name if its own means something else there. */
export function avoidClashes(
  parse: ParsePython,
  test: string,
  support: Support[],
  present: Support[],
  changes: ReplyChange[],
): { source: string; support: Support[] } {
  const renames = new Map<string, string>();
  const renamed = (source: string): string => {
    const { root } = parse(source);
    return applyEdits(
      source,
      [...renames].flatMap(([old, name]) => mentionsOf(root, old).map((node) => replacing(node, name))),
    );
  };
  const rename = ({ names, source, isImport }: Support): Support => {
    const alias = renames.get(names[0] ?? "");
    return {
      names: names.map((name) => renames.get(name) ?? name),
      source: !isImport ? renamed(source) : alias ? `${source.replace(/ as \w+$/, "")} as ${alias}` : source,
      isImport,
    };
  };
  const clashes = (each: Support, name: string): boolean => {
    const others = present.filter(({ names }) => names.includes(name));
    return others.length > 0 && !others.some((other) => meaningOf(other) === meaningOf(rename(each)));
  };
  for (const each of support.toSorted((a, b) => Number(b.isImport) - Number(a.isImport))) {
    // These take more than a new name, and the writer of the test file sees to them.
    for (const name of /import_module\(|^import \w+\.\S+$/.test(each.source) ? [] : each.names) {
      for (let number = 2; clashes(each, renames.get(name) ?? name); number++)
        renames.set(name, `${name}_${number}`);
    }
  }
  for (const [old, name] of renames)
    changes.push({ note: `Renamed ${old} to ${name}, since the file has another ${old}.` });
  return { source: renamed(test), support: support.map(rename) };
}

export function supportsOfFile(file: PythonModule): Support[] {
  return partsOf(file.root).flatMap((statement) => supportsIn(file, statement));
}
