export interface Span {
  start: number;
  end: number;
}

/** What is wrong with an inscription as written, and where. */
export class SourceError extends Error {
  constructor(
    message: string,
    readonly span: Span = { start: 0, end: 0 },
  ) {
    super(message);
  }
}

export type Arithmetic = "+" | "-" | "*" | "//" | "%" | "**";
export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in";

/** One `for target in iterable if filter` of a comprehension. */
export interface ForClause {
  target: Expression;
  iterable: Expression;
  filters: Expression[];
}

export type Expression = Span &
  (
    | { kind: "int"; value: number }
    | { kind: "bool"; value: boolean }
    | { kind: "str"; value: string }
    | { kind: "name"; name: string }
    | { kind: "tuple" | "list" | "set"; items: Expression[] }
    | { kind: "star"; operand: Expression }
    | { kind: "unary"; operator: "-" | "+" | "not"; operand: Expression }
    | { kind: "binary"; operator: Arithmetic; left: Expression; right: Expression }
    | { kind: "compare"; first: Expression; rest: { operator: Comparison; operand: Expression }[] }
    | { kind: "and" | "or"; operands: Expression[] }
    | { kind: "conditional"; test: Expression; whenTrue: Expression; whenFalse: Expression }
    | { kind: "index"; target: Expression; index: Expression }
    | { kind: "slice"; target: Expression; from?: Expression; to?: Expression; step?: Expression }
    | { kind: "attribute"; target: Expression; name: string }
    | { kind: "call"; callee: Expression; args: Expression[] }
    | { kind: "comprehension"; item: Expression; loops: ForClause[]; isLazy: boolean }
  );

export type ExpressionOf<Kind extends Expression["kind"]> = Expression & { kind: Kind };
export type Name = ExpressionOf<"name">;

/** `count of value for ...`: some tokens of an arc or of an initial marking. */
export interface Term extends Span {
  count?: Expression;
  value: Expression;
  loops: ForClause[];
}

/** `variable in source` or `variable = source`. */
export interface Clause extends Span {
  variable: Name;
  operator: "in" | "=";
  source: Expression;
}

export const WILDCARD = "_";

/** In the order in which they are written. The name of a function that is called is not one. */
function childrenOf(node: Expression): Expression[] {
  if (node.kind === "compare") return [node.first, ...node.rest.map(({ operand }) => operand)];
  if (node.kind === "call" && node.callee.kind === "name") return node.args;
  const children = Object.values(node)
    .flat()
    .filter((part): part is Expression => typeof part === "object");
  return children.sort((a, b) => a.start - b.start);
}

function namesUnder(loops: ForClause[], body: (Expression | undefined)[]): Name[] {
  const [loop, ...inner] = loops;
  if (!loop) return body.flatMap((each) => (each ? namesIn(each) : []));
  const bound = new Set(namesIn(loop.target).map(({ name }) => name));
  const below = [...loop.filters.flatMap(namesIn), ...namesUnder(inner, body)];
  return [...namesIn(loop.iterable), ...below.filter(({ name }) => !bound.has(name))];
}

/** The names that it reads, apart from functions' and its own loops'. */
export function namesIn(node: Expression): Name[] {
  if (node.kind === "name") return [node];
  return node.kind === "comprehension"
    ? namesUnder(node.loops, [node.item])
    : namesUnder([], childrenOf(node));
}

export function namesInTerm({ count, value, loops }: Term): Name[] {
  return namesUnder(loops, [count, value]);
}
