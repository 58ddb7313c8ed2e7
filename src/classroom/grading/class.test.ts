import { expect, test } from "vitest";
import { exerciseWith, GRADES, handInOf, THOROUGH, testsOf } from "../../../test/classroom";
import { fixture, parse, sandbox } from "../../../test/core";
import { bugToFix, goalsOf } from "../../../test/course";
import { settle } from "../../workspace/exercises/exercise";
import { isCorrection } from "../../workspace/exercises/resume";
import { forStudents } from "../../workspace/exercises/students-copy";
import { reviewTask } from "../authoring/review";
import { currentTask, type Exercise } from "../schema";
import { sourceOf, type Work } from "../task";
import { forStudentId, variantFor } from "../variants";
import { gradeAll } from "./grade";
import type { HandIn } from "./matching";
import { studentKeyOf } from "./overrides";
import { feedbackFor, hardestGoals, toJson } from "./report";

const sandboxes = [{ ...sandbox, renew: () => {} }];
const sent = (exercise: Exercise, name: string, work: Partial<Work>): HandIn => ({
  file: name,
  exercise: settle(handInOf(exercise, name, work) as never),
});
const grade = (exercise: Exercise, ...handIns: HandIn[]) => gradeAll(exercise, handIns, { parse, sandboxes });
const rowsOf = async (exercise: Exercise, ...handIns: HandIn[]) =>
  (toJson(exercise, await grade(exercise, ...handIns)) as { rows: object[] }).rows;

const WRITTEN = exerciseWith({
  goals: goalsOf({ kind: "essay", points: 3, question: "Why?", guide: "" }, { kind: "complexity" }),
});

test("a mark by hand outlasts a regrade, but is not given to other work", async () => {
  const handIn = sent(WRITTEN, "a", { answers: { 1: "Because.", 2: "4" } });
  const [first] = await grade(WRITTEN, handIn);
  expect(await rowsOf(WRITTEN, handIn)).toMatchObject([{ points: 0, possible: 4, goals: [null, 0] }]);
  const overrides = [2.5, 1].map((points, at) => ({
    student: studentKeyOf(first),
    task: currentTask(WRITTEN).id,
    goal: `${at + 1}`,
    basis: first.bases[0][at],
    points,
    comment: "Fair.",
  }));
  const exercise = { ...WRITTEN, overrides };
  expect(await rowsOf(exercise, handIn)).toMatchObject([{ points: 3.5, goals: [2.5, 1] }]);
  expect(feedbackFor(exercise, (await grade(exercise, handIn))[0])).toContain(
    "[2.5 / 3] Why?\n    Marked by hand. Fair.",
  );
  expect(await rowsOf(exercise, sent(WRITTEN, "a", { answers: { 1: "No idea.", 2: "4" } }))).toMatchObject([
    { goals: [null, 1], note: expect.stringContaining("Goal 1.1 was marked by hand for other work") },
  ]);
  expect(JSON.stringify(forStudents(parse, exercise))).not.toContain("Fair.");
});

test("work that differs only in names and comments is pointed out to the lecturer alone", async () => {
  const own = fixture("races/pool_sound.py");
  const renamed = `# Mine\n${own.replaceAll("self._", "self.my_").replaceAll("Pool", "Store")}`;
  const texts = [own, renamed, fixture("races/threaded.py"), THOROUGH, THOROUGH];
  const grades = await grade(
    WRITTEN,
    ...texts.map((tests, at) => sent(WRITTEN, "abcde"[at], { tests, answers: { 2: "4" } })),
  );
  expect(grades.map(({ forLecturer }) => forLecturer.join())).toEqual([
    "Nearly the same work as b.",
    "Nearly the same work as a.",
    "",
    "",
    "",
  ]);
  expect(feedbackFor(WRITTEN, grades[0])).not.toContain("Nearly");
  expect(hardestGoals(WRITTEN, grades)[1]).toMatch(
    /^0% earned on 1.2, "State .*". In 5 hand-ins: The answer is 3, and not "4"/,
  );
});

test("bare files of code and of tests are told apart by what they hold", { tags: ["slow"] }, async () => {
  const files = [
    { path: "a.py", text: THOROUGH },
    { path: "b.py", text: GRADES },
  ];
  expect(await rowsOf(bugToFix(), { file: "x", files })).toMatchObject([{ goals: [1, 1, 1] }]);
});

const VARYING = exerciseWith(
  {
    text: "A merit is {MERIT} or more.",
    constants: "MERIT = 70 | 75 | 80\nGAP = 30 | 35 | 40",
    faults: undefined,
    goals: goalsOf(
      { kind: "partitions", partitions: "mark == MERIT", waived: [] },
      { kind: "number", question: "From a pass to {MERIT}?", answer: "{GAP}", tolerance: "" },
    ),
  },
  `MERIT = 70\n${GRADES.replace("70", "MERIT")}`,
);

test("each student is graded on the constants of their id, and the link has none that only an answer uses", async () => {
  const link = forStudents(parse, VARYING).exercise;
  expect(currentTask(link).constants).toBe("MERIT = 70 | 75 | 80");
  const names = [0, 1, 2].map(
    (variant) =>
      [..."abcdefghijklmnop"].find((name) => variantFor(currentTask(VARYING), `id-${name}`) === variant) ??
      "",
  );
  const theirs = forStudentId(link, ` ID-${names[1]}`);
  expect([currentTask(theirs).text, sourceOf(currentTask(theirs))]).toEqual([
    "A merit is 75 or more.",
    expect.stringMatching(/^MERIT = 75\n/),
  ]);
  expect(isCorrection(link, theirs)).toBe(false);
  const work = { tests: testsOf('assert grade(75) == "merit"'), answers: { 2: "35" } };
  expect(await rowsOf(VARYING, sent(theirs, names[1], work), sent(theirs, names[0], work))).toMatchObject([
    { points: 2, note: "" },
    { points: 0, note: expect.stringContaining("has other code") },
  ]);
});

test("an id's variant stays the same in every release", () => {
  expect(
    ["1001", "1002", "1003", "1004", "ab12"].map((id) =>
      variantFor({ ...currentTask(VARYING), id: "t" }, id),
    ),
  ).toEqual([2, 1, 2, 0, 1]);
});

test("each variant is checked against the solution", async () => {
  const review = (tests: string, constants = currentTask(VARYING).constants) =>
    reviewTask({ sandbox, parse } as never, { ...currentTask(VARYING), constants }, { tests, answers: {} });
  expect((await review(THOROUGH)).problem).toBe("With MERIT = 75, GAP = 35: Your solution falls short.");
  expect(
    (await review(testsOf('from grades import MERIT\nassert grade(MERIT) == "merit"'))).problem,
  ).toBeUndefined();
  expect((await review(THOROUGH, "LIMIT = 1 | 2")).problem).toMatch(/has no line LIMIT/);
});

test("a bare file gets the constants that fit it, and the lecturer's tests keep their own", async () => {
  const source = sourceOf(currentTask(VARYING));
  const task = {
    ...currentTask(VARYING),
    mode: "code",
    starterSource: "",
    goals: goalsOf({ kind: "suite" }),
  };
  const tests = `from grades import MERIT, grade\n\ndef test_a():\n    assert grade(MERIT) != grade(MERIT - 1)\n`;
  const exercise = { ...VARYING, tasks: [task], work: { [task.id]: { tests, answers: {} } } } as never;
  const rows = await rowsOf(
    exercise,
    ...["70", "75", "80", "50"].map((limit) => ({
      file: limit,
      files: [{ path: "grades.py", text: source.replace("70", limit) }],
    })),
  );
  expect(rows).toMatchObject([
    { points: 1, note: expect.stringContaining("MERIT = 70") },
    { points: 1, note: expect.stringContaining("MERIT = 75") },
    { points: 1, note: expect.stringContaining("MERIT = 80") },
    { points: 0 },
  ]);
});
