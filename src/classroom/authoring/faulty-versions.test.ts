import { expect, test } from "vitest";
import { exerciseWith, GOALS, GRADES, THOROUGH } from "../../../test/classroom";
import { fixture, parse, sandbox } from "../../../test/core";
import { CHANNEL, exposing, netExercise } from "../../../test/net-exercise";
import { BUILT_IN_RACES } from "../../examples/races";
import { openTask, settle } from "../../workspace/exercises/exercise";
import { gradeAll } from "../grading/grade";
import { markTask } from "../marking/mark-task";
import { currentTask, type Exercise, withTask } from "../schema";
import { sourceOf } from "../task";
import { taskCodeOf } from "../task-code";
import { merge } from "./changes";
import { isStale, versionsOf } from "./faulty-versions";
import { checkVersions } from "./version-check";

const goals = GOALS.filter(({ kind }) => kind === "faults");
const FROM_71 = GRADES.replace("70", "71");

function grading(exercise: Exercise) {
  return gradeAll(exercise, [], { parse, sandboxes: [sandbox] });
}

function withVersions(...texts: string[]): Exercise {
  return exerciseWith({ goals, faults: texts.map((text, index) => ({ name: `v${index + 1}`, text })) });
}

/** As when the author types in the source. */
function edited(exercise: Exercise, text: string): Exercise {
  const workspace = openTask(exercise, 0);
  const files = workspace.files.map((file) => (file.path === "grades.py" ? { ...file, text } : file));
  return settle({ ...workspace, files });
}

test("versions that share an edit which the source lacks stop the grading, by name", async () => {
  await expect(grading(settle(JSON.parse(fixture("classroom/stale-faults.pathwise.json"))))).rejects.toThrow(
    'Shipping cannot be graded. The faulty versions "HIDDEN heavy from 10" and "HIDDEN express adds 5" seem stale',
  );
});

test("an edit to the source makes its versions stale, until it is taken back", async () => {
  const stale = edited(withVersions(FROM_71), GRADES.replace("40", "50"));
  await expect(grading(stale)).rejects.toThrow('The faulty version "v1" is stale: grades.py has been edited');
  expect(await grading(edited(stale, GRADES))).toEqual([]);
});

test("comments, docstrings and layout are no edit", async () => {
  const text = `"""Marks."""\n${GRADES.replace("if mark < 40:", "if  mark<40:  # low\n").replaceAll("    ", "\t")}`;
  expect(await grading(edited(withVersions(FROM_71), text.replace('"pass"', "'pass'")))).toEqual([]);
});

test("a version that was stale when it was stored stays so through an edit and its undoing", () => {
  const stale = withVersions(FROM_71.replace("40", "50"));
  const again = edited(edited(stale, `${GRADES}# note\n`), GRADES);
  expect(versionsOf(currentTask(again)).map(isStale)).toEqual([true]);
});

test("removing one of two stale versions leaves the other stale", async () => {
  const exercise = settle(JSON.parse(fixture("classroom/stale-faults.pathwise.json")));
  const task = currentTask(exercise);
  const faults = [
    task.faults[1],
    { name: "new", text: sourceOf(task).replace("5", "6"), base: sourceOf(task) },
  ];
  await expect(grading(withTask(exercise, { ...task, faults }))).rejects.toThrow(
    '"HIDDEN express adds 5" seems stale',
  );
});

test.each([
  ["change one comparison in two ways", [GRADES.replace(">= 70", "> 71"), GRADES.replace(">= 70", "> 68")]],
  ["swap two results", [GRADES.replace(/fail|merit/g, (word) => (word === "fail" ? "merit" : "fail"))]],
  [
    "lack the annotations",
    [FROM_71, GRADES.replace("40", "41")].map((text) => text.replace(": int) -> str", ")")),
  ],
  ["lack a branch", [GRADES.replace(/ +if mark >= 70:\n.*\n/, "")]],
  ["have two faults, and one", [FROM_71.replace("40", "41"), GRADES.replace('"pass"', "None")]],
])("versions that %s are not taken for stale", async (_, texts) => {
  expect(await grading(withVersions(...texts))).toEqual([]);
});

test.each([
  [[], "Add a faulty version."],
  [[`${GRADES}# fault\n`], '"v1" is the same as the source.'],
  [[GRADES.replace("def grade", "def mark_of")], '"v1" has no grade'],
  [[GRADES.replace("(mark: int", "(mark: int, resit")], "grade has other parameters"],
  [[`${GRADES}    (`], '"v1", grades.py cannot be loaded. Syntax error'],
])("versions that cannot be caught fairly stop the grading: %j", async (texts, cause) => {
  await expect(grading(withVersions(...texts))).rejects.toThrow(cause);
});

test("a version that raises as it is imported stops the grading", async () => {
  await expect(grading(withVersions(FROM_71, `import gone\n${GRADES}`))).rejects.toThrow(
    '"v2" cannot be imported, and a failed import is no catch.',
  );
});

test("a test file that fails as it is imported has caught nothing", async () => {
  const task = currentTask(withVersions(FROM_71));
  const tests = `${THOROUGH}\nassert grade(70) == "merit"\n`;
  const { marks } = await markTask({ sandbox, task, code: taskCodeOf(parse, task) }, { tests, answers: {} });
  expect(marks).toMatchObject([
    { share: 0, shortfalls: [{ text: expect.stringContaining("cannot be imported") }] },
  ]);
});

test("an edit is carried into a version, unless both change one place", () => {
  const edit = (text: string) =>
    `# Marks\n${text.replace("def grade", "def band").replace("< 40", "< 50 or late")}`;
  expect(merge(GRADES, edit(GRADES), FROM_71)).toBe(edit(FROM_71));
  const shorter = GRADES.replace(/ +if mark >= 70:\n.*\n/, "");
  expect(merge(GRADES, edit(GRADES), shorter)).toBe(edit(shorter));
  expect(merge(GRADES, GRADES.replace("70", "75"), FROM_71)).toBeUndefined();
});

test("an edit to a net's subject makes its faulty versions stale", async () => {
  const workspace = openTask(netExercise(CHANNEL, [exposing("early-end")]), 0);
  const [subject] = CHANNEL.races.files;
  const files = [{ ...subject, text: subject.text.replace("def close", "def shut") }];
  const documents = [{ ...CHANNEL, races: { ...CHANNEL.races, files } }];
  await expect(grading(settle({ ...workspace, nets: { documents, open: 0 } }))).rejects.toThrow(
    /is stale: channel.py has been edited/,
  );
});

test("no built-in fault of a net is refused, beside the others or alone", () => {
  const { variants } = BUILT_IN_RACES.find(({ name }) => name === "channel");
  const task = currentTask(
    netExercise(
      CHANNEL,
      variants.map(({ name }) => exposing(name)),
    ),
  );
  for (const goal of task.goals)
    for (const goals of [task.goals, [goal]])
      expect(
        checkVersions({ task: { ...task, goals }, code: taskCodeOf(parse, task), sandbox }, goal.id),
      ).toBeUndefined();
});
