import type { Node } from "web-tree-sitter";
import { lineOf, partsOf, positionAt, type Source } from "./source";

export interface SyntaxProblem {
  line: number;
  message: string;
}

function firstBrokenNode(node: Node): Node {
  const broken = node.children.find((child) => child.hasError || child.isMissing);
  return broken ? firstBrokenNode(broken) : node;
}

/** An error node can begin with whole statements that are fine; the fault lies after them. */
function faultOffset(broken: Node): number {
  const culprit = broken.children.find(({ type }) => !/_statement$|_definition$|^comment$/.test(type));
  return (culprit ?? broken).startIndex;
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
  const empty = root
    .descendantsOfType("block")
    .find(
      (block) =>
        !block.firstNamedChild || (block.firstNamedChild.type === "comment" && partsOf(block).length === 0),
    );
  return empty && { line: lineOf(source, empty.parent ?? empty), message: "expected an indented block" };
}
