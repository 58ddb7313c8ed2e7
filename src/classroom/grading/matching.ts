import { baseName } from "../../base/file-paths";
import { type Goal, isWritten, kindOf } from "../goals/kinds";
import { type Exercise, type Task, taskTitle, titleOf, workOn } from "../schema";
import { type MarkedWork, sourceOf, testsPathOfTask, type Work } from "../task";

// Finds in a hand-in the work on each of the exercise's tasks, and says where the two do not fit.

/** A student's work, a bare test file, or why a file is neither. `unknownFields` names what only a newer release knows. */
export type HandIn = { file: string } & (
  | { exercise: Exercise; unknownFields?: string }
  | { tests: string }
  | { problem: string }
);

const NO_WORK = { tests: "", answers: {} };

function isBareFileFor({ tasks }: Exercise, task: Task, file: string): boolean {
  return tasks.length === 1 || file.includes(baseName(testsPathOfTask(task)).slice(0, -3));
}

function copyOf({ tasks }: Exercise, task: Task): Task | undefined {
  return tasks.find(({ id }) => id === task.id);
}

/** The answers to their version of a task, as answers to this one. */
export function answersFor(task: Task, theirs: Task, answers: Work["answers"]): Work["answers"] {
  const carried = task.goals.flatMap((goal) => {
    const earlier = theirs.goals.find(({ id, kind }) => id === goal.id && kind === goal.kind);
    const [answer, { carryOver }] = [answers[goal.id], kindOf(goal)];
    return carryOver && earlier && answer ? [[goal.id, carryOver(goal, earlier, `${answer}`)]] : [];
  });
  return { ...answers, ...Object.fromEntries(carried) };
}

/** Only the tests, the answers, and the runs and scenarios of a net are taken from a hand-in. */
export function workIn(exercise: Exercise, task: Task, handIn: HandIn): MarkedWork {
  if ("exercise" in handIn) {
    const theirs = copyOf(handIn.exercise, task);
    if (!theirs) return NO_WORK;
    const work = workOn(handIn.exercise, theirs);
    return { ...work, answers: answersFor(task, theirs, work.answers) };
  }
  return "tests" in handIn && isBareFileFor(exercise, task, handIn.file)
    ? { ...NO_WORK, tests: handIn.tests }
    : NO_WORK;
}

export function refusalOf(exercise: Exercise, handIn: HandIn): string | undefined {
  if ("problem" in handIn) return handIn.problem;
  if (!("exercise" in handIn) || handIn.exercise.id === exercise.id) return undefined;
  return `This is for another exercise, "${titleOf(handIn.exercise).slice(0, 80)}".`;
}

/** What gives an answer its meaning. */
function questionOf(goal: Goal): string {
  return JSON.stringify([
    goal.id,
    goal.kind,
    "criterion" in goal && goal.criterion,
    kindOf(goal).question?.(goal),
  ]);
}

function differenceOf(task: Task, theirs: Task): string | undefined {
  const codeOf = (each: Task): string => JSON.stringify([sourceOf(each), each.function, each.split]);
  if (!task.net && codeOf(task) !== codeOf(theirs)) return "other code";
  const asked = new Set(theirs.goals.map(questionOf));
  return task.goals.filter(isWritten).every((goal) => asked.has(questionOf(goal)))
    ? undefined
    : "other questions";
}

/** Why a hand-in that can be graded may still get fewer points than it deserves. */
export function warningsAbout(exercise: Exercise, handIn: HandIn): string[] {
  if (!("exercise" in handIn)) {
    const isUsed = exercise.tasks.some((task) => isBareFileFor(exercise, task, handIn.file));
    return isUsed ? [] : ["It is not named like the test file of any task, so it was not run."];
  }
  const changes = exercise.tasks.flatMap((task, index) => {
    const theirs = copyOf(handIn.exercise, task);
    if (!theirs) return `It was made from a version without ${taskTitle(exercise, index)}.`;
    const difference = differenceOf(task, theirs);
    return difference ? `Its copy of ${taskTitle(exercise, index)} has ${difference}.` : [];
  });
  if (!handIn.unknownFields) return changes;
  return [`Left out, as only a newer Pathwise can read them: ${handIn.unknownFields}.`, ...changes];
}
