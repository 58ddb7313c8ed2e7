import fc from "fast-check";
import { loadPyodide } from "pyodide";
import { expect, test } from "vitest";
import { compile } from "./expressions";
import { LimitExceeded, newFrame, Raised } from "./frame";
import { parseExpression } from "./parser";
import { newGlobals, Scope } from "./scope";
import { SourceError } from "./syntax";
import { formatValue, INT, listOf, STR } from "./types";

/** With variables, so that not all is worked out while it is checked. */
const VARIABLES = [
  ["n", INT, -7],
  ["q", listOf(INT), [3, -1, 3, 0]],
  ["s", STR, "a😀b"],
] as const;

function evaluate(source) {
  const scope = new Scope(newGlobals());
  const frame = newFrame();
  for (const [name, type, value] of VARIABLES) frame.slots[scope.bind(name, type)] = value;
  const { type, run } = compile(parseExpression(source), scope);
  return { type, value: run(frame) };
}

/** In each template, I, B, L and S stand for a number, a truth value, a list and a string. */
const TEMPLATES = {
  I: [
    "n",
    "0",
    "1",
    "2",
    "-3",
    "0x1_0",
    "I + I",
    "I - I",
    "I * I",
    "I // I",
    "I % I",
    "(I)",
    "-I",
    "(I) ** 2",
    "-2 ** 3",
    "(I and I)",
    "(I or I)",
    "(I if B else I)",
    "(B) + 1",
    "(L)[I]",
    "len(L)",
    "len(S)",
    "sum(L)",
    "min(L)",
    "max(I, I)",
    "abs(I)",
    "(L).count(I)",
    "(L).index(I)",
    "(I, S)[0]",
    "sum(i * j for i, j in enumerate(L))",
  ],
  B: [
    "True",
    "False",
    "I < I",
    "I <= I < I",
    "I == I != I",
    "(not B)",
    "(not L)",
    "(B and B or B)",
    "I in L",
    "I not in {1, I}",
    "S in S",
    "S < S",
    "L >= L",
    "(I, S) < (I, S)",
    "any(6 // i > I for i in L)",
    "all([i for i in L])",
    "bool(S)",
    "(S).endswith(S)",
  ],
  L: [
    "q",
    "[I]",
    "[I, *L]",
    "q[:0]",
    "L + L",
    "(L) * (I)",
    "(L)[I:]",
    "(L)[I:I]",
    "(L)[::I]",
    "(L)[I:I:I]",
    "sorted(L)",
    "list(reversed(L))",
    "list(range(I, I, I))",
    "[i + j for i in L if B for j in range(i)]",
  ],
  S: [
    "s",
    "''",
    "'\\uffff'",
    '"b\\n\\x41\\101"',
    "S + S",
    "(S)[I]",
    "(S)[I:I:-1]",
    "2 * (S)",
    "str(I)",
    "max(S, S)",
    "min(S)",
  ],
};

function expressions(seed, count) {
  const draws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 40 * count });
  const write = (kind, depth) => {
    const options = TEMPLATES[kind].filter((template) => depth > 0 || !/\b[IBLS]\b/.test(template));
    return options[draws.pop() % options.length].replace(/\b[IBLS]\b/g, (inner) => write(inner, depth - 1));
  };
  return Array.from({ length: count }, (_, at) => write("IBLS"[at % 4], 1 + (at % 3)));
}

test("expressions mean what they mean in Python", { tags: "slow" }, async () => {
  const python = await loadPyodide();
  python.runPython(
    VARIABLES.map(([name, type, value]) => `${name} = ${formatValue(value, type)}`).join("\n"),
  );
  const inPython = python.runPython(`
def outcome(source):
    try:
        return ascii(eval(source))
    except (IndexError, ValueError, ZeroDivisionError):
        return "raises"
outcome`);
  const outcomes = expressions(1, 2400).map((source) => {
    try {
      const { type, value } = evaluate(source);
      return { source, ours: inPython(formatValue(value, type)), theirs: inPython(source) };
    } catch (error) {
      if (!(error instanceof Raised)) throw new Error(source, { cause: error });
      return { source, ours: "raises", theirs: inPython(source) };
    }
  });
  expect(outcomes.filter(({ ours, theirs }) => ours !== theirs)).toEqual([]);
  expect(outcomes.filter(({ ours }) => ours !== "raises").length).toBeGreaterThan(1500);
});

test.each([
  ["without(q, [3, 5])", "[-1, 3, 0]"],
  ["distinct(q)", "[3, -1, 0]"],
  ["(2**52 - 1 + 2**52) // n", "-1286742750677285"],
  ["3 ** (n + 40)", "5559060566555523"],
])("%s", (source, expected) => {
  const { type, value } = evaluate(source);
  expect(formatValue(value, type)).toBe(expected);
});

test.each([
  ["n / 2", "/", "Use // to divide"],
  ["n = 2", "=", "Use == to compare"],
  ["1.5", "1.5", "not a whole number"],
  ["n + s", "n + s", "+ does not work on int and str"],
  ["1 < n == s", "n == s", "compares int with str"],
  ["[1, s]", "s", "mixes int with str"],
  ["(n, s)[2]", "(n, s)[2]", "no such item"],
  ["true", "true", "Did you mean True?"],
  ["len(n)", "len(n)", "len takes one list"],
  ["(n + ", "+", "ends too soon"],
  ["__import__('os')", "__import__", "There is no function"],
  ["constructor(1)", "constructor", "There is no function"],
  ["s.constructor", "s.constructor", "A dot names a member"],
  ["lambda: 1", "lambda", "Expected a value"],
  ["n + 9**9**9", "9**9**9", "grows too large"],
  ["n in range(10**12)", "range(10**12)", "would run away"],
  [
    "sum(1 for i in range(9999) for j in range(9999))",
    "1 for i in range(9999) for j in range(9999)",
    "would run away",
  ],
  ["(".repeat(5000), "(", "nested too deeply"],
  ["-".repeat(5000), "-", "nested too deeply"],
  ["n+".repeat(5000), "n", "too long"],
])("mistake %#", (source, marked, message) => {
  const mistake = (() => {
    try {
      evaluate(source);
    } catch (error) {
      return error;
    }
  })();
  expect(mistake).toBeInstanceOf(SourceError);
  expect([source.slice(mistake.span.start, mistake.span.end), mistake.message]).toEqual([
    marked,
    expect.stringContaining(message),
  ]);
});

test.each([
  "n ** (n * n * n * n)",
  "s * (n * n) ** 6",
  "[[q * 999] * 999] * 999 == [[q * 999] * 999] * 999",
  "sum(len(q * 9999 + q) for i in range(9999))",
])("%s is stopped as it runs", (source) => {
  expect(() => evaluate(source)).toThrow(LimitExceeded);
});
