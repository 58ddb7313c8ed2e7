import { expect, test } from "vitest";
import { exerciseWith, GOALS, testsOf } from "../../../../test/classroom";
import { parse, sandbox } from "../../../../test/core";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { markTask } from "../../../classroom/marking/mark-task";
import { currentTask, workOn } from "../../../classroom/schema";
import { taskCodeOf } from "../../../classroom/task-code";
import { forStudents } from "../../../workspace/exercises/students-copy";
import { openWorkspace } from "../../workspace/session";
import { currentWorkspace, writeFile } from "../../workspace/workspace";
import { currentExercise } from "../exercise-state";
import { causesAtom, checkWork } from "./checking";

setUpPage();

test("a student's own check gives the grader's mark and results to tests that use random", async () => {
  firstVisit(forStudents(parse, exerciseWith({ goals: GOALS.slice(0, 1) })));
  const tests = testsOf(
    'import random\nprint(random.random())\nassert grade(random.randrange(100)) == "pass"',
  );
  writeFile(app, "test_grades.py", tests);
  await checkWork(app);

  const task = currentTask(currentExercise(app));
  const graded = await markTask({ sandbox, task, code: taskCodeOf(parse, task) }, { tests, answers: {} });
  const printed = graded.run.tests[0].output;
  expect(printed).toMatch(/0\.\d+/);
  expect(currentWorkspace(app).results.run.tests[0].output).toBe(printed);
  expect(workOn(currentExercise(app), task).marks.paths.share).toBe(graded.marks[0].share);
});

test("why one student's tests earn nothing is not shown with another's work", async () => {
  const given = forStudents(parse, exerciseWith({ goals: GOALS.slice(0, 1) }));
  firstVisit(given);
  writeFile(app, "test_grades.py", testsOf("grade(1)"));
  await checkWork(app);
  expect(app.get(causesAtom)).toMatchObject([{ text: expect.stringContaining("asserts nothing") }]);

  openWorkspace(app, { ...given, exercise: { ...given.exercise, student: { name: "Bo", id: "2" } } }, true);
  expect(app.get(causesAtom)).toEqual([]);
});
