import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { GRADES, THOROUGH } from "../../../../test/classroom";
import { fixture } from "../../../../test/core";
import { blackBox, bugToFix } from "../../../../test/course";
import { withBases } from "../../../classroom/authoring/faulty-versions";
import { workOn } from "../../../classroom/schema";
import { bytesOf } from "../../../project/file-bytes";
import { readDropped } from "../../intake";
import { type ExerciseWorkspace, openTask, settle } from "../exercise";
import { readExerciseFolder } from "./read";
import { writeExerciseFolder } from "./write";

const STORED = readdirSync("fixtures", { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".pathwise.json"))
  .map((path): [string, ExerciseWorkspace] => [path, JSON.parse(fixture(path))])
  .filter(([, { exercise }]) => exercise?.isAuthor);

const unpacked = (workspace: ExerciseWorkspace) =>
  writeExerciseFolder(workspace).map((file) => ({ path: file.path, bytes: bytesOf(file) }));

function contentOf(workspace: ExerciseWorkspace) {
  const exercise = workspace.exercise.tasks.reduce(
    (each, _, index) => settle(openTask(each, index)),
    settle(workspace),
  );
  const tasks = exercise.tasks.map((task) => ({ ...task, ...withBases(task), work: workOn(exercise, task) }));
  return { ...exercise, tasks, work: undefined, current: 0, packages: workspace.packages };
}

test.each([
  ...STORED,
  ["a black box", openTask(blackBox(), 0)],
  ["a bug", openTask(bugToFix(), 0)],
] as typeof STORED)("nothing of %s is lost either way", (_, workspace) => {
  const back = readExerciseFolder(unpacked(workspace)).workspace;
  expect(contentOf(back)).toEqual(contentOf(workspace));
  expect(writeExerciseFolder(back)).toEqual(writeExerciseFolder(workspace));
});

const SETTINGS = `title: 2027
id: week-1
tasks:
  - folder: grades
    function: grade
    goals:
      - kind: number
        question: How many?
        answer: 0.50
      - kind: choice
        question: Is it?
        options:
          - text: True
            isRight: true
          - text: False
      - kind: faults
    faults:
      - name: Late
        file: faults/late.py
`;
const BY_HAND = {
  "exercise.yaml": SETTINGS,
  "grades/task.md": "Test it.\n",
  "grades/code/grades.py": GRADES,
  "grades/code/test_grades.py": THOROUGH,
  "grades/faults/late.py": GRADES.replace("70", "71"),
};
const dropped = (files: Record<string, string>, save = (text: string) => Buffer.from(text)) =>
  Object.entries(files).map(([path, text]) => ({ path: `week/${path}`, bytes: save(text) }));

test("a folder that was written by hand is dropped on the page, however its files were saved", async () => {
  const intake = await readDropped(dropped(BY_HAND));
  expect(intake).toMatchObject({
    workspace: {
      exercise: {
        title: "2027",
        tasks: [
          {
            text: "Test it.",
            source: "grades.py",
            goals: [
              { answer: "0.50", points: 1 },
              { right: 0, options: [{ text: "True" }, { text: "False" }] },
              { id: "3" },
            ],
          },
        ],
      },
    },
  });
  expect(
    await readDropped(dropped(BY_HAND, (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`))),
  ).toEqual(intake);
  expect(await readDropped(dropped(BY_HAND, (text) => Buffer.from(`\ufeff${text}`, "utf16le")))).toEqual(
    intake,
  );
});

test("a file that would be passed over is named", () => {
  const { "grades/code/test_grades.py": tests, ...rest } = BY_HAND;
  expect(() => readExerciseFolder(dropped({ ...rest, "grades/code/test_marks.py": tests }))).toThrow(
    /test_marks.py is not used: .* test_grades.py/,
  );
  expect(() => readExerciseFolder(dropped({ ...BY_HAND, "grades/faults/b.py": GRADES }))).toThrow(
    /line 17: grades\/faults\/b.py is not listed/,
  );
});

test.each([
  ["kind: number", "kind: numeral", /^exercise.yaml, line 7: kind must be one of model, /],
  ["answer: 0.50", "anwser: 0.50", /^exercise.yaml, line 9: There is no setting anwser/],
  ["answer: 0.50", "points: many", /^exercise.yaml, line 9: points must be a number/],
  ["How many?", "Say: how many?", /^exercise.yaml, line 8: .*in quotes/],
  ["isRight: true", "isright: true", /^exercise.yaml, line 14: There is no setting isright/],
  ["kind: faults", "kind: criterion", /^exercise.yaml, line 16: criterion is missing/],
  ["kind: faults", "kind: faults\n        id: 1", /^exercise.yaml, line 17: The id 1 is taken/],
  ["late.py", "early.py", /^exercise.yaml, line 19: There is no file grades\/faults\/early.py/],
  ["late.py", "late.py\n        base: v0", /^exercise.yaml, line 20: The right code has changed/],
  ["folder: grades", "folder: marks", /^exercise.yaml, line 4: There is no file marks\/task.md/],
  ["id: week-1\n", "", /^exercise.yaml, line 1: id is missing/],
])("a slip is named by file and line: %#", (before, after, message) => {
  expect(() =>
    readExerciseFolder(dropped({ ...BY_HAND, "exercise.yaml": SETTINGS.replace(before, after) })),
  ).toThrow(message);
});
