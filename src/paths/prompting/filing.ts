import { isStandInStatement } from "../solver/stand-ins";
import { docstringOf } from "../syntax/functions";
import type { ParsePython } from "../syntax/parser";
import { type Block, readTestFile } from "../test-file/blocks";
import type { Generated } from "../test-file/test-file";
import type { Candidate } from "./reply/read";
import { supportFor, supportsIn } from "./reply/support";

/** The LLM's tests are marked apart from the solver's, so that neither replaces the other's. */
export function llmMark(functionName: string): string {
  return `${functionName}/llm`;
}

/** For a test that has not been seen to pass. It pins nothing, so the LLM's next one can take its place. */
export function draftMark(functionName: string): string {
  return `${functionName}/llm-draft`;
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

/** A test of the file that nobody has edited, with what it uses of the file. */
export type Filed = Candidate & Pick<Block, "sum"> & { mark: string };

export function filedIn(
  parse: ParsePython,
  text: string,
  wanted: (mark: string, sum: string) => boolean,
): Filed[] {
  const { module, blocks } = readTestFile(parse(text));
  const offers = blocks
    .filter((block) => !block.isTest && !isStandInStatement(block.node))
    .flatMap(({ node }) => supportsIn(module, node));
  return blocks.flatMap(({ name, text: source, sum, mark, isTest }) =>
    isTest && mark && wanted(mark, sum)
      ? [{ name, source, sum, mark, support: supportFor(parse, source, [offers]) }]
      : [],
  );
}

export function filedByLlm(parse: ParsePython, text: string, functionName: string): Filed[] {
  return filedIn(parse, text, (mark) => mark === llmMark(functionName) || mark === draftMark(functionName));
}

/** A test gets this fixture if its call touches the file system. */
export function hasScratchFolders({ source, support }: Candidate): boolean {
  return [source, ...support.map((each) => each.source)].some((code) => code.includes("scratch_folders"));
}
