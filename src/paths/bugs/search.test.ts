import { describe, expect, test } from "vitest";
import { analysisOf, fixture, parse, projectOf, runOn, sandbox, z3 } from "../../../test/core";
import type { GivenTerms } from "../contract";
import { withFailingTests } from "./failing-tests";
import { compareVersions, type Finding, findBugs } from "./search";

const REFACTOR = fixture("solver/refactor.py");

const jobOn = (source: string) => ({
  ...{ sandbox, z3, parse, seconds: 60, seed: 0, effort: 0.2 },
  project: projectOf({ "subject.py": source }),
});

function check(source: string, name?: string, terms: GivenTerms = {}): Promise<Finding> {
  return findBugs(jobOn(source), analysisOf(source, name, terms));
}

function compare(
  old: string,
  now: string,
  { names = [] as string[], resultsOnly = false, assume = [] as string[] } = {},
) {
  const before = {
    project: projectOf({ "subject.py": old }),
    analysis: analysisOf(old, names[0], { assume }),
  };
  return compareVersions(jobOn(now), before, analysisOf(now, names[1]), resultsOnly);
}

/** The outcomes of the tests that the finding gives, on some version of the code. */
async function outcomes({ counterexamples }: Finding, source: string, name?: string): Promise<string[]> {
  const { focal } = analysisOf(source, name);
  const { text } = withFailingTests(
    parse,
    projectOf({ "subject.py": source }),
    "",
    counterexamples.map((each) => [focal, each]),
  );
  return (await runOn(source, text)).tests.map(({ outcome }) => outcome);
}

describe("Find bugs", () => {
  test.each([
    [
      "split_bill",
      "postcondition",
      "split_bill(1, 2)",
      21,
      "[cents // people] * people",
      "[cents] + [0] * (people - 1)",
    ],
    ["initials", "crash", 'initials("")', 33, 'split(" ")', "split()"],
    ["mean_paid", "crash", "mean_paid([0])", 40, "if not amounts", "if not paid"],
    ["same", "assert", "same(14, True)", 15, "grace = 14", "grace = 15"],
  ])(
    "%s has a smallest counterexample, whose test fails until it is mended",
    async (name, kind, call, line, before, after) => {
      const found = await check(REFACTOR, name);
      expect(found.counterexamples).toMatchObject([{ kind, call, line }]);
      expect(await outcomes(found, REFACTOR, name)).toEqual(["failed"]);
      expect(await outcomes(found, REFACTOR.replace(before, after), name)).toEqual(["passed"]);
    },
  );

  test("a wrong doctest is reported, and one that is only a sketch is not", async () => {
    const source = `def double(items):
    """
    >>> double([1])
    [2]
    >>> double([2, 3])
    [4, 5]
    >>> double([[{"b": 1, "a": 2}]])[0][:1], range(1)
    ([{'a': 2, 'b': 1}], range(0, 1))
    >>> double(load())
    [0]
    >>> double("table")
    [0]
    """
    if items == "table":
        import not_installed
    return [each * 2 for each in items]
`;
    const found = await check(source);
    expect(found.counterexamples).toMatchObject([
      { kind: "doctest", line: 5, expected: "[4, 5]", got: "[4, 6]" },
    ]);
    expect(await outcomes(found, source)).toEqual(["failed"]);
  });

  test("an endless loop gets a test that fails and does not hang, and a long one is no bug", async () => {
    const source = "def halve(n: int):\n    while n != 1:\n        n //= 2\n    return n\n";
    const found = await check(source);
    expect(found.counterexamples).toMatchObject([{ kind: "endless", line: 2 }]);
    expect(await outcomes(found, source)).toEqual(["failed"]);
    const long = "def count(n: int):\n    i = 0\n    while i < n * 100:\n        i += 1\n    return i\n";
    expect((await check(long)).verdict).toBe("none-found");
  });

  test.each([
    [
      "a deliberate raise",
      "def f(xs: list[int]):\n    if not xs:\n        raise IndexError\n    return xs[0]\n",
    ],
    ["a guessed type", "def f(a, b):\n    return a + b\n"],
    ["a library's refusal", "def f(text: str):\n    return int(text)\n"],
    [
      "an empty container's answer",
      "class Heap:\n    items = []\n    def least(self, by: int):\n        return self.items[0] * by\n",
    ],
    ["a template's refusal", "def f(text: str):\n    return (text + '{}').format(1)\n"],
    ["an assert of what it takes", "def f(xs: list[int]):\n    assert xs\n    return xs[0]\n"],
    [
      "an assert that tells the caller",
      'def f(unit: str):\n    units = ["m", "s"]\n    assert unit in units, "No such unit"\n    return unit\n',
    ],
    ["an input outside pre:", 'def f(xs: list[int]):\n    """pre: len(xs) > 2"""\n    return xs[2]\n'],
  ])("%s is no bug", async (_, source) => {
    const { verdict, inputsTried } = await check(source);
    expect([verdict, inputsTried > 20]).toEqual(["none-found", true]);
  });

  test.each([
    ["a made-up format", 'n: int, layout: str = "%d"', "return layout % n"],
    ["a ragged grid", "g: list[list[int]]", "return [row[j] for row in g for j in range(len(g[0]))]"],
    ["the caller's own index", "xs: list[int], k: int", "at = k - 1; return sorted(xs)[at]"],
    ["lists of two lengths", "a: list[int], b: list[int]", "return sum(a[i] * b[i] for i in range(len(a)))"],
    ["a vertex past n", "n: int, ends: list[int]", "seen = [0] * min(n, 9); return [seen[v] for v in ends]"],
    ["a negative size", "size: int", "return ([0] * (size + 1))[0] if size < 99 else 0"],
    ["an option of another sign", "n: int, per_page: int = 10", "return len(str(n)) / per_page"],
    ["a made-up option", "n: int, digits=(0, 1, 2)", "return digits[2] * n"],
    ["a call of many values", "a: str, b: str, c: str", "return (a + b + c)[3]"],
    ["a number that is no code", "card: int", 'return "cdh"[card >> 2 & 3]'],
    ["a call with nothing for its star", "*texts: str", "return max(map(len, texts))"],
    ["a guess at a record", "rgb", "return float(rgb[0]) + float(rgb[2])"],
    ["a row that is no pair", "spans: list[list[int]]", "return [span[1] - span[0] for span in spans]"],
    ["a list that is no triple", "rgb: list[float]", "r, g, b = map(abs, rgb); return r + g + b"],
  ])("%s gets a note, and is no bug", async (_, parameters, body) => {
    const found = await check(`def f(${parameters}):\n    ${body}\n`);
    expect(found.inputsTried).toBeGreaterThan(20);
    expect(found).toMatchObject({
      verdict: "none-found",
      notes: [expect.stringMatching(/^`f\(.*\)` raises \w+ at line 2, but seems/)],
    });
  });

  test.each([
    ["works out from the length", "xs: list[int], p: int", "return xs and xs[len(xs) * (p % 101) // 100]"],
    ["works out for its own table", "score: int", 'return "FFFFFFDCBA"[score % 101 // 10]'],
    ["uses on a table made for it", "n: int", "return [0] * n if n > 9 else ([0] * n)[n]"],
    ["gives to a helper", "xs: list[int]", "def at(ys, i): return ys[i]\n    return xs and at(xs, len(xs))"],
    ["counts past", "xs: list[int], a: int, b: int", "i = 0\n    while i <= len(xs): a += xs[i] * b; i += 1"],
    ["is told is valid", "xs: list[int], i: int", '"""pre: i == 2"""\n    return xs[i]'],
  ])("an index that the code %s is a bug", async (_, parameters, body) => {
    expect((await check(`def f(${parameters}):\n    ${body}\n`)).counterexamples).toMatchObject([
      { got: expect.stringMatching(/^IndexError/) },
    ]);
  });

  const MEAN = "def mean(xs):\n    return sum(xs) / len(xs)\n";
  test.each([
    [
      "several values, and fails in another function",
      `def f(xs: list[int], k: int):\n    return k * mean(xs)\n${MEAN}`,
    ],
    ["a rule in its docstring", 'def f(a: int, p: int):\n    """p must be a prime."""\n    return a % p\n'],
    ["an empty object", "class Hand(list):\n    def f(self, by: int):\n        return max(self) * by\n"],
    [
      "a method that a subclass supplies",
      "class Shown:\n    def f(self, n: int):\n        return self.name() * n\nclass Other:\n    def name(self): pass\n",
    ],
  ])("a call with %s gets a note, and is no bug", async (_, source) => {
    expect(await check(source)).toMatchObject({
      verdict: "none-found",
      notes: [expect.stringContaining("not meant for")],
    });
  });

  test.each([
    ["one value, in another function", `def f(xs: list[int]):\n    return 2 * mean(xs)\n${MEAN}`],
    [
      "one text, whatever the docstring says",
      'def f(text: str):\n    """It must be a word."""\n    return text[0]\n',
    ],
    [
      "a misspelt attribute",
      "class Till:\n    total = 0\n    def f(self, n: int):\n        return self.totl + n\n",
    ],
  ])("a crash on %s is a bug", async (_, source) => {
    expect((await check(source)).counterexamples).toMatchObject([{ kind: "crash" }]);
  });

  test.each([
    ["text: str", "text[0]", "counterexample"],
    ["xs: list[int]", "sum(xs) / len(xs)", "counterexample"],
    ["xs: list[int]", "[xs[i + 1] for i in range(len(xs))]", "counterexample"],
    ["xs: list[int]", "xs[0]", "none-found"],
    ["a, b", "a % b", "none-found"],
  ])("in a package, f(%s) that gives %s has the verdict %s", async (parameters, result, verdict) => {
    const source = `def f(${parameters}):\n    return ${result}\n`;
    const project = projectOf({ "pkg/part.py": source, "pkg/__init__.py": "" });
    expect((await findBugs({ ...jobOn(source), project }, analysisOf(source))).verdict).toBe(verdict);
  });

  test.each([
    ["a division of unknowns", "def f(a, b):\n    return a % b\n"],
    [
      "an empty name that it passes on",
      "def f(name: str):\n    return g(name)\ndef g(name):\n    return name[0]\n",
    ],
    ["an assert on a text", "def f(text: str):\n    words = text.split()\n    assert words\n"],
    [
      "a refused doctest that follows another",
      `"""\n>>> KNOWN.add("m")\n"""\nKNOWN = set()\nclass Unknown(Exception): pass
def f(unit: str):\n    """\n    >>> f("m")\n    1\n    """\n    if unit not in KNOWN:\n        raise Unknown\n    return 1\n`,
    ],
  ])("%s is reported in a lone file, and not in a library", async (_, source) => {
    expect((await check(source, "f")).verdict).toBe("counterexample");
    expect((await check(`${source}__version__ = "1"\n`, "f")).verdict).toBe("none-found");
  });

  test("the standard streams have their buffers", async () => {
    const source = "import sys\ndef f():\n    return sys.stdout.buffer.write(sys.stdin.buffer.read())\n";
    expect(await check(source)).toMatchObject({ verdict: "none-found", notes: [] });
  });

  test("a helper of several unknown arguments is held to what its callers give, unless it has an assumption", async () => {
    const source = "def part(a, b, c):\n    return a / (b - c)\ndef whole(n):\n    return part(n, 3, 1)\n";
    expect((await check(source, "part")).verdict).toBe("none-found");
    expect((await check(source, "part", { assume: ["b > 0"] })).verdict).toBe("counterexample");
  });

  test("a function that needs a made-up callback is not judged, and says so", async () => {
    expect(await check("def f(make):\n    return make()\n")).toMatchObject({
      verdict: "none-found",
      obstacle: expect.stringContaining("made-up collaborators"),
    });
  });

  test("an index that the code checks, but wrongly, is a bug", async () => {
    const source = "def f(xs: list[int], i: int):\n    return xs[i] if 0 <= i <= len(xs) else None\n";
    expect((await check(source)).counterexamples).toMatchObject([
      { call: "f([], 0)", got: expect.stringMatching(/^IndexError/) },
    ]);
  });

  test("only what Z3 proves is called proved, and the proof uses the assumptions", async () => {
    const source = "def share(total: int, people: int):\n    return total // people\n";
    expect((await check(source)).counterexamples).toMatchObject([
      { got: expect.stringMatching(/^ZeroDivision/) },
    ]);
    expect(await check(source, undefined, { assume: ["people > 0"] })).toMatchObject({
      verdict: "proved",
      domain: expect.stringContaining("`people > 0`"),
    });
    const rare = "def f(n: int):\n    return n * 7919 % 1000003\n";
    expect((await check(rare, undefined, { ensure: ["result != 123457"] })).verdict).not.toBe("proved");
    const never = await check(source, undefined, { assume: ["people > people"] });
    expect(never).toMatchObject({
      verdict: "none-found",
      obstacle: expect.stringContaining("people > people"),
    });
  });
});

describe("Compare", () => {
  test("two functions differ at the smallest input, with both paths, and a mended one is proved the same", async () => {
    const names = ["old_fee", "new_fee"];
    const found = await compare(REFACTOR, REFACTOR, { names });
    expect(found.counterexamples).toMatchObject([
      { call: "new_fee(14, True)", expected: "0", got: "350", traces: [{ function: 1 }, { function: 9 }] },
    ]);
    const mended = REFACTOR.replace("grace = 14", "grace = 15");
    expect(await outcomes(found, REFACTOR, "new_fee")).toEqual(["failed"]);
    expect(await outcomes(found, mended, "new_fee")).toEqual(["passed"]);
    expect((await compare(mended, mended, { names })).verdict).toBe("proved");
  });

  const f = (...lines: string[]) => `import random\ndef f(xs: list[int]):\n    ${lines.join("\n    ")}\n`;
  const SORTED = f("return sorted(xs)");

  test.each([
    ["arguments", f("xs.sort()", "return xs[:]"), false],
    ["output", f("print(xs)", "return sorted(xs)"), false],
    ["output", f("print('x' * 3_000_000)", "return sorted(xs)"), false],
    ["exception", f("xs[0]", "return sorted(xs)"), true],
    ["termination", f("while len(xs) == 2:", "    pass", "return sorted(xs)"), true],
  ])("a difference in %s is found, and fails a test", async (kind, now, isOfResults) => {
    const found = await compare(SORTED, now);
    expect(found.counterexamples).toMatchObject([{ kind }]);
    expect(await outcomes(found, now)).toEqual(["failed"]);
    expect((await compare(SORTED, now, { resultsOnly: true })).verdict).toBe(
      isOfResults ? "counterexample" : "none-found",
    );
  });

  test.each([
    [/signatures differ.*f\(xs\) and f\(xs, key\)/, SORTED, "def f(xs, key):\n    return 0\n"],
    [/not deterministic/, f("return random.SystemRandom().random()"), undefined],
    [/Neither version seems to end/, f("while True:", "    pass"), undefined],
    [/floods its output/, f("print('x' * 3_000_000)"), undefined],
  ])("bad input gets the message %s, and no counterexample", async (message, old, now = old) => {
    const { verdict, obstacle, notes } = await compare(old, now);
    expect(verdict).toBe("none-found");
    expect([obstacle, ...notes].join()).toMatch(message);
  });

  test("a version that stores into a table of pairs, which it also unpacks, is compared", async () => {
    const relax = (into: string) =>
      `def f(start, cost_by_edge):\n    best = {v: 9 for u, v in cost_by_edge}\n    best[start] = 0\n    for _ in best:\n        for (u, v), cost in cost_by_edge.items():\n            ${into} = min(best[u] + cost, best[v])\n    return best\n`;
    expect((await compare(relax("best[v]"), relax("cost_by_edge[u, v]"))).verdict).toBe("counterexample");
  });

  test("a difference outside the assumptions, or in the last digits of a float, is none", async () => {
    const [old, now] = [f("return sum(xs) / 10"), f("return sum(each * 0.1 for each in xs if each > 0)")];
    expect((await compare(old, now)).verdict).toBe("counterexample");
    expect((await compare(old, now, { assume: ["all(each > 0 for each in xs)"] })).verdict).toBe(
      "none-found",
    );
  });
});
