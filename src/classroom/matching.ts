import { baseName } from "../base/file-paths";
import type { Exercise, Goal, Task, Work } from "../workspace/exercise-schema";
import { nameFields } from "../workspace/json";
import { taskTitle, testsPathOfTask, titleOf, workOn } from "./exercise";
import { isWritten } from "./goals";
import type { HandIn } from "./hand-ins";
import type { MarkedWork } from "./marking";
import { sourceOf } from "./subject";

// Finds in a hand-in the work on each of the exercise's tasks, and says where the two do not fit.

const NO_WORK = { tests: "", answers: {} };

function isBareFileFor({ tasks }: Exercise, task: Task, file: string): boolean {
  return tasks.length === 1 || file.includes(baseName(testsPathOfTask(task)).slice(0, -3));
}

function copyOf({ tasks }: Exercise, task: Task): Task | undefined {
  return tasks.find(({ id }) => id === task.id);
}

/** An option is picked by its place, which moves when the author removes another. */
export function answersFor(task: Task, theirs: Task, answers: Work["answers"]): Work["answers"] {
  const moved = task.goals.flatMap((goal) => {
    const asked = theirs.goals.find(({ id }) => id === goal.id);
    const answer = answers[goal.id];
    if (goal.kind !== "choice" || asked?.kind !== "choice" || !answer) return [];
    const picked = asked.options[Number(answer)]?.text;
    const place = goal.options.findIndex(({ text }) => text === picked);
    // With as many options as before, one that is not found has only been reworded.
    const isKept =
      goal.options[Number(answer)]?.text === picked ||
      (place < 0 && goal.options.length >= asked.options.length);
    return isKept ? [] : [[goal.id, `${place}`]];
  });
  return { ...answers, ...Object.fromEntries(moved) };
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

/** What gives an answer its meaning. An option is picked by its place. */
function questionOf(goal: Goal): string {
  const options = goal.kind === "choice" ? goal.options.map(({ text }) => text) : [];
  return JSON.stringify([goal.id, goal.kind, "criterion" in goal && goal.criterion, options]);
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
export function doubtsAbout(exercise: Exercise, handIn: HandIn): string[] {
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
  const { unknown = [] } = handIn;
  if (unknown.length === 0) return changes;
  return [`Left out, as only a newer Pathwise can read them: ${nameFields(unknown)}.`, ...changes];
}
