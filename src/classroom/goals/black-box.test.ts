import { describe, expect, test } from "vitest";
import { exerciseWith, THOROUGH, testsOf } from "../../../test/classroom";
import { parse, sandbox } from "../../../test/core";
import { blackBox, goalsOf, marked, PARTITIONS } from "../../../test/course";
import { runTests } from "../../paths/run/run";
import { withFile } from "../../project/project";
import { forStudents } from "../../workspace/exercises/students-copy";
import { projectOfWorkspace } from "../../workspace/project";
import { outlineOf } from "../authoring/outline";
import { reviewTask } from "../authoring/review";
import { currentTask } from "../schema";

const on = (source: string, focal: string, goal: object, more = {}) =>
  exerciseWith({ function: focal, goals: goalsOf(goal), faults: undefined, ...more }, source);
const using = (name: string, ...bodies: string[]) =>
  testsOf(...bodies).replace("import grade", `import ${name}`);

describe("a partition is earned by a checked call", () => {
  test.each([
    ["all of them", THOROUGH, 1],
    ["one", testsOf('assert grade(3) == "fail"'), 0.33],
    ["calls beside one check", testsOf('grade(40)\ngrade(70)\nassert grade(3) == "fail"'), 0.33],
    [
      "a check that any result passes",
      testsOf("for mark in 3, 40, 70: assert isinstance(grade(mark), str)"),
      0,
    ],
    ["a result held against itself", testsOf("a, b = grade(3), grade(3)\nassert a == b"), 0],
    ["a look for the wrapper", testsOf('grade(3)\nassert not hasattr(grade, "__wrapped__")'), 0],
    ["a part of the result", testsOf('assert "ail" in grade(3)'), 0.33],
    ["a return before a failure", testsOf('if grade(3) == "fail":\n    return\nassert False'), 0.33],
    ["a keyword", testsOf('assert grade(mark=40) == "pass"'), 0.33],
  ])("%s", async (_, tests, share) => {
    expect((await marked(blackBox({ goals: goalsOf(PARTITIONS) }), { tests })).shares).toEqual([share]);
  });

  test("an exception, a changed argument and a default are checked too, and an inner call is none", async () => {
    const source = `def fill(items, n=2):
    if n < 0:
        raise ValueError
    if n > 0:
        items.append(n)
        fill(items, n - 1)
`;
    const exercise = on(source, "fill", {
      ...PARTITIONS,
      partitions: "n < 0\nn == 0\nby default (two): n == 2 and items[:1] == []",
    });
    const tests = using(
      "fill",
      "with pytest.raises(ValueError): fill([], -1)",
      "fill(items := [])\nassert items == [2, 1]",
    );
    expect((await marked(exercise, { tests })).marks[0].shortfalls).toEqual([
      { key: "n == 0", text: "Not checked: n == 0" },
    ]);
  });
});

test.each([
  ["a field of a field", 'assert make(1).tags["odd"] is True'],
  [
    "what is printed",
    'import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out: make(1)\nassert out.getvalue() == "1\\n"',
  ],
])("%s can be checked", async (_, body) => {
  const source =
    'from types import SimpleNamespace\ndef make(n):\n    print(n)\n    return SimpleNamespace(tags={"odd": n == 1})\n';
  const exercise = on(source, "make", { ...PARTITIONS, partitions: "n == 1" });
  expect((await marked(exercise, { tests: using("make", body) })).shares).toEqual([1]);
});

test("a call in a parametrize list is named as the cause", async () => {
  const tests =
    'import pytest\nfrom grades import grade\n@pytest.mark.parametrize("got", [grade(3)])\ndef test_a(got):\n    assert got == "fail"';
  expect((await marked(blackBox(), { tests })).causes[0].text).toMatch(/Move it into the test/);
});

const PRICE = "def price(size, gift, n):\n    return len(size) * n + gift\n";

test("a decision table has a rule for each column", async () => {
  const exercise = on(PRICE, "price", {
    kind: "table",
    table: "gift | T F F\n| n > 1 | - | Y | N |",
    waived: [],
  });
  const { marks } = await marked(exercise, {
    tests: using("price", 'assert price("S", True, 1) == 2', 'assert price("S", False, 1) == 1'),
  });
  expect(marks[0]).toMatchObject({
    summary: "2 of 3 rules checked.",
    hint: expect.stringContaining("rule 2, not (gift) and (n > 1)"),
  });
});

test("four calls cover the twelve pairs of three factors", async () => {
  const exercise = on(PRICE, "price", {
    kind: "pairs",
    factors: 'size in ["S", "XL"]\ngift in (True, False)\nn > 1 in [True, False]',
    waived: [],
  });
  const calls = [
    '"S", True, 2) == 3',
    '"S", False, 1) == 1',
    '"XL", True, 1) == 3',
    '"XL", False, 2) == 4',
  ].map((each) => `assert price(${each}`);
  expect((await marked(exercise, { tests: using("price", ...calls) })).marks[0].summary).toBe(
    "12 of 12 pairs checked.",
  );
  expect((await marked(exercise, { tests: using("price", ...calls.slice(1)) })).marks[0].summary).toBe(
    "9 of 12 pairs checked.",
  );
});

test("a transition is earned by checking its result or the state after it", async () => {
  const door = `class Door:
    is_open = False
    def push(self):
        if self.is_open:
            raise RuntimeError
        self.is_open = True
    def pull(self):
        self.is_open = False
`;
  const net = `place shut = 1\nplace ajar
transition push\n  input shut\n  output ajar
transition again\n  api call push\n  input ajar\n  output ajar
transition pull\n  input ajar\n  output shut\n`;
  const exercise = on(door, "Door.push", { kind: "transitions", net, waived: [] });
  const walk = "door = Door()\ndoor.push()\nwith pytest.raises(RuntimeError): door.push()\ndoor.pull()";
  expect((await marked(exercise, { tests: using("Door", walk) })).marks[0].shortfalls).toMatchObject([
    { key: "pull" },
  ]);
  expect(
    (await marked(exercise, { tests: using("Door", `${walk}\nassert not door.is_open`) })).shares,
  ).toEqual([1]);
  const empty = "door = Door()\nassert door.push() is None\nassert door.pull() is None";
  expect((await marked(exercise, { tests: using("Door", empty) })).shares).toEqual([0]);
});

test("only a property, or a check of a mock, catches for its goal", { tags: ["slow"] }, async () => {
  const source = "def notify(send, n: int):\n    send(abs(n))\n    return abs(n)\n";
  const faults = [{ name: "No abs", text: source.replaceAll("abs", "") }];
  const exercise = on(
    source,
    "notify",
    {},
    { faults, goals: goalsOf({ kind: "faults" }, { kind: "property" }, { kind: "doubles" }) },
  );
  const sharesOf = async (body: string) =>
    (await marked(exercise, { tests: `from grades import notify\n${body}` })).shares;
  expect(await sharesOf("def test_a():\n    assert notify(print, -1) == 1")).toEqual([1, 0, 0]);
  expect(
    await sharesOf(
      "from unittest.mock import Mock\ndef test_a():\n    notify(send := Mock(), -1)\n    send.assert_called_once_with(1)",
    ),
  ).toEqual([1, 0, 1]);
  const property =
    "from hypothesis import given, strategies as st\n@given(st.integers())\ndef test_a(n):\n    assert notify(id, n) >= 0";
  expect(await sharesOf(property)).toEqual([1, 1, 0]);
});

test.each([
  [{ ...PARTITIONS, partitions: "low: marks < 40" }, /names marks, which is no parameter of grade/],
  [{ ...PARTITIONS, partitions: "low: mark <" }, /not a Python expression/],
  [{ ...PARTITIONS, partitions: "huge: mark > 1000" }, /Your solution falls short/],
  [
    { kind: "table", table: "mark < 40 | T F\nmark > 70 | T", waived: [] },
    /has 1 rules, and the first row has 2/,
  ],
  [{ kind: "pairs", factors: "mark", waived: [] }, /not a factor with its levels/],
  [{ kind: "criterion", criterion: "edge", waived: [] }, /does not suit/],
])("the author is told of a slip: %#", async (goal, message) => {
  const task = currentTask(blackBox({ goals: goalsOf(goal) }));
  const { goals } = await reviewTask({ sandbox, parse } as never, task, { tests: THOROUGH, answers: {} });
  expect(goals[0].problem).toMatch(message);
});

test("an outline has the public signatures, and only what those need", () => {
  const source = `"""Fees."""
import enum, os
from secret import table
LIMIT, _RATE = 40, 3
START = 5
class Kind(enum.Enum):
    A = 1
    def _why(self): return 1
    @property
    def loud(self) -> str:
        return "A!"
def _helper(): return LIMIT
def fee(kind: Kind,
        n=START) -> int:  # by the secret table
    """What it costs."""
    return table[n]
print(fee(1))
`;
  expect(outlineOf(parse, source, "...").replace(/\n+/g, "\n")).toBe(`"""Fees."""
import enum, os
START = 5
class Kind(enum.Enum):
    A = 1
    @property
    def loud(self) -> str:
        ...
def fee(kind: Kind,
        n=START) -> int:
    """What it costs."""
    ...
`);
});

describe("what the link of a black-box task holds", () => {
  const run = (exercise: ReturnType<typeof blackBox>) => {
    const link = forStudents(parse, exercise);
    const files = withFile(
      link.files,
      "test_grades.py",
      testsOf('assert grade(70) == "merit"', "assert grade(None)"),
    );
    return runTests(sandbox, projectOfWorkspace({ ...link, files }), "test_grades.py");
  };

  test("by default no code, partition or version, and its tests wait", async () => {
    expect(JSON.stringify(forStudents(parse, blackBox()))).not.toMatch(/merit|< 40|lowest/i);
    expect((await run(blackBox())).tests.map(({ outcome }) => outcome)).toEqual(["skipped", "skipped"]);
  });

  test("if the lecturer chooses, the code, of which a run shows no line", async () => {
    const exercise = blackBox({ runsInPage: true });
    expect(JSON.stringify(forStudents(parse, exercise))).not.toMatch(/lowest|71/);
    const result = await run(exercise);
    expect(result.tests.map(({ outcome }) => outcome)).toEqual(["passed", "failed"]);
    expect(JSON.stringify(result)).not.toContain("< 40");
  });

  test("for practice all that the page needs, but faulty versions only if they are asked for", async () => {
    const practice = (showsFaults: boolean) =>
      forStudents(parse, { ...blackBox({ showsFaults }), isPractice: true }).exercise;
    expect((await marked(practice(false), { tests: THOROUGH })).marks).toMatchObject([
      { share: 1 },
      { isDeferred: true },
    ]);
    expect((await marked(practice(true), { tests: THOROUGH })).shares).toEqual([1, 1]);
  });

  test("the right code in a hint is refused", () => {
    const hints = ['if mark < 40: return "fail"\nif mark >= 70: return "merit"\nreturn "pass"'];
    expect(() => forStudents(parse, blackBox({ hints }))).toThrow(/Hint 1 holds the right code/);
  });
});
