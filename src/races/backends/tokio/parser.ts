import { Language, type Node, Parser } from "web-tree-sitter";

/** The tree is freed once `read` has returned. */
export type ParseRust = <Result>(text: string, read: (root: Node) => Result) => Result;

/** tree-sitter's runtime must be up, as it is once the parser for Python has loaded. */
export async function createRustParser(grammar: Uint8Array): Promise<ParseRust> {
  const parser = new Parser();
  parser.setLanguage(await Language.load(grammar));
  return (text, read) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error("The parser gave no tree.");
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}

export function isComment({ type }: Node): boolean {
  return type === "line_comment" || type === "block_comment";
}

export function itemsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !isComment(child)) ?? [];
}

export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

/** Describes the first place that cannot be read. */
export function syntaxErrorIn(root: Node): string | undefined {
  if (!root.hasError) return undefined;
  let node = root;
  for (;;) {
    const inner = node.children.find((child) => child.hasError || child.isMissing);
    if (!inner) break;
    node = inner;
  }
  return `Line ${lineOf(node)}: ${node.isMissing ? `A ${node.type} is missing.` : "This is not valid Rust."}`;
}
