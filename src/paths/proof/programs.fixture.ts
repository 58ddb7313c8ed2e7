import fc from "fast-check";

/** A random function of `a` and `b`, and the arguments that its signature allows, as Python source. */
export interface Program {
  signature: string;
  body: string[];
  arguments: [string, string];
}

const INTS = "-3, -2, -1, 0, 1, 2, 3, 4, True";
const FLOATS = "-1.5, -1, 0, 0.5, 1, 2.0, 2.5, 1e308, float('inf'), float('nan')";
const STRINGS = "'', 'a', 'b', 'ab'";
const LISTS = "[], [0], [1, 2], [2, 'a', None]";

const TYPES: [annotation: string, values: string][] = [
  [": int", INTS],
  [": int", INTS],
  [": int | None", `${INTS}, None`],
  [": float", FLOATS],
  [": bool", "True, False"],
  [": str", STRINGS],
  [": list", LISTS],
  ["", `${FLOATS}, True, None, '', 'a', [], [1], {1}, {2}, (1,), iter([]), iter([1])`],
];

const one = fc.constantFrom;
const local = one("a", "b", "c");
const number = one("-2", "-1", "0", "0", "1", "1", "2", "3");
const constant = fc.oneof(
  { arbitrary: number, weight: 6 },
  one("0.5", "None", "True", "False", "'a'", "''", "[]"),
);

/** A tagged template whose holes are arbitraries. */
function code(pieces: TemplateStringsArray, ...holes: fc.Arbitrary<string>[]): fc.Arbitrary<string> {
  return fc.tuple(...holes).map((values) => String.raw({ raw: pieces }, ...values));
}

function weighted(...options: [number, fc.Arbitrary<string>][]): fc.Arbitrary<string> {
  return fc.oneof(...options.map(([weight, arbitrary]) => ({ weight, arbitrary })));
}

const atom = weighted([3, local], [1, constant]);
const value = weighted(
  [10, atom],
  [5, code`(${local} ${one("+", "-", "*", "//", "%", "/", "&", ">>")} ${fc.oneof(number, local)})`],
  [2, code`${one("len", "abs", "int", "bool", "-", "~", "same", "drain")}(${local})`],
  [1, code`${one("min", "max")}(${atom}, ${atom})`],
  [1, code`(${atom} ${one("and", "or")} ${atom})`],
  [1, code`(${atom} if ${local} else ${atom})`],
  [1, code`(${local} := ${atom})`],
);
const order = one("<", "<=", ">", ">=", "==", "!=");
const simpleTest = weighted(
  [8, code`${local} ${order} ${number}`],
  [5, code`${value} ${order} ${value}`],
  [3, local],
  [1, code`${number} ${order} ${local} ${order} ${atom}`],
  [1, code`${local} ${one("is", "is not")} ${one("None", "True")}`],
  [1, code`${local} ${one("in", "not in")} (${atom}, ${atom})`],
  [1, code`${atom} in ${local}`],
);
const test = weighted(
  [6, simpleTest],
  [1, code`not ${simpleTest}`],
  [2, code`${simpleTest} ${one("and", "or")} ${simpleTest}`],
);
const iterable = weighted(
  [2, local],
  [3, code`range(${atom})`],
  [2, code`range(${atom}, ${atom}, ${one("1", "2", "-1", "b")})`],
  [1, one("(1, 2)", "'ab'")],
);
const pattern = one("0", "1 | 2", "-1", "None", "True", "'a'", "c if c", "[c]", "int()", "-1 | 0.5 if b");

function block(depth: number, inLoop: boolean): fc.Arbitrary<string> {
  return fc
    .array(statement(depth, inLoop), { minLength: 1, maxLength: 2 })
    .map((statements) => `\n${statements.join("\n")}`.replaceAll("\n", "\n    "));
}

function statement(depth: number, inLoop: boolean): fc.Arbitrary<string> {
  const simple = weighted(
    [4, code`${local} = ${value}`],
    [3, code`${local} = ${constant}`],
    [3, code`${local} ${one("+=", "-=", "*=", "//=")} ${fc.oneof(number, atom)}`],
    [1, one("a, b = b, a", "drain(a)", "c = a = b", "raise ValueError", "return c")],
    [1, code`assert ${test}`],
    [inLoop ? 2 : 0, one("break", "continue")],
  );
  if (depth === 0) return simple;
  const [inner, turn] = [block(depth - 1, inLoop), block(depth - 1, true)];
  return weighted(
    [4, simple],
    [5, code`if ${test}:${inner}`],
    [2, code`if ${test}:${inner}\nelif ${test}:${inner}\nelse:${inner}`],
    [2, code`for ${one("c", "_")} in ${iterable}:\n    tick()${turn}`],
    [2, code`while ${test}:\n    tick()${turn}`],
    [1, code`try:${inner}\nexcept (TypeError, ValueError, ZeroDivisionError):${inner}`],
    [1, code`try:${inner}\nfinally:${block(depth - 1, false)}`],
    [1, code`match ${local}:\n    case ${pattern}: c = 1\n    case ${pattern}: c = 2`],
  );
}

export const programs: fc.Arbitrary<Program> = fc
  .tuple(
    one(...TYPES),
    one(...TYPES),
    constant,
    fc.array(statement(2, false), { minLength: 2, maxLength: 3 }),
    test,
  )
  .map(([a, b, start, statements, last]) => ({
    signature: `(a${a[0]}, b${b[0]})`,
    body: [`c = ${start}`, ...statements, `if ${last}:\n    return 1`].join("\n").split("\n"),
    arguments: [a[1], b[1]],
  }));
