import { type Lexeme, readInt, readString, tokenize } from "./lexer";
import {
  type Arithmetic,
  type Clause,
  type Comparison,
  type Expression,
  type ForClause,
  type Name,
  SourceError,
  type Span,
  type Term,
} from "./syntax";

/** Together they bound the depth of a tree, and so of the recursion over it. */
const MAX_NESTING = 60;
const MAX_OPERATORS = 600;

const ADVICE: Record<string, string> = {
  "/": "There are no fractions here. Use // to divide.",
  "=": "Use == to compare.",
  "&&": "Write and for &&.",
  "||": "Write or for ||.",
  "&": "Write and for &.",
  "|": "Write or for |.",
  "!": "Write not for !.",
  "^": "Write ** for a power.",
  is: "Use == to compare.",
  None: "There is no None here. Use an enumeration, or an empty list.",
  '"': "This string is not closed.",
  "'": "This string is not closed. For several equal tokens, write 2 of x.",
  "`": "For several equal tokens, write 2 of x.",
  "≤": "Write <= for ≤.",
  "≥": "Write >= for ≥.",
  "≠": "Write != for ≠.",
  ...Object.fromEntries([..."“”‘’„"].map((sign) => [sign, "Replace curly quotes with straight ones."])),
  ...Object.fromEntries([..."–—−"].map((sign) => [sign, "That is a dash. Replace it with a minus sign, -."])),
};

class Parser {
  private readonly lexemes: Lexeme[];
  private readonly end: Lexeme;
  private at = 0;
  private nesting = 0;
  private operators = 0;

  constructor(source: string) {
    this.lexemes = tokenize(source);
    const end = source.trimEnd().length;
    this.end = { kind: "end", text: "", start: Math.max(0, end - 1), end };
  }

  private get next(): Lexeme {
    return this.lexemes[this.at] ?? this.end;
  }

  private from({ start }: Span): Span {
    return { start, end: this.lexemes[this.at - 1]?.end ?? start };
  }

  private accept<Text extends string>(...texts: Text[]): Text | undefined {
    const found = texts.find((text) => text === this.next.text);
    if (found !== undefined) this.at++;
    return found;
  }

  private fail(expected: string): never {
    const { kind, text } = this.next;
    if (kind === "end") throw new SourceError(`This ends too soon: ${expected} should follow.`, this.end);
    const advice = kind === "symbol" ? ADVICE[text.replace(/^(["']).*/, "$1")] : undefined;
    throw new SourceError(advice ?? `Expected ${expected}, not ${text}.`, this.next);
  }

  private expect(text: string): void {
    if (!this.accept(text)) this.fail(text);
  }

  private countOperator(): void {
    if (++this.operators > MAX_OPERATORS) throw new SourceError("This expression is too long.", this.next);
  }

  private nested<T>(read: () => T): T {
    if (++this.nesting > MAX_NESTING)
      throw new SourceError("This expression is nested too deeply.", this.next);
    const result = read();
    this.nesting--;
    return result;
  }

  /** Up to `closer`, which is empty for the end of the source. A comma may follow the last. */
  separated<T>(closer: string, read: () => T, items: T[] = []): T[] {
    while (!(items.length === 0 && this.next.text === closer)) {
      if (items.length > 0 && (!this.accept(",") || this.next.text === closer)) break;
      if (closer === "") this.operators = 0;
      items.push(read());
    }
    if (this.accept(closer) === undefined)
      this.fail(closer ? `a comma or ${closer}` : "a comma or an operator");
    return items;
  }

  whole(): Expression {
    const expression = this.expression();
    if (this.next.kind !== "end") this.fail("an operator");
    return expression;
  }

  name(): Name {
    const { kind, text, start, end } = this.next;
    if (kind !== "name") this.fail("a name");
    this.at++;
    return { kind: "name", name: text, start, end };
  }

  term(): Term {
    const first = this.item();
    const value = first.kind !== "star" && this.accept("of") ? this.item() : first;
    return { count: value === first ? undefined : first, value, loops: this.loops(), ...this.from(first) };
  }

  clause(): Clause {
    const variable = this.name();
    const operator = this.accept("in", "=") ?? this.fail("in or =");
    return { variable, operator, source: this.expression(), ...this.from(variable) };
  }

  private item(): Expression {
    const start = this.next;
    return this.accept("*") ? { kind: "star", operand: this.sum(), ...this.from(start) } : this.expression();
  }

  private target(): Expression {
    const start = this.next;
    const items = [this.atom()];
    while (this.accept(",")) items.push(this.atom());
    return items.length === 1 && items[0] ? items[0] : { kind: "tuple", items, ...this.from(start) };
  }

  private loops(): ForClause[] {
    const loops: ForClause[] = [];
    while (this.accept("for")) {
      if (loops.length === MAX_NESTING) throw new SourceError("This has too many loops.", this.next);
      this.countOperator();
      const target = this.target();
      this.expect("in");
      const loop: ForClause = { target, iterable: this.logic("or"), filters: [] };
      while (this.accept("if")) loop.filters.push(this.logic("or"));
      loops.push(loop);
    }
    return loops;
  }

  private expression(): Expression {
    return this.nested(() => {
      const start = this.next;
      const whenTrue = this.logic("or");
      if (!this.accept("if")) return whenTrue;
      const test = this.logic("or");
      this.expect("else");
      return { kind: "conditional", test, whenTrue, whenFalse: this.expression(), ...this.from(start) };
    });
  }

  private logic(kind: "and" | "or"): Expression {
    const start = this.next;
    const read = (): Expression => (kind === "or" ? this.logic("and") : this.negation());
    const first = read();
    const operands = [first];
    while (this.accept(kind)) operands.push(read());
    return operands.length === 1 ? first : { kind, operands, ...this.from(start) };
  }

  private negation(): Expression {
    const start = this.next;
    if (!this.accept("not")) return this.comparison();
    const operand = this.nested(() => this.negation());
    return { kind: "unary", operator: "not", operand, ...this.from(start) };
  }

  private comparator(): Comparison | undefined {
    if (!this.accept("not")) return this.accept("==", "!=", "<", "<=", ">", ">=", "in");
    this.expect("in");
    return "not in";
  }

  private comparison(): Expression {
    const start = this.next;
    const first = this.sum();
    const rest: { operator: Comparison; operand: Expression }[] = [];
    for (let operator = this.comparator(); operator; operator = this.comparator())
      rest.push({ operator, operand: this.sum() });
    return rest.length === 0 ? first : { kind: "compare", first, rest, ...this.from(start) };
  }

  private chain(operators: Arithmetic[], read: () => Expression): Expression {
    const start = this.next;
    let left = read();
    for (let operator = this.accept(...operators); operator; operator = this.accept(...operators)) {
      this.countOperator();
      left = { kind: "binary", operator, left, right: read(), ...this.from(start) };
    }
    return left;
  }

  private sum(): Expression {
    return this.chain(["+", "-"], () => this.chain(["*", "//", "%"], () => this.factor()));
  }

  private factor(): Expression {
    const start = this.next;
    const operator = this.accept("-", "+");
    if (operator)
      return { kind: "unary", operator, operand: this.nested(() => this.factor()), ...this.from(start) };
    const left = this.primary();
    if (!this.accept("**")) return left;
    const right = this.nested(() => this.factor());
    return { kind: "binary", operator: "**", left, right, ...this.from(start) };
  }

  private primary(): Expression {
    const start = this.next;
    let target = this.atom();
    for (let opener = this.accept("(", "[", "."); opener; opener = this.accept("(", "[", ".")) {
      this.countOperator();
      if (opener === "[") target = this.subscript(target, start);
      else if (opener === ".")
        target = { kind: "attribute", target, name: this.name().name, ...this.from(start) };
      else {
        const args = this.separated(")", () => this.orComprehension(this.expression(), true));
        target = { kind: "call", callee: target, args, ...this.from(start) };
      }
    }
    return target;
  }

  private subscript(target: Expression, start: Span): Expression {
    const bound = (): Expression | undefined =>
      /^[:\]]$/.test(this.next.text) ? undefined : this.expression();
    const from = this.next.text === ":" ? undefined : this.expression();
    if (from && !this.accept(":")) {
      const items = this.separated("]", () => this.expression(), [from]);
      const index: Expression = items.length === 1 ? from : { kind: "tuple", items, ...this.from(from) };
      return { kind: "index", target, index, ...this.from(start) };
    }
    if (!from) this.expect(":");
    const to = bound();
    const step = this.accept(":") ? bound() : undefined;
    this.expect("]");
    return { kind: "slice", target, from, to, step, ...this.from(start) };
  }

  private orComprehension(item: Expression, isLazy: boolean): Expression {
    const loops = this.nested(() => this.loops());
    return loops.length === 0 ? item : { kind: "comprehension", item, loops, isLazy, ...this.from(item) };
  }

  private display(kind: "tuple" | "list" | "set", closer: string, start: Span): Expression {
    if (this.accept(closer)) return { kind, items: [], ...this.from(start) };
    const first = this.item();
    const looped = kind === "set" ? first : this.orComprehension(first, kind === "tuple");
    if (looped !== first) {
      this.expect(closer);
      return { ...looped, ...this.from(start) };
    }
    if (kind === "tuple" && this.accept(closer)) return first;
    return { kind, items: this.separated(closer, () => this.item(), [first]), ...this.from(start) };
  }

  private atom(): Expression {
    const lexeme = this.next;
    if (lexeme.kind === "name") return this.name();
    if (this.accept("(")) return this.display("tuple", ")", lexeme);
    if (this.accept("[")) return this.display("list", "]", lexeme);
    if (this.accept("{")) return this.display("set", "}", lexeme);
    if (this.accept("True", "False"))
      return { kind: "bool", value: lexeme.text === "True", ...this.from(lexeme) };
    if (lexeme.kind !== "int" && lexeme.kind !== "str") this.fail("a value");
    this.at++;
    return lexeme.kind === "int"
      ? { kind: "int", value: readInt(lexeme), ...this.from(lexeme) }
      : { kind: "str", value: readString(lexeme), ...this.from(lexeme) };
  }
}

export function parseExpression(source: string): Expression {
  return new Parser(source).whole();
}

export function parseTerms(source: string): Term[] {
  const parser = new Parser(source);
  return parser.separated("", () => parser.term());
}

export function parseClauses(source: string): Clause[] {
  const parser = new Parser(source);
  return parser.separated("", () => parser.clause());
}

export function parseNames(source: string): Name[] {
  const parser = new Parser(source);
  return parser.separated("", () => parser.name());
}
