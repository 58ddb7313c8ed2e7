import { currentTask, hasExercise, testsPathOfTask, withWork, workOn } from "../../../classroom/exercise";
import { basisOf, type Mark, needsTests, pointsFor, sumOfPoints } from "../../../classroom/goals";
import { isDeferred, markTask } from "../../../classroom/marking";
import { subjectOf } from "../../../classroom/subject";
import { markWritten } from "../../../classroom/written";
import { withFile } from "../../../judge/project";
import type { Answer, Exercise, Goal, StoredMark, Task, Work } from "../../../workspace/exercise-schema";
import { revisionOf } from "../../../workspace/schema";
import { afterEachRun, run, showStatus } from "../../state/jobs";
import { notify, showError } from "../../state/messages";
import { parse } from "../../state/parser";
import { sandbox } from "../../state/python";
import { currentWorkspace } from "../../state/workspace";
import { changeExercise, currentExercise } from "../exercise-state";

/** Only if it is of the tests or the answer as they now stand. */
export function freshMark(goal: Goal, work: Work): StoredMark | undefined {
  const mark = work.marks[goal.id];
  return mark?.basis === basisOf(goal, work) ? mark : undefined;
}

export function goalsInView(task: Task): Goal[] {
  return task.goals.filter((goal) => !isDeferred(goal, task));
}

export function pointsSoFar(exercise: Exercise): number {
  return sumOfPoints(
    exercise.tasks.flatMap((task) =>
      task.goals.map((goal) => pointsFor(goal, freshMark(goal, workOn(exercise, task))?.share ?? 0)),
    ),
  );
}

function keepMark(task: Task, goal: Goal, marked: Work, { share, summary, hint }: Mark): void {
  const mark = { share, summary, hint, basis: basisOf(goal, marked) };
  changeExercise((exercise) =>
    withWork(exercise, task, { marks: { ...workOn(exercise, task).marks, [goal.id]: mark } }),
  );
}

export function answer(goal: Goal, given: Answer): void {
  changeExercise((exercise, task) =>
    withWork(exercise, task, { answers: { ...workOn(exercise, task).answers, [goal.id]: given } }),
  );
}

export function checkAnswers(goals: Goal[]): void {
  const exercise = currentExercise();
  const task = currentTask(exercise);
  const [work, subject] = [workOn(exercise, task), subjectOf(parse, task)];
  try {
    for (const goal of goals)
      if (!needsTests(goal)) keepMark(task, goal, work, markWritten(goal, subject, work.answers[goal.id]));
  } catch (error) {
    showError(error);
  }
}

export async function checkWork(): Promise<void> {
  const { goals } = currentTask(currentExercise());
  checkAnswers(goals);
  if (goals.some(needsTests)) await run();
}

afterEachRun(async (results, signal) => {
  const workspace = currentWorkspace();
  if (!hasExercise(workspace) || workspace.exercise.isAuthor) return;
  const exercise = currentExercise();
  const whole = currentTask(exercise);
  const task = { ...whole, goals: goalsInView(whole).filter(needsTests) };
  if (task.goals.length === 0) return;
  showStatus("Checking the goals");
  const work = workOn(exercise, task);
  const ownRevision = revisionOf(withFile(task.files, testsPathOfTask(task), work.tests));
  const isOfTask = results.source === task.source && results.revision === ownRevision;
  const { marks, problem, uncounted } = await markTask(sandbox, task, subjectOf(parse, task), work, {
    signal,
    run: isOfTask ? results.run : undefined,
  });
  for (const [index, goal] of task.goals.entries())
    if (marks[index]) keepMark(task, goal, work, marks[index]);
  if (problem) showError(problem);
  const more = uncounted.length > 1 ? ` Nor do ${uncounted.length - 1} more.` : "";
  if (uncounted[0]) notify(`${uncounted[0]}${more.replace("do 1 more", "does one more")}`);
});
