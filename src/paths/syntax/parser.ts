import { Language, type Node, Parser } from "web-tree-sitter";
import { listFunctions, type PythonFunction } from "./functions";
import { maskForParser } from "./mask";
import { findProblem, type SyntaxProblem } from "./problems";
import { indexSource, type Source } from "./source";

export interface PythonModule extends Source {
  root: Node;
  functions: PythonFunction[];
  problem: SyntaxProblem | undefined;
}

export type ParsePython = (text: string) => PythonModule;

/** The bytes of tree-sitter's runtime and of its Python grammar. */
export interface Grammars {
  runtime: Uint8Array;
  python: Uint8Array;
}

export async function createParser(grammars: Grammars): Promise<ParsePython> {
  await Parser.init({ wasmBinary: grammars.runtime });
  const parser = new Parser();
  parser.setLanguage(await Language.load(grammars.python));

  const rootOf = (text: string): Node => {
    const tree = parser.parse(text);
    if (!tree) throw new Error("The parser gave no tree.");
    return tree.rootNode;
  };

  return (text) => {
    const source = indexSource(text);
    let root = rootOf(text);
    if (root.hasError) {
      const masked = rootOf(maskForParser(text));
      if (!masked.hasError) root = masked;
    }
    return { ...source, root, functions: listFunctions(source, root), problem: findProblem(source, root) };
  };
}
