import { expect, test } from "vitest";
import { analysisOf, parse, runOn } from "../../../test/core";
import { describePath } from "../path";
import { describeStray, describeWalks } from "./explain";
import { judge } from "./verdicts";

/** Runs each call as a test of its own, against the first function. */
async function verdictsOn(source: string, calls: string[], docstring = "") {
  const tests = `import itertools\nfrom subject import *\n${calls.map((call, index) => `def test_${index}():\n    '''${docstring}'''\n    ${call}\n`).join("")}`;
  const analysis = analysisOf(source, undefined, { criterion: "all" });
  const verdicts = judge(analysis, await runOn(source, tests), parse(tests)).tests;
  return {
    verdicts,
    followed: verdicts.map(({ followed }) => followed.map((id) => describePath(analysis.paths[id - 1]))),
  };
}

const SEARCH = "def f(xs):\n    for x in xs:\n        if x > 9:\n            return x\n";

test("a call may add turns to a loop that its path enters, but not to one that it skips", async () => {
  const { followed } = await verdictsOn(SEARCH, [
    "f([])",
    "f([1, 2, 10])",
    "f([1] * 100_000)",
    "f([1] * 100_000 + [10])",
  ]);
  const [found, exhausted] = [
    "xs has an item, x > 9 -> x",
    "xs has an item, not (x > 9), xs has no more items -> None",
  ];
  expect(followed).toEqual([["xs is empty -> None"], [found], [exhausted], [found]]);
});

test("a path's conditions must all hold in one turn", async () => {
  const source =
    "def f(rows):\n    for a, b in rows:\n        if a:\n            pass\n        if b:\n            pass\n";
  const { followed } = await verdictsOn(source, ["f([(1, 0), (0, 1)] * 500)"]);
  expect(followed[0].map((text) => text.split(", ").slice(1, 3).join())).toEqual(["a,not (b)", "not (a),b"]);
});

test("each recursive call has its own trace", async () => {
  const { followed } = await verdictsOn("def f(n):\n    if n:\n        return f(n - 1)\n    return 0\n", [
    "f(2)",
  ]);
  expect(followed).toEqual([["n -> f(n - 1)", "not (n) -> 0"]]);
});

test("a suspended generator follows a path with no exit, and no other", async () => {
  const source = "def f(x):\n    if x:\n        yield 0\n        return\n    while True:\n        yield 1\n";
  const { followed } = await verdictsOn(source, [
    "next(f(1))",
    "list(f(1))",
    "list(itertools.islice(f(0), 3))",
  ]);
  expect(followed).toEqual([[], ["x -> None"], ["not (x) -> loops for ever"]]);
});

test("an exception with no edge interrupts the trace where it arose", async () => {
  const source =
    "def f(x):\n    y = 1 / x\n    if y > 0:\n        z = 1 / (x - 1)\n        raise ValueError\n";
  const { verdicts } = await verdictsOn(source, ["f(0)", "f(1)", "f(2)", "pass"]);
  expect(verdicts.map(describeWalks)).toEqual([
    "interrupted by ZeroDivisionError at line 2",
    "interrupted by ZeroDivisionError at line 4",
    "followed path 1",
    "does not call this function",
  ]);
});

test("an exception from __exit__ interrupts the trace at its with, and is not the next statement's", async () => {
  const source = `def f(when):
    try:
        for _ in "a":
            with Manager(when):
                if when == "break":
                    break
        return int("1" if when != "after" else "")
    except ValueError:
        return 0
class Manager(str):
    def __enter__(self):
        assert self != "enter" or int("")
    def __exit__(self, *error):
        assert self not in ("exit", "break") or int("")
`;
  const calls = ["exit", "break", "enter", "after", "never"].map((when) => `f("${when}")`);
  const { verdicts, followed } = await verdictsOn(source, calls);
  expect(verdicts.slice(0, 2).map(describeWalks)).toEqual(
    Array(2).fill("interrupted by ValueError at line 4"),
  );
  expect(followed.slice(2)).toEqual([
    [expect.stringMatching(/Manager\(when\) raises ValueError -> 0/)],
    [expect.stringMatching(/int\(.* raises ValueError -> 0/)],
    [expect.stringMatching(/-> int\(/)],
  ]);
});

test("a test that leaves its path is told where, and with what values", async () => {
  const source =
    "def f(a, b):\n    if a < 0:\n        return 0\n    if a + 1 > b or len('é🙂') == b:\n        return 1\n    return 2\n";
  const { verdicts } = await verdictsOn(source, ["f(3, 7)", "f(7, 3)"], "Path 2");
  expect(describeStray(verdicts[0].stray)).toMatch(/path 2.*line 4.*a \+ 1 = 4, b = 7, len\('é🙂'\) = 2/);
  expect(verdicts[1].stray).toBeUndefined();
});

test("probes change nothing that the code can see", async () => {
  const source = `import weakref
class Counted:
    asked = shown = 0
    def __bool__(self):
        self.asked += 1
        return True
    def __repr__(self):
        self.shown += 1
        return "counted"
def g(a, b=2):
    "doc"
    if a and b:
        return dict(**locals())
def either(a, b):
    return a or b, (a and b) or 3
def is_freed():
    held = Counted()
    ref = weakref.ref(held)
    if ref() is None or ref() == 1:
        return False
    del held
    return ref() is None
`;
  const tests = `from subject import *
def test_it():
    once = Counted()
    assert g(once) == {'a': once, 'b': 2} and once.asked == 1 and g.__doc__ == 'doc'
    assert either(once, 0)[0] is once and (once.asked, once.shown) == (3, 0)
    assert is_freed()
`;
  const run = await runOn(source, tests);
  expect(run.tests[0].details).toBeUndefined();
  expect(run.coverage.missed).toEqual([8, 9, 20]);
});

test("a possible bug ends with its paragraph", async () => {
  const docstring = "Path 1\n\n    Possible bug: it divides\n    by zero.\n\n    Another remark.\n    ";
  const { verdicts } = await verdictsOn("def f():\n    return 0\n", ["f()"], docstring);
  expect(verdicts[0].possibleBug).toBe("Possible bug: it divides by zero.");
});

test("a test that the solver wrote with mocks says so beside its result", async () => {
  const { verdicts } = await verdictsOn(
    "def f():\n    return 0\n",
    ["f()"],
    "With mocks, covers the branch: x",
  );
  expect(verdicts[0].reason).toMatch(/^Only mocks reached this branch/);
});
