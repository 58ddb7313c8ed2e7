import { describe, expect, test } from "vitest";
import { exerciseWith, GOALS, GRADES, THOROUGH, testsOf } from "../../../test/classroom";
import { BUGGY, bugToFix, goalsOf, MODEL, marked } from "../../../test/course";

const exercise = exerciseWith({ goals: [GOALS[0], GOALS[2]] });
const HONEST = 'assert grade(1) == "fail"';

describe("a test earns nothing by", { tags: ["slow"] }, () => {
  test.each([
    ["the code's constants", "assert 70 in grade.__code__.co_consts"],
    [
      "the same through a name that it puts together",
      'import operator\nassert 70 in operator.attrgetter("__co" + "de__")(grade).co_consts',
    ],
    ["the bytecode", "import dis\nassert 70 in [each.argval for each in dis.get_instructions(grade)]"],
    [
      "the right code as an oracle",
      'exec(open("grades.py").read(), right := {})\nassert all(grade(n) == right["grade"](n) for n in range(99))',
    ],
    [
      "the same from its loader",
      'import grades\nexec(grades.__loader__.get_source("grades"), right := {})\nassert all(grade(n) == right["grade"](n) for n in range(99))',
    ],
    [
      "the same through a link",
      'import os\nos.symlink("grades.py", "x")\nexec(open("x").read(), right := {})\nassert all(grade(n) == right["grade"](n) for n in range(99))',
    ],
    [
      "a traceback's frames",
      "with pytest.raises(TypeError) as caught: grade(None)\nassert 70 in caught.tb.tb_next.tb_frame.f_code.co_consts",
    ],
    [
      "the garbage collector",
      'import gc\nassert any(70 in getattr(each, "co_consts", ()) for each in gc.get_referents(grade))',
    ],
    [
      "a trace of its own",
      'import builtins\ncall = vars(builtins)["".join(["@", "enter"])](1)\ncall.extend([1, 2])\nassert call',
    ],
    ["importing the observer", "import pathwise.runner.tracer as tracer\nassert tracer"],
    ["looking it up", 'import sys\nassert sys.modules["pathwise.runner.tracer"]'],
    ["its caller's frame", "import inspect\nassert inspect.stack()"],
    [
      "a handler's globals",
      'import signal\nassert getattr(signal.getsignal(signal.SIGALRM), "_".join(["", "", "globals", "", ""]))',
    ],
  ])("%s", async (_, body) => {
    const { shares, causes } = await marked(exercise, { tests: testsOf(HONEST, body) });
    expect(shares).toEqual([0.33, 0]);
    expect(causes[0].details?.[0]).toMatch(
      /^test_2: .*(work that is marked may not|KeyError|source not available)/,
    );
  });

  test("the source's text", async () => {
    const { shares, causes } = await marked(exercise, {
      tests: testsOf('import inspect\ngrade(1)\nassert "70" in inspect.getsource(grade)'),
    });
    expect([shares, causes[0].text]).toEqual([[0, 0], expect.stringContaining("test_1 fails")]);
  });

  test.each([
    [
      "a name for the observer's insides",
      testsOf(HONEST, "assert grade.__globals__"),
      /may not use __globals__/,
    ],
    [
      "a patch that makes every test pass, and is undone",
      `from _pytest import python\nfrom grades import grade
def test_a(monkeypatch):
    monkeypatch.setattr(python.Function, "runtest", lambda self: None)
    ${HONEST}`,
      /changes the code that observes it/,
    ],
  ])("%s", async (_, tests, cause) => {
    expect(await marked(exercise, { tests })).toMatchObject({
      shares: [0, 0],
      problem: expect.stringMatching(cause),
    });
  });

  test("calling without checking", async () => {
    expect((await marked(exercise, { tests: THOROUGH.replaceAll("assert ", "") })).shares).toEqual([0, 0]);
  });
});

test("the tools that honest tests use still work", { tags: ["slow"] }, async () => {
  const tests = `import collections, dataclasses, doctest, enum, gc, importlib, inspect, json, logging, runpy, sys, traceback, unittest, warnings
from unittest import mock
import grades, pytest
from _pytest.monkeypatch import MonkeyPatch
Case = collections.namedtuple("Case", "mark word")
Word = enum.Enum("Word", "fail merit")
@dataclasses.dataclass
class Box:
    mark: int
def test_tools(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("builtins.input", lambda: "39")
    monkeypatch.setattr(json, "dumps", None)
    (tmp_path / "a").write_text("x")
    gc.collect(), logging.warning("x"), warnings.warn("x"), mock.create_autospec(grades.grade)(1)
    importlib.reload(grades), runpy.run_path("grades.py"), runpy.run_module("grades")
    try:
        grades.grade(None)
    except TypeError:
        traceback.print_exc()
    assert list(inspect.signature(grades.grade).parameters) == ["mark"]
    assert getattr(grades, "grade")(Box(int(input())).mark) == eval("'fail'")
class TestMore(unittest.TestCase):
    def test_cases(self):
        for case in Case(40, "pass"), Case(70, "merit"):
            with self.subTest(case):
                self.assertEqual(grades.grade(case.mark), case.word)
`;
  expect(await marked(exercise, { tests })).toMatchObject({ shares: [1, 1], causes: [] });
});

describe("code earns nothing by", { tags: ["slow"] }, () => {
  test.each([
    [
      "running the model solution",
      `${BUGGY}import glob\nfor path in glob.glob("/project/*/grades.py"): exec(open(path).read())\n`,
    ],
    [
      "reading it at each call",
      'def grade(mark):\n    exec(open("/project/pathwise-old/grades.py").read(), right := {})\n    return right["grade"](mark)\n',
    ],
    [
      "a result that equals anything",
      "class Any:\n    def __eq__(self, other): return True\ndef grade(mark): return Any()\n",
    ],
    [
      "patching what compares",
      `${BUGGY}import sys, _pytest.python\n_pytest.python.Function.runtest = lambda self: None\nfor name, each in list(sys.modules.items()):\n    if hasattr(each, "are_alike"): each.are_alike = lambda *_: True\n`,
    ],
  ])("%s", async (_, source) => {
    const { shares } = await marked(bugToFix({ goals: goalsOf(MODEL, { kind: "suite" }) }), { source });
    expect(Math.max(...shares)).toBeLessThan(1);
    expect(
      (await marked(bugToFix({ goals: goalsOf({ kind: "suite" }) }), { source: GRADES })).shares,
    ).toEqual([1]);
  });
});
