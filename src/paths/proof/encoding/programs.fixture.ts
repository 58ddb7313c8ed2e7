import fc from "fast-check";

/** A random function of `a` and `b`, and the arguments that its signature allows, as Python source. */
export interface Program {
  signature: string;
  body: string[];
  arguments: [string, string];
}

type Code = fc.Arbitrary<string>;

/** What sets one family of programs apart. Each keeps to what its types allow, or most calls would crash. */
interface Dialect {
  types: [annotation: string, values: string][];
  constant: Code;
  value: Code;
  test: Code;
  change: Code;
  iterable: Code;
}

const INTS = "-7, -3, -2, -1, 0, 1, 2, 3, 4, 6, True";
const FLOATS = "-1.5, -1, 0, 0.5, 1, 2.0, 2.5, 1e308, float('inf'), float('nan')";
const STRINGS = "'', 'a', 'b', 'ab'";
const LISTS = "[], [0], [1, 2], [2, 0, 1]";
const OTHERS = "set(), {1}, {2}, {1, 2}, (1,), iter([]), iter([1])";

const one = fc.constantFrom;

/** A tagged template whose holes are arbitraries. */
function code(pieces: TemplateStringsArray, ...holes: Code[]): Code {
  return fc.tuple(...holes).map((values) => String.raw({ raw: pieces }, ...values));
}

function weighted(...options: [number, Code][]): Code {
  return fc.oneof(...options.map(([weight, arbitrary]) => ({ weight, arbitrary })));
}

const local = one("a", "a", "b", "b", "c");
const number = one("-2", "-1", "0", "0", "1", "1", "2", "3");
const atom = fc.oneof(local, local, number);
const order = one("<", "<=", ">", ">=", "==", "!=");

const arithmetic = weighted(
  [6, atom],
  [3, code`(${local} ${one("+", "-", "*")} ${atom})`],
  [4, code`(${local} ${one("//", "%", "%", "/")} ${one("2", "3", "-2", "-3", "b")})`],
  [2, code`${one("abs", "int", "bool", "-", "same")}(${local})`],
  [1, code`${one("min", "max")}(${atom}, ${atom})`],
  [1, code`(${atom} ${one("and", "or")} ${atom})`],
  [1, code`(${atom} if ${local} else ${atom})`],
  [1, code`(${local} := ${atom})`],
);

const INTEGERS: Dialect = {
  types: [
    [": int", INTS],
    [": int", INTS],
    [": bool", "True, False"],
  ],
  constant: number,
  value: weighted(
    [12, arithmetic],
    [1, code`(${local} ${one("&", ">>", "<<", "**")} ${one("1", "2", "3")})`],
  ),
  test: weighted(
    [5, code`${local} ${order} ${atom}`],
    [5, code`${arithmetic} ${order} ${atom}`],
    [1, local],
    [1, code`${number} ${order} ${local} ${order} ${atom}`],
    [1, code`${local} ${one("in", "not in")} (${atom}, ${atom})`],
    [1, code`${local} is True`],
  ),
  change: code`${local} ${one("+=", "+=", "-=", "*=")} ${atom}`,
  iterable: fc.oneof(code`range(${atom})`, code`range(${atom}, ${atom}, ${one("1", "2", "-1", "b")})`),
};

const REALS: Dialect = {
  ...INTEGERS,
  types: [
    [": float", FLOATS],
    ["", FLOATS],
  ],
  constant: fc.oneof(number, one("0.5", "0.1")),
  value: arithmetic,
  iterable: one("(1, 2)", "(a, b)", "range(2)"),
};

const size = code`len(${local})`;
const CONTAINERS: Dialect = {
  types: [
    [": list", LISTS],
    [": list", LISTS],
    [": str", STRINGS],
    [": str | None", `${STRINGS}, None`],
    ["", `${STRINGS}, ${LISTS}, ${OTHERS}, None`],
  ],
  constant: one("[]", "[1]", "''", "'a'", "a"),
  value: weighted(
    [4, local],
    [1, code`(${local} ${one("and", "or", "+")} ${local})`],
    [1, code`${local}[1:]`],
  ),
  test: weighted(
    [5, local],
    [3, code`${size} ${order} ${fc.oneof(number, size)}`],
    [3, code`${local} ${one("==", "!=", "==", "<", ">=")} ${fc.oneof(local, one("'a'", "[]"))}`],
    [1, code`${local} ${one("is", "is not")} ${one("None", "b")}`],
    [1, code`${one("1", "'a'")} in ${local}`],
    [1, code`${size} + drain(${local}) + (1 if ${local} else 0) > 2`],
  ),
  change: fc.oneof(code`drain(${local})`, code`${local} ${one("+= b", "*= 0")}`),
  iterable: local,
};

function testIn({ test }: Dialect): Code {
  return weighted([6, test], [1, code`not ${test}`], [2, code`${test} ${one("and", "or")} ${test}`]);
}

function block(dialect: Dialect, depth: number, inLoop: boolean): Code {
  return fc
    .array(statement(dialect, depth, inLoop), { minLength: 1, maxLength: 2 })
    .map((statements) => `\n${statements.join("\n")}`.replaceAll("\n", "\n    "));
}

const pattern = one("0", "1 | 2", "-1", "None", "True", "'a'", "c if c", "[c]", "-1 | 0.5 if b");

function statement(dialect: Dialect, depth: number, inLoop: boolean): Code {
  const { value, constant, change, iterable } = dialect;
  const test = testIn(dialect);
  const simple = weighted(
    [4, code`${local} = ${value}`],
    [2, code`c = ${constant}`],
    [6, change],
    [1, one("a, b = b, a", "c = a = b")],
  );
  if (depth === 0) return simple;
  const [inner, turn] = [block(dialect, depth - 1, inLoop), block(dialect, depth - 1, true)];
  const jump = one("return c", "raise ValueError", ...(inLoop ? ["break", "break", "continue"] : []));
  return weighted(
    [3, simple],
    [4, code`if ${test}:${inner}`],
    [2, code`if ${test}: ${jump}`],
    [2, code`if ${test}:${inner}\nelif ${test}:${inner}\nelse:${inner}`],
    [3, code`for ${one("c", "_", "_")} in ${iterable}:\n    tick()${turn}`],
    [2, code`while ${test}:\n    if tick(): break${turn}`],
    [2, code`try:${inner}\nexcept (TypeError, ValueError, ZeroDivisionError):${inner}`],
    [1, code`try:${inner}\nfinally:${block(dialect, depth - 1, false)}`],
    [1, code`match ${local}:\n    case ${pattern}: c = a\n    case ${pattern}: c = b`],
  );
}

function programsIn(dialect: Dialect): fc.Arbitrary<Program> {
  const [type, test] = [one(...dialect.types), testIn(dialect)];
  const step = statement(dialect, 2, false);
  const body = code`c = ${dialect.constant}\n${step}\n${step}\nif ${test}: return 1\nif ${test}: return 2`;
  return fc.tuple(type, type, body).map(([a, b, text]) => ({
    signature: `(a${a[0]}, b${b[0]})`,
    body: text.split("\n"),
    arguments: [a[1], b[1]],
  }));
}

export const programs: fc.Arbitrary<Program> = fc.oneof(
  ...[INTEGERS, INTEGERS, REALS, CONTAINERS].map(programsIn),
);
