import { describe, expect, test } from "vitest";
import { exerciseWith, GOALS, GRADES, handInOf, THOROUGH } from "../../../test/classroom";
import { fixture, parse } from "../../../test/core";
import { CHANNEL, exposing, netExercise, played } from "../../../test/net-exercise";
import { app, firstVisit, setUpPage } from "../../../test/page";
import type { Goal } from "../../classroom/goals/kinds";
import type { Exercise, Task } from "../../classroom/schema";
import { currentTask, withTask, withWork, workOn } from "../../classroom/schema";
import type { Work } from "../../classroom/task";
import { LESSONS } from "../../examples/lessons";
import { builtInRace } from "../../examples/races";
import { type ExerciseWorkspace, openTask } from "../../workspace/exercises/exercise";
import { forStudents } from "../../workspace/exercises/students-copy";
import { readWorkspace } from "../../workspace/schema";
import { changeExercise, currentExercise } from "../classroom/exercise-state";
import { messagesAtom } from "../kit/messages";
import { currentDocument, updateDocument } from "../nets/state/documents";
import { openWorkspace } from "./session";
import { currentWorkspace, textOf, writeFile } from "./workspace";

setUpPage();

const QUESTION: Goal = {
  id: "q",
  kind: "choice",
  points: 1,
  question: "?",
  options: [{ text: "A" }, { text: "B" }, { text: "C" }],
  right: 1,
};
const AUTHORED = exerciseWith({ goals: [...GOALS, QUESTION], lockedSource: false });
const LINK = forStudents(parse, AUTHORED);
const MARK = { share: 1, summary: "Right.", basis: "" };

/** Drafts are ordered by the millisecond. */
const tick = () => new Promise((resolve) => setTimeout(resolve, 2));
const tests = () => textOf(currentWorkspace(app), "test_grades.py");
const work = () => workOn(currentExercise(app), currentTask(currentExercise(app)));
const press = (label: string) =>
  app
    .get(messagesAtom)
    .notices.find(({ action }) => action?.label === label)
    .action.run();

function corrected(change: Partial<Task>, { exercise }: { exercise: Exercise } = LINK): ExerciseWorkspace {
  return openTask(withTask(exercise, { ...currentTask(exercise), ...change }), 0);
}

/** Follows the link for the first time, and does some work. */
function begin(change: Partial<Work> = {}): void {
  firstVisit();
  openWorkspace(app, LINK);
  writeFile(app, "test_grades.py", THOROUGH);
  changeExercise(app, (exercise, task) => withWork(exercise, task, change));
}

describe("following an exercise's link again", () => {
  test("opens the student's work, and a key typed at once adds to it", () => {
    begin();
    openWorkspace(app, LINK);
    writeFile(app, "test_grades.py", `${tests()}x`);
    openWorkspace(app, LINK);
    expect([tests(), app.drafts.list().length]).toEqual([`${THOROUGH}x`, 1]);
  });

  test("passes over a newer draft that holds one stray key, as the first release left them", async () => {
    const { exercise } = readWorkspace(fixture("version-1/student.pathwise.json"), "file");
    const link = openTask({ ...exercise, work: {}, student: undefined }, 0);
    const { starter } = currentTask(link.exercise);
    firstVisit();
    for (const text of [THOROUGH, `${starter}x`]) {
      await tick();
      app.drafts.save(
        undefined,
        openTask(withWork(link.exercise, currentTask(link.exercise), { tests: text }), 0),
      );
    }
    expect(textOf(link, "test_grades.py")).toBe(starter);
    openWorkspace(app, link);
    expect(tests()).toBe(THOROUGH);
  });

  test("a new attempt is the one that resumes, and the first is still offered", async () => {
    begin();
    openWorkspace(app, LINK);
    press("Start a new attempt");
    expect(tests()).toBe(currentTask(LINK.exercise).starter);
    writeFile(app, "test_grades.py", "# A second student, on the same computer");
    await tick();
    openWorkspace(app, LINK);
    expect(tests()).toBe("# A second student, on the same computer");
    press("Open that one");
    expect(tests()).toBe(THOROUGH);
  });

  test("every lesson resumes", async () => {
    for (const { load } of LESSONS) {
      const lesson = (await load()) as ExerciseWorkspace;
      firstVisit(
        openTask(withWork(lesson.exercise, currentTask(lesson.exercise), { answers: { 1: "2" } }), 0),
      );
      openWorkspace(app, lesson);
      expect([work().answers, app.drafts.list().length]).toEqual([{ 1: "2" }, 1]);
    }
  });

  test("a hand-in opens as it is, and an author's draft is never taken for an attempt", () => {
    begin();
    openWorkspace(app, handInOf(AUTHORED, "Ann", { tests: "# Ann's" }));
    expect(tests()).toBe("# Ann's");
    firstVisit(openTask(AUTHORED, 0));
    openWorkspace(app, LINK);
    expect(currentWorkspace(app)).toEqual(LINK);
  });
});

describe("a corrected link", () => {
  const fixed = [{ path: "grades.py", text: GRADES.replace("70", "75") }];

  test("gives the new task under any title, and keeps the work but not its marks", () => {
    begin({ answers: { complexity: "3" }, marks: { complexity: MARK } });
    changeExercise(app, (exercise) => ({ ...exercise, student: { name: "Ann", id: "1" } }));
    const link = corrected(
      { files: fixed, text: "New" },
      { exercise: { ...LINK.exercise, title: "Week 1, again" } },
    );
    openWorkspace(app, link);
    expect(currentExercise(app)).toMatchObject({
      title: "Week 1, again",
      tasks: link.exercise.tasks,
      student: { name: "Ann" },
    });
    expect(textOf(currentWorkspace(app), "grades.py")).toBe(fixed[0].text);
    expect(work()).toEqual({ tests: THOROUGH, answers: { complexity: "3" }, hintsShown: 0, marks: {} });
    press("Open the earlier version");
    expect([textOf(currentWorkspace(app), "grades.py"), tests()]).toEqual([GRADES, THOROUGH]);
  });

  test("keeps the marks when only the wording changed", () => {
    begin({ marks: { complexity: MARK } });
    openWorkspace(app, corrected({ text: "Reworded" }));
    expect(work().marks).toEqual({ complexity: MARK });
  });

  test("keeps a student's version of the source beside the corrected one", () => {
    begin();
    writeFile(app, "grades.py", "# mine");
    openWorkspace(app, corrected({ files: fixed }));
    expect(work().files).toEqual([{ path: "grades_2.py", text: "# mine" }, ...fixed]);
  });

  test("moves the tests to a renamed source, and replaces only a starter that is untouched", () => {
    begin();
    openWorkspace(
      app,
      corrected({ files: [{ path: "marks.py", text: GRADES }], source: "marks.py", starter: "# new" }),
    );
    expect(textOf(currentWorkspace(app), "test_marks.py")).toBe(
      THOROUGH.replace("from grades", "from marks"),
    );
    firstVisit(openTask(withWork(LINK.exercise, currentTask(LINK.exercise), { answers: { q: "1" } }), 0));
    openWorkspace(app, corrected({ starter: "# new" }));
    expect(work()).toMatchObject({ tests: "# new", answers: { q: "1" } });
  });

  test.each([
    ["B A C", "0"],
    ["A b C", "1"],
    ["A C", "-1"],
  ])("follows the picked option B when the options become %s", (texts, answer) => {
    begin({ answers: { q: "1" } });
    openWorkspace(
      app,
      corrected({ goals: [{ ...QUESTION, options: texts.split(" ").map((text) => ({ text })) }] }),
    );
    expect(work().answers.q).toBe(answer);
  });

  test("keeps the work on a task that one link lacks, for the next that has it", () => {
    begin();
    const other = { ...currentTask(LINK.exercise), id: "other" };
    openWorkspace(app, openTask({ ...LINK.exercise, tasks: [other] }, 0));
    expect(tests()).toBe(other.starter);
    openWorkspace(app, openTask({ ...LINK.exercise, tasks: [other, currentTask(LINK.exercise)] }, 0));
    expect(workOn(currentExercise(app), currentTask(LINK.exercise)).tests).toBe(THOROUGH);
  });

  test("gives the new net and its new fault, and keeps the scenarios and the student's adapter", () => {
    const [first, second] = builtInRace("channel").variants.map(({ name }) => exposing(name, { id: "g" }));
    const link = forStudents(parse, netExercise(CHANNEL, [first]));
    firstVisit(link);
    updateDocument(app, {
      races: { ...currentDocument(app).races, adapter: "# mine", scripts: [played("send")] },
    });
    const net = { ...currentTask(link.exercise).net, text: `${CHANNEL.text}\nplace added\n` };
    openWorkspace(app, corrected({ net, goals: [second] }, link));
    expect(currentDocument(app)).toMatchObject({
      text: net.text,
      races: { adapter: "# mine", scripts: [played("send")], files: [{ text: second.text }] },
    });
  });
});
