import { Edit, type ParseOptions, type Parser, type Point, type Tree } from "web-tree-sitter";
import { changedStretch } from "../../base/text/stretch";
import { indexSource, positionAt, type Source } from "./source";

/** A tree, and the very text that it was parsed from. */
export interface Parsed extends Source {
  tree: Tree;
}

/** Recovering from errors is slow, and text that is not Python is all errors, so parsing gives up. A tick is 100 steps. */
const MAX_TICKS_IN_ERROR = 500;

function pointAt(source: Source, offset: number): Point {
  const { line, column } = positionAt(source, offset);
  return { row: line - 1, column };
}

function editBetween(before: Source, after: Source): Edit {
  const { start: startIndex, end: oldEndIndex, inserted } = changedStretch(before.text, after.text);
  const newEndIndex = startIndex + inserted.length;
  return new Edit({
    startIndex,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(before, startIndex),
    oldEndPosition: pointAt(before, oldEndIndex),
    newEndPosition: pointAt(after, newEndIndex),
  });
}

/** A tree asks for a node's text through the function that it was parsed by, which by then reads `original`. */
function parseAs(
  parser: Parser,
  text: string,
  original: string,
  ...rest: [Tree?, ParseOptions?]
): Tree | null {
  let read = text;
  const tree = parser.parse((offset) => read.slice(offset), ...rest);
  read = original;
  return tree;
}

/**
 * Parses only what differs from an earlier text. The earlier tree stays as it was, and may still be in use.
 * If the text is a masked copy, the nodes give the text of its `original`.
 */
export function reparse(parser: Parser, text: string, earlier?: Parsed, original = text): Parsed {
  const source = indexSource(text);
  const edited = earlier?.tree.copy();
  if (earlier) edited?.edit(editBetween(earlier, source));
  const errorsAt: number[] = [];
  const tree = parseAs(parser, text, original, edited, {
    progressCallback: ({ hasError, currentOffset }) =>
      hasError && errorsAt.push(currentOffset) > MAX_TICKS_IN_ERROR,
  });
  edited?.delete();
  if (tree) return { ...source, tree };
  // Parse again, only up to the line of the first error. Its offset is in bytes, and the `$` keeps an error there.
  parser.reset();
  const start = `${text.slice(0, source.lineStarts[positionAt(source, (errorsAt[0] ?? 0) / 2).line - 1])}$`;
  const partial = parseAs(parser, start, original);
  if (!partial) throw new Error("The parser gave no tree.");
  return { ...source, text: start, tree: partial };
}
