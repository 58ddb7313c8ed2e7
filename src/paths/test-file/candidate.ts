import type { Node } from "web-tree-sitter";
import { isStandInStatement } from "../solver/stand-ins";
import { sourceOf } from "../syntax/edit";
import { boundName, type Import, isImport, readImports, writeImport } from "../syntax/import-statements";
import { namesBoundBy, namesIn } from "../syntax/imports";
import type { ParsePython, PythonModule } from "../syntax/parser";
import { partsOf } from "../syntax/source";
import { readTestFile } from "./blocks";
import { claimIn } from "./docstring";
import { draftTag, llmTag } from "./tags";
import type { Generated } from "./test-file";

/** An import or a helper that a test needs above it. */
export interface Support {
  names: string[];
  source: string;
  isImport: boolean;
}

export function supportFrom(each: Import): Support {
  return { names: [boundName(each)], source: writeImport(each), isImport: true };
}

/** A test function or a test class, from a reply or from the test file, with all that it needs above it. */
export interface Candidate {
  name: string;
  source: string;
  support: Support[];
  /** Why it must not be run. */
  refusal?: string;
}

/** What a top-level statement offers to the tests below it. */
export function supportsIn(file: PythonModule, statement: Node): Support[] {
  if (isImport(statement)) return readImports(statement).map(supportFrom);
  return [{ names: namesBoundBy(statement), source: sourceOf(file, statement), isImport: false }];
}

export function supportsOfFile(file: PythonModule): Support[] {
  return partsOf(file.root).flatMap((statement) => supportsIn(file, statement));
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

/** Adds those that it lacks. Each name comes with its module, or with "" if it is a module itself. */
export function withImports(candidate: Candidate, imports: Record<string, string>): Candidate {
  const added = Object.entries(imports)
    .filter(([name]) => !candidate.support.some(({ names }) => names.includes(name)))
    .map(([name, module]) => supportFrom(module ? { module, member: name } : { module: name }));
  return { ...candidate, support: [...candidate.support, ...added] };
}

export function toGenerated({ name, source, support }: Candidate, claim?: string): Generated {
  return {
    names: [name],
    write: (given) =>
      source.replace(new RegExp(`(?<=^(def|class) )${name}(?![\\p{ID_Continue}])`, "mu"), given),
    imports: support.map((each) => each.source),
    claim,
  };
}

/** A test of the file that nobody has edited, with what it uses of the file. */
type GeneratedCandidate = Candidate & { sum: string; tag: string };

/** Reads back the generated tests whose tag and checksum are wanted. */
export function readGenerated(
  parse: ParsePython,
  text: string,
  wanted: (tag: string, sum: string) => boolean,
): GeneratedCandidate[] {
  const { module, blocks } = readTestFile(parse(text));
  const offers = blocks
    .filter((block) => !block.isTest && !isStandInStatement(block.node))
    .flatMap(({ node }) => supportsIn(module, node));
  return blocks.flatMap(({ name, text: source, sum, tag, isTest }) =>
    isTest && tag && wanted(tag, sum)
      ? [{ name, source, sum, tag, support: supportFor(parse, source, [offers]) }]
      : [],
  );
}

/** The LLM's tests of one function, each with the path that its docstring names. */
export function readLlmTests(
  parse: ParsePython,
  text: string,
  name: string,
): (GeneratedCandidate & { claim?: string })[] {
  const tests = readGenerated(parse, text, (tag) => tag === llmTag(name) || tag === draftTag(name));
  return tests.map((test) => ({ ...test, claim: claimIn(parse, test.source) }));
}

/** A test gets this fixture if its call touches the file system. */
export function hasScratchFolders(candidate: Candidate): boolean {
  return sourceWithSupport(candidate).includes("scratch_folders");
}

/** The test below all that it needs. */
export function sourceWithSupport(candidate: Candidate): string {
  return [...candidate.support, candidate].map(({ source }) => source).join("\n");
}
