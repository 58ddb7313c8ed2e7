import { expect, test } from "vitest";
import { exerciseWith, GOALS, GRADES, handInOf, THOROUGH, testsOf } from "../../../test/classroom";
import { parse, sandbox } from "../../../test/core";
import { settle } from "../../workspace/exercises/exercise";
import { withoutOption } from "../goals/choice";
import type { Goal, GoalOf } from "../goals/kinds";
import { gradeAll } from "../grading/grade";
import type { HandIn } from "../grading/matching";
import { feedbackFor, toJson } from "../grading/report";
import { currentTask } from "../schema";
import type { Work } from "../task";

const IMPORT = "from grades import grade\n";
const CHECK = 'assert grade(1) == "fail"';

/** These hand-ins do no harm, so they need no Python of their own. */
const shared = { ...sandbox, renew: () => {} };

async function graded(exercise: ReturnType<typeof exerciseWith>, handIn: HandIn) {
  const grades = await gradeAll(exercise, [handIn], { parse, sandboxes: [shared] });
  return { ...toJson(exercise, grades).rows[0], feedback: feedbackFor(exercise, grades[0]) };
}

function gradeWork(work: Partial<Work>, goals: Goal[] = GOALS.slice(0, 1)) {
  const exercise = exerciseWith({ goals });
  return graded(exercise, { file: "a", exercise: settle(handInOf(exercise, "a", work)) });
}

test.each([
  ["a pasted copy", THOROUGH.replace(IMPORT, GRADES), "defines its own copy of grade in line 2"],
  ["a copy after the import", THOROUGH + GRADES, "defines its own copy of grade"],
  ["a repeated name", THOROUGH.replace(/test_\d/g, "test_x"), "test_x is defined 3 times"],
  [
    "no prefix",
    THOROUGH.replaceAll("test_", "check_"),
    "check_1, check_2 and check_3 are never run: the name",
  ],
  [
    "no mention of tests",
    `${IMPORT}def low():\n    ${CHECK}\nlow()`,
    "low is never run: the name of a test must start",
  ],
  ["a capital", THOROUGH.replace("test_2", "Test_2"), "Test_2 is never run: the name of a test"],
  ["a class's name", `${IMPORT}class Marks:\n    def test_a(self): ${CHECK}`, "class must start with Test"],
  [
    "a constructor",
    `${IMPORT}class TestA:\n    def __init__(self): pass\n    def test_a(self): ${CHECK}`,
    "must have no __init__",
  ],
  [
    "a repeated class",
    `${IMPORT}class TestA:\n    def test_a(self): ${CHECK}\nclass TestA:\n    def test_b(self): ${CHECK}`,
    "TestA is defined 2 times",
  ],
  ["indentation", testsOf(`${CHECK}\ndef test_b():\n    ${CHECK}`), "must not be indented inside test_1"],
  ["a main guard", `${IMPORT}if __name__ == "__main__":\n    def test_a(): ${CHECK}`, "test_a is never run"],
  ["a bare assert", `${IMPORT}${CHECK}`, "The assert in line 2 is outside any test function"],
  ["no call", testsOf("assert grade"), "test_1 never calls grade of grades.py"],
  ["several failures", testsOf("assert grade(1) == 1", "assert grade(2) == 2"), "test_1 and test_2 fail, so"],
  [
    "a call that cannot be judged",
    testsOf(
      `exec(compile(${JSON.stringify(GRADES)}, "grades.py", "exec"), names := {})\nassert names["grade"](1) == "fail"`,
    ),
    "Not every call in test_1 could be judged",
  ],
  [
    "a thread",
    testsOf(`import threading\nthreading.Thread(target=print).start()\n${CHECK}`),
    "test_1 cannot run here.",
  ],
  ["too few tests", testsOf(CHECK), "1 of 3 met."],
])("points lost to %s have their cause in the note and the feedback", async (_, tests, cause) => {
  const { points, note, feedback } = await gradeWork({ tests });
  expect(points).toBeLessThan(3);
  expect(note).toContain(cause);
  expect(feedback).toContain(cause);
});

test("helpers, fixtures and inherited tests are no cause of anything", async () => {
  const tests = `import pytest, unittest\n${IMPORT}
def check(mark, word):\n    assert grade(mark) == word
@pytest.fixture\ndef low():\n    assert grade\n    return 1
class Base:\n    def test_low(self, low): check(low, "fail")\n    def test_too(self): ${CHECK}
class TestLow(Base): pass
class Rest(unittest.TestCase):
    def setUp(self): assert grade
    def test_mid(self): self.assertEqual(grade(50), "pass")
@pytest.mark.parametrize("mark", [70, 71])\ndef test_high(mark): assert grade(mark) == "merit"
`;
  expect(await gradeWork({ tests })).toMatchObject({ points: 3, note: "" });
});

test("tests in another file, or in the source, are said not to be marked", async () => {
  const files = [
    { path: "grades.py", text: `${GRADES}\ndef test_a():\n    ${CHECK}\n` },
    { path: "test_more.py", text: THOROUGH },
  ];
  const { note, feedback } = await gradeWork({ tests: IMPORT, files });
  for (const text of [note, feedback])
    expect(text).toMatch(/grades.py was edited[\s\S]*test_more.py is left out/);
});

test("a test that needs one which does not count is named when it kills nothing", async () => {
  const tests = `${testsOf("seen.append(1)", 'assert seen and grade(40) == "pass"')}\nseen = []\n`;
  expect((await gradeWork({ tests }, GOALS.slice(1, 2))).note).toContain("test_2 does not pass every time");
});

test("the feedback says what the note does of the hand-in as a whole", async () => {
  const exercise = exerciseWith({ goals: GOALS.slice(3) });
  const { note, feedback } = await graded(exercise, {
    file: "test_grades.py",
    files: [{ path: "test_grades.py", text: THOROUGH }],
  });
  expect(note).toBe("A bare test file, with no name and no answers. Goal 1.1: Not answered.");
  expect(feedback).toContain("A bare test file");
});

const QUESTION: GoalOf<"choice"> = {
  ...{ id: "q", kind: "choice", points: 1, question: "Which?", right: 2 },
  options: [{ text: "a" }, { text: "b" }, { text: "c" }],
};

test("an answer keeps its meaning when the author removes another option", async () => {
  const before = exerciseWith({ goals: [QUESTION] });
  const after = { ...before, tasks: [{ ...currentTask(before), goals: [withoutOption(QUESTION, 0)] }] };
  const rows = ["0", "1", "2"].map((q) =>
    graded(after, { file: q, exercise: settle(handInOf(before, q, { answers: { q } })) }),
  );
  expect(await Promise.all(rows)).toMatchObject([
    { points: 0, note: expect.stringContaining("no longer has") },
    { points: 0, note: expect.stringContaining('The answer is "c", and not "b".') },
    { points: 1 },
  ]);
});

test("a question whose right option was removed stops the grading", async () => {
  await expect(gradeWork({ answers: { q: "0" } }, [withoutOption(QUESTION, 2)])).rejects.toThrow(
    'No option of "Which?" is marked as right.',
  );
});
