import { Language, type Node, Parser } from "web-tree-sitter";
import { listFunctions, type PythonFunction } from "./functions";
import { excessOf } from "./limits";
import { MAY_BE_MISREAD, maskForParser } from "./mask";
import { findProblem, type SyntaxProblem } from "./problems";
import { confineErrors } from "./recovery";
import { type Parsed, reparse } from "./reparse";
import { indexSource, type Source } from "./source";
import { logicalLines } from "./tokens";

export interface PythonModule extends Source {
  root: Node;
  functions: PythonFunction[];
  problem: SyntaxProblem | undefined;
  /** What the next version of the text is parsed from: the last trees without an error, if there are any. */
  bases: { plain: Parsed; masked: Parsed | undefined };
}

/** Given an earlier version of the same file, it parses only what has changed. */
export type ParsePython = (text: string, earlier?: PythonModule) => PythonModule;

/** The bytes of tree-sitter's runtime and of its Python grammar. */
export interface Grammars {
  runtime: Uint8Array;
  python: Uint8Array;
}

function isClean({ tree }: Parsed): boolean {
  return !tree.rootNode.hasError;
}

function baseOf(latest: Parsed, before: Parsed | undefined): Parsed {
  return before && !isClean(latest) && isClean(before) ? before : latest;
}

export async function createParser(grammars: Grammars): Promise<ParsePython> {
  await Parser.init({ wasmBinary: grammars.runtime });
  const parser = new Parser();
  parser.setLanguage(await Language.load(grammars.python));

  /** The tree of the masked text, and the best tree to be had: that one, or one whose errors are confined. */
  const parseMasked = (text: string, earlier: Parsed | undefined): { masked: Parsed; best: Parsed } => {
    const lines = logicalLines(text);
    const copy = maskForParser(text, lines);
    const masked = reparse(parser, copy, earlier, text);
    const confined = isClean(masked) ? undefined : confineErrors(parser, copy, lines, masked);
    return { masked, best: confined ? reparse(parser, confined, baseOf(masked, earlier), text) : masked };
  };

  const parse: ParsePython = (text, earlier) => {
    const excess = excessOf(text);
    if (excess) return { ...parse(""), ...indexSource(text), problem: excess };
    const plain = reparse(parser, text, earlier?.bases.plain);
    const { masked, best } =
      isClean(plain) && !MAY_BE_MISREAD.test(text)
        ? { masked: undefined, best: plain }
        : parseMasked(text, earlier?.bases.masked);
    const root = best.tree.rootNode;
    const source = { text, lineStarts: plain.lineStarts };
    return {
      ...source,
      root,
      functions: listFunctions(source, root),
      problem: findProblem(source, root),
      bases: {
        plain: baseOf(plain, earlier?.bases.plain),
        masked: masked && baseOf(masked, earlier?.bases.masked),
      },
    };
  };
  return parse;
}
