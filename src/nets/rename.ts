import { isIdentifier, readString, tokenize } from "./language/lexer";
import { parseExpression } from "./language/parser";
import { namesIn, SourceError, type Span, WILDCARD } from "./language/syntax";

function mentions(condition: string, place: string): Span[] {
  const lexemes = tokenize(condition);
  const calls = lexemes.flatMap((lexeme, at) => {
    const [open, argument, close] = lexemes.slice(at + 1, at + 4);
    const isCall =
      lexeme.text === "tokens" && open?.text === "(" && argument?.kind === "str" && close?.text === ")";
    return isCall && readString(argument) === place ? [{ start: lexeme.start, end: close.end }] : [];
  });
  return [...calls, ...namesIn(parseExpression(condition)).filter(({ name }) => name === place)];
}

/** Makes an invariant follow a place that is renamed. One that cannot be parsed is left as it is. */
export function renameInInvariant(condition: string, oldName: string, newName: string): string {
  // A bare name could be captured by one of the invariant's own loops.
  const canStandBare =
    isIdentifier(newName) &&
    newName !== WILDCARD &&
    !tokenize(condition).some(({ text }) => text === newName);
  const mention = canStandBare ? newName : `tokens(${JSON.stringify(newName)})`;
  try {
    return (oldName === newName ? [] : mentions(condition, oldName))
      .sort((a, b) => b.start - a.start)
      .reduce((text, { start, end }) => text.slice(0, start) + mention + text.slice(end), condition);
  } catch (error) {
    if (error instanceof SourceError) return condition;
    throw error;
  }
}
