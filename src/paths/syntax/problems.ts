import type { Node } from "web-tree-sitter";
import { lineOf, partsOf, positionAt, type Source } from "./source";

export interface SyntaxProblem {
  line: number;
  message: string;
  /** The text may be valid, and is past one of Pathwise's limits. */
  isExcess?: boolean;
}

const OPENS_BLOCK = /^(?:async|case|class|def|elif|else|except|finally|for|if|match|try|while|with)\b/;

function firstBrokenNode(root: Node): Node {
  for (let node = root; ; ) {
    const broken = node.children.find((child) => child.hasError || child.isMissing);
    if (!broken) return node;
    node = broken;
  }
}

/** An error node can begin with whole statements that are fine; the fault lies after them. */
function faultOffset(broken: Node): number {
  const culprit = broken.children.find(({ type }) => !/_statement$|_definition$|^comment$/.test(type));
  return (culprit ?? broken).startIndex;
}

/** The tree is asked only about lines that may end a header and have nothing indented below them. */
function firstWithoutBody({ text, lineStarts }: Source, root: Node): Node | undefined {
  const lines = text
    .split("\n")
    .map((line, index) => ({ line, start: lineStarts[index] ?? 0, margin: line.search(/\S/) }))
    .filter(({ line, margin }) => margin >= 0 && line[margin] !== "#");
  for (const [index, { line, start, margin }] of lines.entries()) {
    if (!line.includes(":")) continue;
    const next = lines[index + 1];
    const isIndented = next && next.margin > margin && next.line.startsWith(line.slice(0, margin));
    if (isIndented && OPENS_BLOCK.test(line.slice(margin))) continue;
    for (const colon of line.matchAll(/:(?=\s*(?:#|$))/g)) {
      const header = root.namedDescendantForIndex(start + colon.index, start + colon.index + 1);
      const body = header?.children.find(({ type }) => type === "block");
      if (header && body && partsOf(body).length === 0) return header;
    }
  }
  return undefined;
}

/**
 * The first fault that shows without Python. tree-sitter accepts some invalid code, so
 * CPython's `compile()` has the last word once the sandbox is up.
 */
export function findProblem(source: Source, root: Node): SyntaxProblem | undefined {
  if (root.hasError) {
    const broken = firstBrokenNode(root);
    return {
      line: positionAt(source, faultOffset(broken)).line,
      message: broken.isMissing && !broken.isNamed ? `expected '${broken.type}'` : "invalid syntax",
    };
  }
  const header = firstWithoutBody(source, root);
  return header && { line: lineOf(source, header), message: "expected an indented block" };
}
