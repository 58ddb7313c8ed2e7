import type { LogicalLine, Token } from "./tokens";

// tree-sitter-python refuses or misreads some valid Python. It is then given a masked copy of the same length,
// whose tree has the right shape. The nodes of that tree still give the user's own text.
// `grammars/cases` has the statements that each mask is for.

/** What may parse without an error, and wrongly: `f"{a:=5}"`, `type(a).b = 1`, `print >> a`, `b"\N"`, a lone `\`. */
export const MAY_BE_MISREAD =
  /:=[^{}\n=]*[{}]|(?:^|[:;])[ \t]*(?:type[ \t]*[([\\]|print[ \t]*[-+*>[\\])|\\\{|\\[NuU]["']|^[ \t]*\\$/m;

const HEADERS = new Set("async class def elif else except finally for if try while with".split(" "));
const BEFORE_OPERAND = new Set("for in return yield".split(" "));

/** A token in its place within a statement. */
interface Placed extends Token {
  /** The bracket that holds it. */
  within: Placed | undefined;
  before: Placed | undefined;
  after?: Placed;
  /** Of an opening bracket. */
  closer?: Placed;
  /** It stands between a `lambda` and its colon, or is that colon. */
  isInLambdaHead: boolean;
  /** It stands between a `for` and its `in`. */
  isInLoopTarget: boolean;
}

type Overwrite = (start: number, end: number, filler: string) => void;

const is = (token: Token | undefined, ...texts: string[]): boolean =>
  token !== undefined && token.kind !== "content" && texts.includes(token.text);

function endsOperand(token: Placed | undefined): boolean {
  if (token?.kind === "operator") return is(token, ")", "]", "}", ".");
  return token !== undefined && !BEFORE_OPERAND.has(token.text);
}

function isHeader([first, second]: Token[]): boolean {
  return HEADERS.has(first?.text ?? "") || (is(first, "case") && !!second && !is(second, ":", ".", "="));
}

/** The line's header and simple statements, each without the colon or semicolon that ends it. */
function statementsOf({ tokens }: LogicalLine): Placed[][] {
  const statements: Placed[][] = [];
  const outer: { bracket: Placed | undefined; lambdas: number; isInLoopTarget: boolean }[] = [];
  let level: (typeof outer)[number] = { bracket: undefined, lambdas: 0, isInLoopTarget: false };
  let statement: Placed[] = [];
  for (const token of tokens) {
    const closed = is(token, ")", "]", "}") ? level.bracket : undefined;
    if (closed) level = outer.pop() ?? level;
    const { bracket, lambdas, isInLoopTarget } = level;
    if (!bracket && (is(token, ";") || (is(token, ":") && lambdas === 0 && isHeader(statement)))) {
      statements.push(statement);
      statement = [];
      continue;
    }
    const before = statement.at(-1);
    const placed: Placed = { ...token, within: bracket, before, isInLambdaHead: lambdas > 0, isInLoopTarget };
    statement.push(placed);
    if (before) before.after = placed;
    if (closed) closed.closer = placed;
    if (is(token, "lambda")) level.lambdas++;
    else if (is(token, ":") && lambdas > 0) level.lambdas--;
    else if (is(token, "for", "in")) level.isInLoopTarget = token.text === "for";
    else if (is(token, "(", "[", "{")) {
      outer.push(level);
      level = { bracket: placed, lambdas: 0, isInLoopTarget };
    }
  }
  return [...statements, statement];
}

/** Outside a call or a display, the grammar stars only a name. `~` takes any operand, and binds as tightly. */
function maskStars(statement: Placed[], overwrite: Overwrite): void {
  const [first] = statement;
  const lastEquals = statement.findLast((token) => is(token, "=") && !token.within && !token.isInLambdaHead);
  for (const star of statement) {
    const { before, after, within, start, end } = star;
    if (!is(star, "*") || !after || is(after, ",")) continue;
    const isSubject = before === first && is(first, "match") && is(statement.at(-1), ":");
    if (endsOperand(before) && !isSubject) continue;
    const isSubscript = is(within, "[") && endsOperand(within?.before);
    const isOnName = after.kind === "name" && !is(after, "await", "None", "True", "False");
    const isField = is(within, "{") && (within?.before?.kind !== "operator" || is(within.before, "}"));
    const isTarget = star.isInLoopTarget || (lastEquals && start < lastEquals.start && !isHeader(statement));
    if (isSubscript) {
      overwrite(start, end, " ");
    } else if (isTarget && after.closer) {
      // A target has no operators, so its bracket takes the star's place.
      overwrite(start, end, after.text);
      overwrite(after.start, after.end, " ");
    } else if (isSubject || (!isOnName && (!within || isField))) {
      overwrite(start, end, "~");
    }
  }
}

/** The grammar has rules of its own for an annotation that starts with `name[`, and they cover few expressions. */
function maskAnnotation(first: Placed | undefined, overwrite: Overwrite): void {
  if (first && is(first, "*")) overwrite(first.start, first.end, "~");
  const opener = first?.kind === "name" && is(first.after, "[") ? first.after : undefined;
  if (!first || !opener?.closer) return;
  let hasSlice = false;
  for (let token = opener.after; token && token !== opener.closer; token = token.after)
    hasSlice ||= is(token, ":") && token.within === opener;
  if (hasSlice) {
    overwrite(first.start, first.end, "0");
  } else {
    overwrite(opener.start, opener.end, "(");
    overwrite(opener.closer.start, opener.closer.end, ")");
  }
}

/** Masks the annotations of a statement, and blanks the defaults of its type parameters. */
function maskTypes(statement: Placed[], overwrite: Overwrite): void {
  const [keyword, name, bracket] = is(statement[0], "async") ? statement.slice(1) : statement;
  const defines = is(keyword, "def", "class", "type") && name?.kind === "name";
  const typeParameters = defines && is(bracket, "[") ? bracket : undefined;
  const parameters = is(keyword, "def") ? (typeParameters?.closer?.after ?? bracket) : undefined;
  let blankedTo = 0;
  for (const token of statement) {
    const { within } = token;
    if (token.isInLambdaHead || token.start < blankedTo) continue;
    const isAnnotated = is(token, ":") && (!within || within === parameters || within === typeParameters);
    if (isAnnotated || is(token, "->") || (defines && !within && is(token, "="))) {
      maskAnnotation(token.after, overwrite);
    } else if (within && within === typeParameters && is(token, "=")) {
      const isSeparator = (each: Placed): boolean =>
        is(each, ",") && each.within === within && !each.isInLambdaHead;
      let last = token;
      while (last.after && last.after !== within.closer && !isSeparator(last.after)) last = last.after;
      blankedTo = last.end;
      overwrite(token.start, last.end, " ");
    }
  }
}

/** `type`, `match` and Python 2's `print` and `exec` are keywords to the grammar even where they are names. */
function maskSoftKeyword(statement: Placed[], overwrite: Overwrite): void {
  const [first, second] = statement;
  const isName = is(first, "match")
    ? !is(statement.at(-1), ":")
    : is(first, "type", "print", "exec") && second?.kind === "operator";
  if (first && isName) overwrite(first.start, first.end, "_");
}

/** Below a lone backslash, Python takes the first margin that it meets, and the grammar adds them all up. */
function maskMargins(text: string, first: Token, from: number, overwrite: Overwrite): void {
  const margins = text.slice(from, first.start).match(/^(?:[ \t]*\\\n)+[ \t]*(?![\s\S])/m)?.[0];
  if (!margins) return;
  const margin = margins.match(/[ \t]+/)?.[0] ?? "";
  overwrite(first.start - margins.length, first.start, "\n");
  overwrite(first.start - margin.length, first.start, margin.charAt(0));
}

export function maskForParser(text: string, lines: LogicalLine[]): string {
  const masked = text.split("");
  const overwrite: Overwrite = (start, end, filler) => void masked.fill(filler, start, end);
  for (const [index, line] of lines.entries()) {
    if (!line.isComplete) continue;
    const [first] = line.tokens;
    if (first) maskMargins(text, first, lines[index - 1]?.tokens.at(-1)?.end ?? 0, overwrite);
    let before: Token | undefined;
    for (const token of line.tokens) {
      // The grammar minds the indentation of a line inside brackets, and trips on some escapes and specifiers.
      if (before) overwrite(before.end, token.start, " ");
      if (token.kind === "content" || (token.kind === "name" && /[^\w]/.test(token.text)))
        overwrite(token.start, token.end, "_");
      before = token;
    }
    // Below a decorator, it also minds the indentation of a comment.
    const decorated = is(first, "@") ? lines[index + 1]?.tokens[0] : undefined;
    if (before && decorated) overwrite(before.end, text.lastIndexOf("\n", decorated.start), " ");
    for (const statement of statementsOf(line)) {
      maskSoftKeyword(statement, overwrite);
      maskStars(statement, overwrite);
      maskTypes(statement, overwrite);
    }
  }
  return masked.join("");
}
