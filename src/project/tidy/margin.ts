import { type Line, marginOf, scanLines, startsStatement } from "./lines";

/**
 * Removes the indentation of the first statement, as a method has when it leaves its class. A string keeps its
 * value. Python strips a docstring's margin anyway, so that moves along.
 */
export function dedent(text: string): string {
  const lines = scanLines(text);
  const first = lines.find(startsStatement);
  const margin = first ? marginOf(first) : "";
  if (!margin) return text;
  let isPast = false;
  const moved = lines.map((line) => {
    isPast ||= startsStatement(line) && !marginOf(line).startsWith(margin);
    const stays = isPast || line.within === "string" || !marginOf(line).startsWith(margin);
    return stays ? line.text : line.text.replace(/^[ \t\f]*/, marginOf(line).slice(margin.length));
  });
  return moved.join("\n");
}

const STARTS_DEFINITION = /^[ \t]*(@\w|(async )?def )/;

/** A selection that starts at `def` or `@` leaves the first line's indentation behind. This puts it back. */
export function withFirstMargin(text: string): string {
  const lines = scanLines(text);
  const [first, ...rest] = lines.filter(startsStatement);
  if (!first || marginOf(first) || !STARTS_DEFINITION.test(first.text)) return text;
  const depthOf = (line: Line): number => marginOf(line).length;
  const shallowest = rest.reduce(
    (best, line) => (depthOf(line) < depthOf(best) ? line : best),
    rest[0] ?? first,
  );
  // What comes right after a header is its body. Any other line that is as shallow as can be is a neighbour.
  const isBody = shallowest === rest[0] && !first.text.startsWith("@");
  if (isBody || !STARTS_DEFINITION.test(shallowest.text)) return text;
  return lines.map((line) => (line === first ? marginOf(shallowest) : "") + line.text).join("\n");
}
