import { expect, test } from "vitest";
import { exerciseWith, GOALS, GRADES, handInOf, THOROUGH, testsOf } from "../../../test/classroom";
import { fixture, parse, sandbox } from "../../../test/core";
import { startZ3 } from "../../cli/assets";
import { at } from "../../paths/graph/types";
import { settle } from "../../workspace/exercises/exercise";
import { readHandIns } from "../../workspace/exercises/hand-ins";
import { forStudents } from "../../workspace/exercises/students-copy";
import type { Workspace } from "../../workspace/schema";
import { isReady, reviewTask } from "../authoring/review";
import type { Goal } from "../goals/kinds";
import { markTask } from "../marking/mark-task";
import { currentTask, type Task, workOn } from "../schema";
import { taskCodeOf } from "../task-code";
import { gradeAll } from "./grade";
import type { HandIn } from "./matching";
import { feedbackFor, remarksOn } from "./report";

const exercise = exerciseWith();

function received(workspace: Workspace): HandIn {
  return { file: "hand-in", exercise: settle(workspace as never) };
}

function mark(task: Task, tests: string, seconds?: number) {
  return markTask({ sandbox, task, code: taskCodeOf(parse, task) }, { tests, answers: {} }, { seconds });
}

// Grading starts Python anew after any test has run, so these come first and each hand-in has several jobs.
test("each hand-in is graded on the exercise's own terms, and apart from the others", async () => {
  const forged = handInOf(exercise, "forger", {
    tests: testsOf("assert grade(1) == 7", 'assert grade(1) == "fail"'),
  }) as never as Required<Workspace>;
  const task = currentTask(forged.exercise);
  task.goals = [];
  forged.files = forged.files.map((file) =>
    file.path === task.source ? { ...file, text: "def grade(m): return 7" } : file,
  );
  workOn(forged.exercise, task).marks = { paths: { share: 1, summary: "", basis: "" } };
  const spoiler = `${THOROUGH}\nimport math\nmath.secret = 1\nopen("/tmp/secret", "w").close()\n`;
  const snoop = testsOf(
    'import math, os\nassert not hasattr(math, "secret") and not os.path.exists("/tmp/secret")\ngrade(1)',
  );

  const grades = await gradeAll(
    exercise,
    [
      received(handInOf(exercise, "typo", { tests: "def test_a(:", answers: { complexity: "3" } })),
      received(handInOf(exercise, "full", { tests: spoiler, answers: { complexity: " 3 " } })),
      received(handInOf(exercise, "snoop", { tests: snoop })),
      received(forged),
      received(handInOf(exerciseWith(), "elsewhere", { tests: THOROUGH })),
      received(handInOf(exercise, "full", {})),
      { file: "cut.json", problem: "Cut short." },
    ],
    { parse, sandboxes: [sandbox] },
  );
  const shares = grades.map(({ tasks }) => tasks[0]?.marks.map(({ share }) => Math.round(share * 100)));
  const some = expect.toSatisfy((share) => share > 0 && share < 100);
  expect(shares).toEqual([
    [0, 0, 0, 100],
    [100, 100, 100, 100],
    [33, 0, 0, 0],
    [33, some, 0, 0],
    undefined,
    [0, 0, 0, 0],
    undefined,
  ]);
  expect(grades.map((grade) => remarksOn(exercise, grade).join(" "))).toEqual([
    expect.stringMatching(/^Syntax error in test_grades.py, line 1/),
    "2 hand-ins have this id.",
    "",
    "Its copy of Task 1 has other questions. grades.py was edited, but only test_grades.py is marked, on the original. test_1 fails, so it does not count.",
    'This is for another exercise, "Week 1".',
    "2 hand-ins have this id.",
    "Cut short.",
  ]);
  expect(grades[1]).toMatchObject({ name: "full", id: "id-full", points: 10, possible: 10 });
  expect(feedbackFor(exercise, at(grades, 3))).toMatch(
    /\[1 \/ 3\] Write tests that follow every path[\s\S]*Not caught: Merit from 71/,
  );
});

test("without the grading file, the faulty versions are left out and the row says so", async () => {
  const handIn = received(handInOf(exercise, "a", { answers: { complexity: "3" } }));
  const [grade] = await gradeAll(forStudents(parse, { ...exercise, isPractice: true }).exercise, [handIn], {
    parse,
    sandboxes: [sandbox],
  });
  expect(grade).toMatchObject({
    points: 1,
    possible: 8,
    notes: ["Graded without the hidden faulty versions."],
  });
});

test("an exercise that cannot be analysed stops the grading", async () => {
  await expect(
    gradeAll(exerciseWith({ function: "gone" }), [], { parse, sandboxes: [sandbox] }),
  ).rejects.toThrow("Task 1 cannot be graded. grades.py has no function gone.");
});

test.each<Goal>([
  { id: "g", kind: "follow", points: 1, criterion: "all", key: "gone" },
  { id: "g", kind: "infeasible", points: 1, criterion: "all", keys: ["gone"] },
])("a $kind goal whose path is gone stops the grading", async (goal) => {
  await expect(
    gradeAll(exerciseWith({ goals: [goal] }), [], { parse, sandboxes: [sandbox] }),
  ).rejects.toThrow(/Task 1 cannot be graded.*not in the code/);
});

// Goals and answers name nodes, paths and mutants, so this also holds those names still.
test("a hand-in of version 1 keeps its full marks for every kind of goal", async () => {
  const [grading, handIn] = (await readHandIns(
    ["grading.pathwise.json", "hand-in.txt"].map((path) => ({
      path,
      bytes: Buffer.from(fixture(`version-1/${path}`)),
    })),
  )) as Extract<HandIn, { exercise: unknown }>[];
  const [grade] = await gradeAll(grading.exercise, [handIn], { parse, sandboxes: [sandbox] });
  expect(grade).toMatchObject({ name: "student", points: 9, possible: 9, notes: [] });
});

test("only a passing test that checks something counts", async () => {
  const counting = [
    'assert grade(1) == "fail"',
    "with pytest.raises(TypeError):\n    grade(None)",
    "pytest.raises(TypeError, grade, None)",
    'import unittest\nunittest.TestCase().assertEqual(grade(1), "fail")',
    'if grade(1) != "fail":\n    pytest.fail("wrong")',
    "try:\n    grade(None)\nexcept TypeError:\n    return\nelse:\n    assert False",
    'def check(mark):\n    assert grade(mark) == "fail"\ncheck(1)',
    'for mark in [1, 2]:\n    assert (\n        grade(mark) == "fail"\n    )',
  ];
  const empty = [
    "grade(99)",
    "grade(99)\nassert True",
    "grade(99)\nassert 1 + 1 == 2",
    "assert grade(99) == grade(99)",
    'assert grade(99) == "fail" or True',
    'assert (grade(99) == "fail", "a tuple is true")',
    'grade(99)\nfor mark in []:\n    assert grade(mark) == "fail"',
    'try:\n    assert grade(99) == "fail"\nexcept AssertionError:\n    pass',
    "import unittest\ngrade(99)\nunittest.TestCase().assertTrue(True)",
  ];
  const others = ['assert grade(50) == "fail"', 'assert grade(50) == "pass"\npytest.skip()'];
  const task = currentTask(exerciseWith({ goals: GOALS.slice(0, 1) }));
  const { marks, causes } = await mark(task, testsOf(...counting, ...empty, ...others));
  expect(causes[0]?.details).toEqual(empty.map((_, index) => `test_${counting.length + index + 1}`));
  expect(causes.map(({ text }) => text)).toEqual([
    "test_9, test_10, test_11 and 6 more assert nothing, so they do not count.",
    "test_18 fails, so it does not count.",
    "test_19 is skipped, so it does not count.",
  ]);
  expect(marks[0]?.summary).toBe("1 of 3 met.");
});

test("an assertion in the source is not the test's", async () => {
  const task = currentTask(exerciseWith({ goals: GOALS.slice(0, 1) }, "def grade(mark):\n    assert mark\n"));
  expect((await mark(task, testsOf("grade(1)"))).causes).toEqual([
    { text: "test_1 asserts nothing, so it does not count." },
  ]);
});

test("a solution is reviewed, and what is impossible can be waived", async () => {
  const source = GRADES.replace(
    '    return "pass"',
    '    if mark > 90:\n        return "top"\n    return "pass"',
  );
  const z3 = startZ3();
  const review = (goals: Goal[]) =>
    reviewTask({ sandbox, z3, parse }, currentTask(exerciseWith({ goals }, source)), {
      tests: THOROUGH,
      answers: {},
    });
  const infeasible: Goal = { id: "i", kind: "infeasible", points: 1, criterion: "all", keys: [] };
  const first = await review([...GOALS, infeasible]);
  expect(first.goals.map(({ problem }) => problem)).toEqual([
    "Your solution falls short.",
    "Your solution falls short.",
    undefined,
    undefined,
    "Tick the paths that are infeasible.",
  ]);
  expect(first.goals[0]?.shortfalls).toEqual([
    { key: expect.any(String), text: expect.stringContaining("mark > 90"), isProved: true },
  ]);
  const keysOf = (index: number) => first.goals[index]?.shortfalls.map(({ key }) => key) ?? [];
  const waived = GOALS.map((goal, index) => ("waived" in goal ? { ...goal, waived: keysOf(index) } : goal));
  expect(isReady(await review([...waived, { ...infeasible, keys: keysOf(0) }]))).toBe(true);

  const [feasible] = taskCodeOf(parse, currentTask(exerciseWith({}, source))).graph("all").requirements;
  const wrong = await review([{ ...infeasible, keys: [feasible?.key ?? ""] }]);
  expect(wrong.goals[0]?.problem).toBe("test_1 follows a path that is ticked as infeasible.");
  z3.close();
});

test("a test file that exits as it is imported is told so in the one line that a note has", async () => {
  const { problem } = await mark(currentTask(exercise), `${THOROUGH}\nimport sys\nsys.exit(0)\n`);
  expect(problem).toMatch(/^test_grades.py, line 17: the file calls exit\(\).*__main__/);
});

test("tests that never end are stopped", async () => {
  const { problem, marks } = await mark(currentTask(exercise), testsOf("while True: pass"), 1);
  expect(problem).toBe("The tests were stopped after 1 second.");
  expect(marks.map(({ share }) => share)).toEqual([0, 0, 0, 0]);
});
