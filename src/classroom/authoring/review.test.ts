import { expect, test } from "vitest";
import { exerciseWith, GOALS, GRADES, THOROUGH, testsOf } from "../../../test/classroom";
import { parse, sandbox } from "../../../test/core";
import { withoutOption } from "../goals/choice";
import type { GoalOf } from "../goals/kinds";
import { currentTask, type Task } from "../schema";
import { reviewTask } from "./review";

async function problemsOf(change: Partial<Task>, tests = THOROUGH): Promise<string[]> {
  const task = currentTask(exerciseWith({ goals: GOALS.slice(0, 1), ...change }));
  const { problem, goals } = await reviewTask({ sandbox, parse, z3: undefined }, task, {
    tests,
    answers: {},
  });
  return [problem, ...goals.map((goal) => goal.problem)].filter(Boolean);
}

test.each([
  ["does not parse", "def test_a(:", /cannot be run. Syntax error in test_grades.py, line 1/],
  ["imports what is gone", "from marks import grade\n", /cannot be run.*marks/],
  ["is the solution in other words", THOROUGH.replaceAll("test_", "test_my_"), /already meets every goal/],
])("a first test file that %s is refused", async (_, starter, problem) => {
  expect(await problemsOf({ starter })).toEqual([expect.stringMatching(problem)]);
});

test("a first test file may hold an example, and a test to finish", async () => {
  expect(
    await problemsOf({ starter: testsOf('assert grade(1) == "fail"', "assert grade(50) == ...") }),
  ).toEqual([]);
});

test("a question needs a right option, and no two alike", async () => {
  const options = [{ text: "a" }, { text: "b" }, { text: "b " }];
  const goal: GoalOf<"choice"> = {
    id: "q",
    kind: "choice",
    points: 1,
    question: "Which?",
    options,
    right: 1,
  };
  expect(await problemsOf({ goals: [goal, withoutOption(goal, 1), withoutOption(goal, 2)] })).toEqual([
    "Two options are the same, and only one can be right.",
    "Choose the right option.",
  ]);
});

test("a version that the solution only fails to import is refused", async () => {
  const faults = [{ name: "v", text: GRADES.replace("def grade", "def mark_of") }];
  expect(await problemsOf({ goals: GOALS.slice(2, 3), faults })).toEqual([
    expect.stringContaining('"v" has no grade'),
  ]);
});

test("a file that the code finds by a computed name must be ticked", async () => {
  const files = [
    { path: "grades.py", text: `LIMIT = __import__("lim" + "its").LOW\n${GRADES.replace("40", "LIMIT")}` },
    { path: "limits.py", text: "LOW = 40\n" },
  ];
  expect(await problemsOf({ files })).toContainEqual(expect.stringContaining("students would not get"));
  expect(await problemsOf({ files, extraFiles: ["limits.py"] })).toEqual([]);
});

test("a stored goal on an unlikely exception, which no criterion lists, can still be met", async () => {
  const text =
    "def grade(marks):\n    try:\n        count = marks + 1\n        return marks[0]\n    except KeyError:\n        return None\n";
  const tests = testsOf("class Odd:\n    def __add__(self, _): raise KeyError\nassert grade(Odd()) is None");
  const goals: Task["goals"] = [{ id: "g", kind: "follow", points: 1, criterion: "all", key: "path 0-1-3" }];
  expect(await problemsOf({ files: [{ path: "grades.py", text }], goals }, tests)).toEqual([]);
});
