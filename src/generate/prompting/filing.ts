import { docstringOf } from "../../paths/syntax/functions";
import { namesBoundBy } from "../../paths/syntax/imports";
import type { ParsePython } from "../../paths/syntax/parser";
import { partsOf } from "../../paths/syntax/source";
import { testsIn } from "../reply/edits";
import type { Candidate } from "../reply/read";
import { supportFor, supportsOfFile } from "../reply/support";
import { type Generated, generatedUnder } from "../test-file";

/** The LLM's tests are marked apart from the solver's, so that neither replaces the other's. */
export function llmMark(functionName: string): string {
  return `${functionName}/llm`;
}

/** The tests for the file, each after the helpers that no earlier one has brought. */
export function toGenerated(
  candidates: Candidate[],
  claimOf: (test: Candidate) => string | undefined = () => undefined,
): Generated[] {
  const written = new Set<string>();
  return candidates.flatMap((test) => {
    const { name, source, support } = test;
    const helpers = support.filter((each) => !each.isImport && written.size < written.add(each.source).size);
    return [
      ...helpers.map(
        (each): Generated => ({ names: [`${name} helper`], write: () => each.source, imports: [] }),
      ),
      {
        names: [name],
        write: (given) => source.replace(new RegExp(`(?<=^(def|class) )${name}\\b`, "m"), given),
        imports: support.filter(({ isImport }) => isImport).map((each) => each.source),
        claim: claimOf(test),
      },
    ];
  });
}

/** The first paragraph of the test's docstring, if that names a path. */
export function claimIn(parse: ParsePython, { source }: Pick<Candidate, "source">): string | undefined {
  const test = parse(source).functions.find(({ shortName }) => shortName.startsWith("test"));
  return test && docstringOf(test)?.match(/^\s*(Path \d+:[\s\S]*?)\s*(\n\s*\n|$)/)?.[1];
}

/** Whether two claims describe one path. Its number changes with the criterion, and layout with length. */
export function isSameClaim(a: string | undefined, b: string | undefined): boolean {
  const essence = (claim: string): string => claim.replace(/^Path \d+|\s+/g, "");
  return a !== undefined && b !== undefined && essence(a) === essence(b);
}

/** The tests that are in the file under a mark and that nobody has edited, with what they use of it. */
export function filedUnder(parse: ParsePython, text: string, mark: string): Candidate[] {
  const blocks = generatedUnder(parse, text, mark).flatMap((source) =>
    partsOf(parse(source).root).map((node) => ({
      source,
      names: namesBoundBy(node),
      isTest: testsIn(node).length > 0,
    })),
  );
  const imports = supportsOfFile(parse(text)).filter(({ isImport }) => isImport);
  const helpers = blocks
    .filter(({ isTest }) => !isTest)
    .map(({ names, source }) => ({ names, source, isImport: false }));
  return blocks
    .filter(({ isTest }) => isTest)
    .map(({ names: [name = ""], source }) => ({
      name,
      source,
      support: supportFor(parse, source, [[...imports, ...helpers]]),
    }));
}
