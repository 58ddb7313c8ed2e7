import { Edit, type Parser, type Point, type Tree } from "web-tree-sitter";
import { changedStretch } from "../../text/stretch";
import { indexSource, positionAt, type Source } from "./source";

/** A tree, and the very text that it was parsed from. */
export interface Parsed extends Source {
  tree: Tree;
}

/** Recovering from errors is slow, and text that is not Python at all is nothing else. A tick is 100 steps. */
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

/** Parses only what differs from an earlier text. The earlier tree stays as it was, and may still be in use. */
export function reparse(parser: Parser, text: string, earlier?: Parsed): Parsed {
  const source = indexSource(text);
  const edited = earlier?.tree.copy();
  if (earlier) edited?.edit(editBetween(earlier, source));
  const errorsAt: number[] = [];
  const tree = parser.parse(text, edited, {
    progressCallback: ({ hasError, currentOffset }) =>
      hasError && errorsAt.push(currentOffset) > MAX_TICKS_IN_ERROR,
  });
  edited?.delete();
  if (tree) return { ...source, tree };
  // It goes on only as far as the line of the first error. That offset is in bytes, and the `$` keeps an error there.
  parser.reset();
  const start = `${text.slice(0, source.lineStarts[positionAt(source, (errorsAt[0] ?? 0) / 2).line - 1])}$`;
  const partial = parser.parse(start);
  if (!partial) throw new Error("The parser gave no tree.");
  return { ...source, text: start, tree: partial };
}
