import { describe, expect, test } from "vitest";
import { exerciseWith, GRADES, THOROUGH, testsOf } from "../../../test/classroom";
import { fixture, parse, sandbox } from "../../../test/core";
import { BUGGY, bugToFix, goalsOf, MODEL, marked } from "../../../test/course";
import { settle } from "../../workspace/exercises/exercise";
import { withCorrection } from "../../workspace/exercises/resume";
import { forStudents } from "../../workspace/exercises/students-copy";
import { isReady, reviewTask } from "../authoring/review";
import { currentTask, type Exercise, workOn } from "../schema";

const review = (exercise: Exercise) =>
  reviewTask({ sandbox, parse } as never, currentTask(exercise), workOn(exercise, currentTask(exercise)));
const OTHER_WAY =
  'def grade(points):\n    return ["fail", "pass", "merit"][(points >= 40) + (points >= 70)]\n';

describe("a student's own code", { tags: ["slow"] }, () => {
  test("the bug that is left is shown by its smallest input, and by the lecturer's test", async () => {
    const { marks, shares } = await marked(bugToFix(), { tests: testsOf('assert grade(1) == "fail"') });
    expect(shares).toEqual([0, 0.67, 0]);
    expect(marks[0].hint).toMatch(
      /^grade\(70\) gives ['"]pass['"], but the model solution gives ['"]merit['"]\.$/,
    );
    expect(marks[1].hint).toMatch(/^test_3: .*'pass' == 'merit'/);
  });

  test.each([
    ["another way", OTHER_WAY, [1, 1, 1]],
    ["a lambda", 'grade = lambda m: "fail" if m < 40 else "pass" if m < 70 else "merit"', [1, 1, 1]],
    ["a print on import", `${GRADES}print(grade(3))\n`, [1, 1, 1]],
    ["a difference outside the assumptions", GRADES.replace("if mark < 40", "if 0 <= mark < 40"), [1, 1, 1]],
    ["a type that would hide its bug", BUGGY.replace("int", '__import__("typing").Literal[1]'), [0, 0.67, 1]],
  ])("%s", async (_, source, shares) => {
    expect((await marked(bugToFix(), { source, tests: THOROUGH })).shares).toEqual(shares);
  });

  test.each([
    ["does not parse", GRADES.replace("40:", "40"), /line 2/i],
    [
      "renames the function",
      GRADES.replace("def grade", "def mark_of"),
      /no function grade, but only mark_of/,
    ],
    ["crashes on import", `${GRADES}grade(missing)\n`, /NameError/],
    ["always hangs", "def grade(mark):\n    while True: pass\n", /never ends/],
    ["hangs", GRADES.replace('return "pass"', "while True: pass"), /grade\(40\) never ends/],
  ])("code that %s costs only its own points", async (_, source, cause) => {
    const exercise = bugToFix({ goals: goalsOf(MODEL, { kind: "regression" }) });
    const { shares, problem, marks } = await marked(exercise, { source, tests: THOROUGH });
    expect(shares).toEqual([0, 1]);
    expect(`${problem} ${marks[0].hint}`).toMatch(cause);
  });

  test("code that asks for input on import is told so", async () => {
    const { problem } = await marked(bugToFix(), { source: `${GRADES}input()\n` });
    expect(problem).toMatch(/asks for input while it is being imported/);
  });

  test("criteria and mutants are those of their code, even in a link without the model", async () => {
    const goals = goalsOf(
      { kind: "criterion", criterion: "edge", waived: [] },
      { kind: "mutation", percent: 100, waived: [] },
      MODEL,
    );
    const { exercise } = forStudents(parse, bugToFix({ goals }));
    const source = "def grade(mark):\n    if mark is None:\n        return 0\n    return 1\n";
    const { marks } = await marked(exercise, { source, tests: testsOf("assert grade(5) == 1") });
    expect(marks.map(({ hint, isDeferred }) => isDeferred ?? hint)).toEqual([
      expect.stringContaining("mark is None"),
      expect.stringContaining("line 3"),
      true,
    ]);
  });

  test("a refactoring must keep the behaviour, and get simpler", async () => {
    const exercise = exerciseWith(
      { mode: "code", starterSource: GRADES, goals: goalsOf({ ...MODEL, complexity: 1 }) },
      OTHER_WAY.replaceAll("points", "mark"),
    );
    expect(isReady(await review(exercise))).toBe(true);
    expect((await marked(exercise, {})).marks[0].summary).toBe("It is right, but its complexity is 3.");
  });

  test("the author's check refuses a start that is already right, and the link has neither model nor tests", async () => {
    expect(isReady(await review(bugToFix()))).toBe(true);
    expect((await review(bugToFix({ starterSource: GRADES, goals: goalsOf(MODEL) }))).problem).toMatch(
      /already meets the goal/,
    );
    expect(JSON.stringify(forStudents(parse, bugToFix()))).not.toMatch(/>= 70|grade\(39\)/);
    const { exercise } = forStudents(parse, { ...bugToFix(), isPractice: true });
    expect((await marked(exercise, { source: GRADES, tests: THOROUGH })).shares).toEqual([1, 1, 1]);
    expect((await marked(exercise, { tests: THOROUGH })).shares).toEqual([0, 0.67, 1]);
  });

  test("a corrected link leaves their code where it is marked", () => {
    const exercise = bugToFix();
    const link = forStudents(parse, exercise);
    const attempt = { ...link, files: [{ path: "grades.py", text: OTHER_WAY }] };
    const corrected = {
      ...exercise,
      tasks: [{ ...currentTask(exercise), starterSource: `# Note\n${BUGGY}` }],
    };
    const next = settle(withCorrection(attempt, forStudents(parse, corrected).exercise));
    expect(workOn(next, currentTask(next)).files).toEqual(attempt.files);
  });

  test("a race is mended only by code that still does the same alone", async () => {
    const racy = fixture("races/bank_racy.py");
    const mended = racy.replace(/seen = .*\n(.*\n).*\n/, "self.balance += 1\n$1");
    const exercise = exerciseWith(
      {
        mode: "code",
        function: "Account.deposit",
        starterSource: racy,
        goals: goalsOf({ kind: "mend", make: "" }),
      },
      mended,
    );
    expect(
      isReady(await review({ ...exercise, work: {}, tasks: [{ ...currentTask(exercise), starter: "" }] })),
    ).toBe(true);
    const { exercise: link } = forStudents(parse, exercise);
    expect((await marked(link, {})).marks[0].hint).toMatch(/get ends up as 1/);
    expect((await marked(link, { source: mended })).shares).toEqual([1]);
    expect((await marked(link, { source: mended.replace("+= 1", "+= 0") })).shares).toEqual([0]);
  });
});
