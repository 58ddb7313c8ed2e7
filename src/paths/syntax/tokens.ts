export interface Token {
  /** `content` is a string's literal text, or that of a format specifier. A `quote` holds the prefix too. */
  kind: "name" | "number" | "operator" | "quote" | "content";
  text: string;
  start: number;
  end: number;
}

/** A statement, or a header, with the lines that continue it. Comments are no tokens. */
export interface LogicalLine {
  tokens: Token[];
  /** False if a bracket or a string is left open. */
  isComplete: boolean;
}

/** What the tokenizer is inside of. A field is the code between the braces of an f-string. */
type Context = { kind: "bracket" | "field" } | Literal;

interface Literal {
  kind: "string" | "specifier";
  quote: string;
  prefix: string;
}

const CODE =
  /(?:[ \t\f\r]+|\\\r?\n|#[^\n]*)|([bfrtu]{0,2}(?:"""|'''|"|'))|([_\p{XID_Start}]\p{XID_Continue}*)|(0[box][\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?\d[\d_]*)?j?)|(->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|[\s\S])/iuy;
const SPECIAL_IN_STRING = /\\N\{[^}\n"']*\}|\\[^{}]|\{\{|\}\}|[{}\n"']/g;
const SPECIAL_IN_RAW_STRING = /\\[^{}]|\{\{|\}\}|[{}\n"']/g;

/** The offset of the closing quote, of a field's brace, or of the end of a string that is left open. */
function endOfContent(text: string, start: number, { kind, quote, prefix }: Literal): number {
  const special = /r/i.test(prefix) ? SPECIAL_IN_RAW_STRING : SPECIAL_IN_STRING;
  const hasFields = /[ft]/i.test(prefix);
  special.lastIndex = start;
  for (let found = special.exec(text); found; found = special.exec(text)) {
    const { 0: mark, index } = found;
    const isBrace = kind === "specifier" ? /^[{}]/.test(mark) : hasFields && mark === "{";
    if (isBrace || text.startsWith(quote, index) || (mark === "\n" && quote.length === 1)) return index;
  }
  return text.length;
}

/** Splits text as Python's tokenizer does, f-strings included. It takes any text, and judges none of it. */
export function logicalLines(text: string): LogicalLine[] {
  const lines: LogicalLine[] = [];
  let tokens: Token[] = [];
  let open: Context[] = [];
  let at = 0;
  const take = (kind: Token["kind"], length: number): void => {
    if (length > 0) tokens.push({ kind, text: text.slice(at, at + length), start: at, end: at + length });
    at += length;
  };
  const endLine = (): void => {
    if (tokens.length > 0) lines.push({ tokens, isComplete: open.length === 0 });
    [tokens, open] = [[], []];
  };

  const readString = (context: Literal): void => {
    take("content", endOfContent(text, at, context) - at);
    if (text[at] === "{") {
      take("operator", 1);
      open.push({ kind: "field" });
    } else if (context.kind === "specifier") {
      open.pop();
    } else if (text.startsWith(context.quote, at)) {
      take("quote", context.quote.length);
      open.pop();
    } else {
      endLine();
    }
  };

  const readOperator = (operator: string): void => {
    const string = open.at(-2);
    if (operator === "\n") {
      if (open.length === 0) endLine();
      at++;
    } else if (operator[0] === ":" && open.at(-1)?.kind === "field" && string && "quote" in string) {
      take("operator", 1);
      open.push({ ...string, kind: "specifier" });
    } else {
      if ("([{".includes(operator)) open.push({ kind: "bracket" });
      else if (")]}".includes(operator)) open.pop();
      take("operator", operator.length);
    }
  };

  while (at < text.length) {
    const context = open.at(-1);
    if (context && "quote" in context) {
      readString(context);
      continue;
    }
    CODE.lastIndex = at;
    const [whole = " ", opening, name, number, operator] = CODE.exec(text) ?? [];
    if (opening) {
      const quote = opening.replace(/^\w*/, "");
      open.push({ kind: "string", quote, prefix: opening.slice(0, -quote.length) });
      take("quote", opening.length);
    } else if (name) {
      // No bracket can hold these, so one that was left open ends here.
      if (open.length > 0 && (name === "def" || name === "class")) endLine();
      take("name", name.length);
    } else if (number) take("number", number.length);
    else if (operator) readOperator(operator);
    else at += whole.length;
  }
  endLine();
  return lines;
}

/** The words that Python reserves. */
export const KEYWORD =
  /^(False|None|True|and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)$/;
