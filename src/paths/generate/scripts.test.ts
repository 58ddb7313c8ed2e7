import { describe, expect, test } from "vitest";
import { fixture, parse, projectOf, sandbox } from "../../../test/core";
import { inFolder, runNative } from "../../../test/native";
import { generated, TESTS } from "../../../test/solving";
import { analyse } from "../analysis";
import { findBugs } from "../bugs/search";
import { describePath } from "../path";
import { runTests } from "../run/run";
import { judge } from "../run/verdicts";
import { recordTest } from "../stepping/recording";
import { scriptOf, unitsOf, usualUnitsOf } from "../syntax/script";

const BMI = fixture("projects/bmi.py");

const GRADES = `import sys
def letter(score):
    return "P" if score >= PASS else "F"

def ask():
    while True:
        try:
            return int(input("Score? "))
        except ValueError:
            print("Not a number")

name = input("Name: ").strip()
PASS = 50
if not name:
    sys.exit("no name")
best = ask()
print(name, letter(best))
`;

function analysisOfScript(source: string) {
  const module = parse(source);
  const script = scriptOf(module);
  if (!script) throw new Error("It has no script.");
  return analyse(module, script, { criterion: "minimal" });
}

async function tested(source: string, only = "__main__", path = "subject.py", tellingWork = 20_000) {
  const { text, run } = await generated(source, { stallLimit: 1500, tellingWork, only, path });
  const { output } = await inFolder({ [path]: source, [TESTS]: text }, (folder) =>
    runNative(folder, ["pytest", "-q"]),
  );
  expect(output).toMatch(new RegExp(`^${run.tests.length} passed`, "m"));
  return { text, run };
}

test.each([
  ["def f(): pass\nX = len('a')\n", ["f"], ["f"]],
  ["def f(): pass\nif __name__ == '__main__':\n    print(input())\n", ["f", "__main__"], ["f"]],
  ["def f(): pass\nname = input()\n", ["f", "__main__"], ["f", "__main__"]],
  ["print(1)\n", ["__main__"], ["__main__"]],
  ['"""Nothing."""\nimport os\n', [], []],
])("the units of %j", (source, all, usual) => {
  const module = parse(source);
  expect(unitsOf(module).map(({ name }) => name)).toEqual(all);
  expect(usualUnitsOf(module).map(({ name }) => name)).toEqual(usual);
});

test("a script's path ends at exit(), and its main test always holds", () => {
  const { paths } = analysisOfScript(
    "if __name__ == '__main__':\n    if input():\n        exit(2)\n    print(1)\n",
  );
  expect(paths.map(describePath)).toEqual(["input() -> raises SystemExit", "not (input()) -> the end"]);
});

describe("a script's tests pass natively", () => {
  test("and follow every path, with both sides of a boundary", async () => {
    const { text, run } = await tested(BMI, "__main__", "01-bmi.py", 900_000);
    const verdicts = judge(analysisOfScript(BMI), run, parse(text));
    expect(new Set(verdicts.tests.flatMap(({ followed }) => followed))).toEqual(new Set([1, 2, 3]));
    expect(verdicts.figures).toEqual({ lines: { covered: 8, total: 8 }, branches: { covered: 4, total: 4 } });
    expect(text).toContain('== "Weight in kg: Height in m: under\\n"');
    expect(text).toContain("Catches `if bmi <= 18.5`");
  });

  test("with a command line, the standard input, a file and an exit status", async () => {
    const { text, run } = await tested(`"""Adds up."""
from __future__ import annotations
import argparse, sys
parser = argparse.ArgumentParser()
parser.add_argument("mode", choices=["sum", "copy"])
parser.add_argument("--limit", type=int, default=5)
args = parser.parse_args()
if args.limit > 70:
    sys.exit(3)
if args.mode == "sum":
    for line in sys.stdin:
        print(int(line) + 1)
else:
    open("out.txt", "w").write("x")
`);
    expect([run.coverage.missed, run.coverage.missedBranches]).toEqual([[], []]);
    expect(text).toMatch(/"--limit", "71"\) == 3/);
    expect(text).toContain('(tmp_path / "out.txt").read_text() == "x"');
  });

  test("with sys.argv by position", async () => {
    const { run } = await tested(
      "import sys\nif len(sys.argv) != 3:\n    sys.exit('two')\nif sys.argv[1] == 'up' and int(sys.argv[2]) > 9:\n    print('high')\n",
    );
    expect([run.coverage.missed, run.coverage.missedBranches]).toEqual([[], []]);
  });

  test("and so do those of a function in it, which are traced", async () => {
    const { text, run } = await tested(GRADES, "letter");
    expect(text).toContain('subject_script.letter(50) == "P"');
    expect(run.tests.every(({ traces }) => traces.some((trace) => trace.function === 2))).toBe(true);
  });
});

test("a user's own run of the file by its path is traced, and can be stepped through", async () => {
  const tests = `import runpy
def test_over(monkeypatch):
    answers = iter(["90", "1.5"])
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert runpy.run_path("subject.py")["bmi"] == 40
`;
  const [analysis, project] = [analysisOfScript(BMI), projectOf({ "subject.py": BMI, [TESTS]: tests })];
  const run = await runTests(sandbox, project, TESTS);
  expect(judge(analysis, run, parse(tests)).tests[0]?.followed).toEqual([3]);
  const { steps } = await recordTest({ sandbox, project, focal: analysis.focal }, TESTS, "test_over");
  expect(steps.map(({ line }) => line)).toEqual([1, 2, 3, 4, 6, 9, 9]);
  expect(Object.fromEntries(steps.at(-1)?.variables ?? [])).toEqual({
    weight: "90.0",
    height: "1.5",
    bmi: "40.0",
  });
});

test("Find bugs gives a script's crash, and survives a loop that asks until it is answered", async () => {
  const job = (source: string) => ({
    sandbox,
    parse,
    project: projectOf({ "subject.py": source }),
    seconds: 60,
    seed: 0,
    effort: 0.1,
  });
  const { counterexamples } = await findBugs(job(BMI), analysisOfScript(BMI));
  expect(counterexamples.map(({ call }) => call)).toEqual([expect.stringMatching(/typed=\["\d", "0"\]/)]);
  const module = parse(GRADES);
  const [, ask] = module.functions.map((focal) => analyse(module, focal, { criterion: "minimal" }));
  const finding = ask && (await findBugs(job(GRADES), ask));
  expect(finding?.obstacle).toMatch(/made-up collaborators/);
});

test("a module that its package imports before a missing one still gets a stand-in for that", async () => {
  const beside = { "shop/__init__.py": "from . import fees\nimport absent_library\n" };
  const source = "def fee(days: int):\n    return days * 2\n";
  const { text } = await generated(source, { path: "shop/fees.py", beside, stub: true, pathsOnly: true });
  expect(text).toContain('modules=["absent_library"]');
});
