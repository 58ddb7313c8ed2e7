import { afterAll, describe, expect, test } from "vitest";
import { analysisOf } from "../../../../test/core";
import { startZ3 } from "../../../cli/assets";
import { examinePaths } from "../examine";
import { findProof, type Proof } from "../proofs";

const z3 = startZ3();
afterAll(() => z3.close());

/** In these programs `|` between spaces breaks the line, and each `>>` after it indents. */
function sourceOf(signature: string, body: string, before = ""): string {
  const lines = body
    .split(" | ")
    .map((line) => line.replace(/^(>> ?)+/, (marks) => "  ".repeat(marks.trim().length)));
  return `${before}\ndef f(${signature}):\n    ${lines.join("\n    ")}\n`;
}

/** The proof of each path that returns `HERE`. */
async function proofsFor(source: string, split = false): Promise<(Proof | undefined)[]> {
  const analysis = analysisOf(source, "f", { criterion: "all", split });
  const paths = analysis.paths.filter(({ result }) => result?.text === "HERE");
  expect(paths).not.toEqual([]);
  const { proofs } = await examinePaths(z3, analysis, paths, { seconds: 100 });
  return paths.map((path) => findProof(analysis, path, proofs));
}

type Case = [what: string, signature: string, body: string, before?: string];

const INFEASIBLE: Case[] = [
  ["no int lies between neighbours", "x: int", "if 0 < x < 1: return HERE"],
  ["an order that no number has", "x", "if x > 5 and x < 3: return HERE"],
  ["an order that no type has", "a, b", "if a < b and b <= a: return HERE"],
  [
    "equality of numbers is transitive",
    "a: int, b: int, c: float",
    "if a == b and b == c and a != c: return HERE",
  ],
  ["equality of anything is symmetric", "a, b", "if a == b and b != a: return HERE"],
  ["an order has no cycle", "a, b, c", "if a <= b and b == c and c < a: return HERE"],
  ["a list of any class that has items", "xs: list[Order]", "if xs and len(xs) == 0: return HERE"],
  ["a multiple of 15 is one of 3", "n", "if n % 3 == 0: return 1 | if n % 15 == 0: return HERE"],
  ["division rounds down", "x: int", "if x == 7 and x // -2 != -4: return HERE"],
  ["a remainder has its divisor's sign", "x: int", "if x % -3 > 0: return HERE"],
  ["a bool is an int", "x: bool", "if x + x > 2: return HERE"],
  ["None is false", "x: int | None", "if x is None and x: return HERE"],
  ["is not", "x: Optional[int]", "if x is not None: return 1 | if x == 3: return HERE"],
  ["strings", "s: str", "if s.startswith('ab') and len(s) < 2: return HERE"],
  ["abs, min and max", "a: int, b: int", "if abs(a) < 0 or min(a, b) > max(a, b): return HERE"],
  ["a literal tuple", "x", "if x not in (1, 2): return 0 | if x > 2: return HERE"],
  ["a swap", "a: int, b: int", "if a > b: a, b = b, a | if a > b: return HERE"],
  ["a leading walrus", "s: str", "if (n := len(s)) > 3 and n < 2: return HERE"],
  ["a call leaves an int alone", "x: int", "if x > 0: return 0 | g(x) | if x > 1: return HERE"],
  ["a list with items", "xs: list[int]", "if not xs: return 0 | for x in xs: return x | return HERE"],
  ["a range that has items", "", "for i in range(3): return i | return HERE"],
  ["a range that has none", "n: int", "if n < 0: | >> for i in range(n): return HERE"],
  ["the bounds of a range", "n: int", "for i in range(1, n): | >> if i >= n: return HERE"],
  ["a counter only rises", "xs", "n = 0 | for x in xs: n += 1 | if n < 0: return HERE"],
  ["an int stays one", "n: int", "while n > 0: | >> if n < 1: return HERE | >> n = n // 2"],
  ["a loop's first test", "n: int", "i = 0 | while i < n: | >> if n < 1: return HERE | >> i = g()"],
  ["a flag", "xs", "ok = 1 | for x in xs: ok = 2 | if not ok: return HERE"],
  ["a flag before try", "", "ok = 0 | try: | >> g() | >> ok = 1 | except E: | >> if ok: return HERE"],
  ["match values", "x: int", "match x: | >> case 1|-2: return 0 | >> case -2: return HERE"],
  ["a certain exception", "a: int, b: int", "if b == 0: | >> c = a // b | >> return HERE"],
];

const FEASIBLE: Case[] = [
  ["a float between neighbours", "x", "if 0 < x < 1: return HERE"],
  ["NaN", "x: float", "if not x > 0 and not x <= 0: return HERE"],
  ["NaN in a tuple", "x: float", "if x != x and x in (x,): return HERE"],
  ["rounding", "x: float", "if x + 1 == x: return HERE"],
  ["inexact literals", "", "if 0.1 + 0.2 != 0.3: return HERE"],
  ["true division of big ints", "x: int", "if x / 1 != x: return HERE"],
  ["sets that are not ordered", "a: set, b: set", "if not a < b and not a >= b: return HERE"],
  ["True for an int", "x: int", "if x is True: return HERE"],
  ["a spent iterator", "xs: Iterable[int]", "if not xs: return 0 | for x in xs: return x | return HERE"],
  ["a call that empties a list", "xs: list", "if xs: | >> g() | >> if not xs: return HERE"],
  ["an alias", "a: list, b: list", "if not a: | >> b += [1] | >> if a: return HERE"],
  ["a defaultdict", "d: dict", "if not d: | >> d[1] | >> if d: return HERE"],
  ["an attribute", "self", "if self.x > 5 and self.x < 3: return HERE"],
  ["a call's result", "", "x = g() | if x == 1 and x == 2: return HERE"],
  ["a global constant", "", "if LIMIT > 5: return HERE", "LIMIT = 1"],
  ["a global that is assigned", "", "global n | n = 1 | g() | if n == 2: return HERE"],
  ["a closure", "", "n = 1 | def g(): | >> nonlocal n | >> n = 2 | g() | if n == 2: return HERE"],
  ["a buried walrus", "xs", "n = 1 | [n := 2 for x in xs] | if n == 2: return HERE"],
  ["further turns", "", "n = 0 | for i in range(5): n += 1 | if n == 5: return HERE"],
  ["earlier turns", "xs", "n = 0 | for x in xs: | >> if n == 3: return HERE | >> n += 1"],
  ["an int that becomes a float", "n: int", "while n > 0: | >> if n < 1: return HERE | >> n = n / 2"],
  ["a half-done statement", "", "a = 0 | try: a, b.c = 1, 2 | except E: | >> if a: return HERE"],
  ["a caught exception", "b: int", "try: 1 // b | except E: | >> if b == 0: return HERE"],
  ["with as", "", "a = 0 | with g() as a: pass | if a: return HERE"],
  ["a failed case binds", "x", "a = 0 | match x: | >> case [a] if g(): return 0 | if a: return HERE"],
  ["a generator's caller", "xs: list", "if xs: | >> yield 1 | >> if not xs: return HERE"],
  [
    "a pop before a choice",
    "xs: list",
    "if xs: | >> y = xs.pop() + (1 if xs else 2) | >> if not xs: return HERE",
  ],
  ["a check for None", "x: int", "if x is None: return HERE"],
  ["a check of the type", "x: int", "if not isinstance(x, int) and 0 < x < 1: return HERE"],
  ["a default of another type", "x: int = 0.5", "if 0 < x < 1: return HERE"],
  ["recursion", "x: int", "if 0 < x < 1: return HERE | return f(x / 2)"],
  ["a decorator", "x: int", "if 0 < x < 1: return HERE", "@halved"],
  ["a shadowed builtin", "x: int", "if abs(x) < 0: return HERE", "from mine import abs"],
  ["a wildcard import", "x: int", "if abs(x) < 0: return HERE", "from mine import *"],
  ["a builtin as a parameter", "x: int, abs", "if abs(x) < 0: return HERE"],
  [
    "overloaded operators",
    "x",
    "if x == 1 and x == 2: return HERE",
    "class A:\n  def __eq__(s, o): return 1",
  ],
  ["OrderedDicts for dicts", "a: dict, b: dict, c: dict", "if a == b and b == c and a != c: return HERE"],
  ["OrderedDicts in lists", "a: list, b: list, c: list", "if a == b and b == c and a != c: return HERE"],
  ["OrderedDicts for anything", "a, b, c", "if a == b and b == c and a != c: return HERE"],
  ["an IntFlag for an int", "x: int", "if x >= 0 and ~x >= 0: return HERE"],
  [
    "the file's own kind of int",
    "x: int",
    "if x > 5 and x < 3: return HERE",
    "class Odd(int):\n  def __lt__(s, o): return True",
  ],
  [
    "the file's own kind of string",
    "s: str",
    "if s == 'A' and s.startswith('a'): return HERE",
    "class Caseless(str):\n  def startswith(s, o): return True",
  ],
  [
    "items of a class from elsewhere",
    "xs: list[Span]",
    "for x in xs: | >> if x == 1 and x == 2: return HERE",
  ],
  ["lists of those", "a: list[Span], b: list[Span]", "if a < b and b < a: return HERE"],
  ["a class that is checked for", "x", "if isinstance(x, np.ndarray) and len(x) == 1 and x > 0: return HERE"],
  ["& binds tighter than ^", "x: int, y: int", "if x ^ y & 3 > 3: return HERE"],
  ["a starred sum", "a: list, b: list", "t = *a + b, 1 | if len(t) != 2: return HERE"],
  ["an escape", "s: str", "if s == '\\x41' and s == 'A': return HERE"],
  ["a name in another spelling", "", "x = 0 | ｘ = 1 | if x: return HERE"],
];

describe.each([false, true])("with split conditions: %s", (split) => {
  test.each(INFEASIBLE)("proves: %s", async (_, signature, body, before) => {
    expect(await proofsFor(sourceOf(signature, body, before), split)).not.toContain(undefined);
  });

  test.each(FEASIBLE)("leaves open: %s", async (_, signature, body, before) => {
    expect(await proofsFor(sourceOf(signature, body, before), split)).toContain(undefined);
  });
});

test("a split condition says nothing of the code that its statement ran before it", async () => {
  const body = "n, m = len(xs), g(xs) + (1 if xs else 2) | if n: return HERE";
  expect(await proofsFor(sourceOf("xs: list", body), true)).toEqual([undefined, undefined]);
});

test("a proof that a spent iterator would break says that it assumes none", async () => {
  const [proof] = await proofsFor(
    sourceOf("xs", "if not xs: return 0 | for x in xs: return x | return HERE"),
  );
  expect(proof?.assumptions).toEqual([expect.stringContaining("not an iterator")]);
});

test("a proof shows only what the contradiction needs", async () => {
  const body = "if y > 0: | >> z = x + 1 | >> if x > 5: | >>>> if z < 3: return HERE";
  const [proof] = await proofsFor(sourceOf("x: int, y: int", body));
  expect(proof?.reasons).toEqual([
    { kind: "assignment", line: 4, text: "z = x + 1" },
    { kind: "condition", line: 5, text: "x > 5" },
    { kind: "condition", line: 6, text: "z < 3" },
  ]);
  expect(proof?.assumptions).toEqual(["x is int"]);
});

test("assumptions are grouped by type, and own up to a None that the annotation lacks", async () => {
  const [proof] = await proofsFor(sourceOf("a, b, c: int = None", "if a < b < c < a: return HERE"));
  expect(proof?.assumptions).toEqual(["a and b are of any built-in type", "c is int | None"]);
});

test.each([
  ["x: int, y: int", "x + y == -1000 and x - y == 246", { x: "-377", y: "-623" }],
  ["x", "x * 7919 + 3 == 97763977", undefined],
  ["x", "x * 7919 + 3 == LIMIT", { x: "12345" }],
  ["x: float", "x * 8 == 1", { x: "0.125" }],
  ["s: str, on: bool", "on and s + 'c' == 'a\"c'", { s: '"a\\""', on: "True" }],
])("the input for f(%s) where %s", async (signature, condition, expected) => {
  const analysis = analysisOf(sourceOf(signature, `if ${condition}: return 1`, "LIMIT = 97760058"));
  const { inputs } = await examinePaths(z3, analysis, analysis.paths.slice(0, 1), {
    seconds: 100,
    wantsInputs: true,
  });
  expect(inputs).toEqual(expected ? [expected] : []);
});
