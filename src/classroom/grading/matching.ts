import { baseName } from "../../base/file-paths";
import type { ProjectFile } from "../../project/project";
import { type Goal, isWritten, kindOf, needsTests } from "../goals/kinds";
import { firstSourceOf } from "../modes";
import type { Submission } from "../platforms/platform";
import type { PlatformName } from "../platforms/platforms";
import { type Exercise, type Task, taskTitle, titleOf, workOn } from "../schema";
import { type MarkedWork, sourceOf, testsPathOfTask, type Work } from "../task";

// Finds in a hand-in the work on each of the exercise's tasks, and says where the two do not fit.

/** Whose a hand-in is, as a course platform's zip says. */
export interface Origin extends Pick<Submission, "id" | "name" | "feedbackPath"> {
  platform: PlatformName;
  notes: string[];
}

/** A student's work, bare Python files, or why a file is neither. `unknownFields` names what only a newer release knows. */
export type HandIn = { file: string; origin?: Origin } & (
  | { exercise: Exercise; unknownFields?: string }
  | { files: ProjectFile[] }
  | { problem: string }
);

const NO_WORK = { tests: "", answers: {} };

/** On a sheet of several tasks, a file's name must hold that of the task's. Of several files, one so named is preferred. */
function bareWorkOn({ tasks }: Exercise, task: Task, files: ProjectFile[]): MarkedWork {
  const pick = (some: ProjectFile[], wanted: string): ProjectFile | undefined =>
    some.findLast(({ path }) => path.includes(baseName(wanted).slice(0, -3))) ??
    (tasks.length === 1 ? some.at(-1) : undefined);
  const hasTests = ({ text }: ProjectFile): boolean => /^\s*(async +)?def +test/m.test(text);
  if (task.mode !== "code")
    return {
      ...NO_WORK,
      tests: pick(files.some(hasTests) ? files.filter(hasTests) : files, testsPathOfTask(task))?.text ?? "",
    };
  const name = task.function?.split(".")[0];
  const defines = ({ text }: ProjectFile): boolean =>
    [...text.matchAll(/^(?:async +def|def|class) +(\p{IDC}+)/gmu)].some((each) => each[1] === name);
  const sources = files.some(defines)
    ? files.filter(defines)
    : files.filter((each) => !hasTests(each) || !task.goals.some(needsTests));
  const source = pick(sources, task.source);
  const tests = pick(
    files.filter((each) => each !== source && hasTests(each)),
    testsPathOfTask(task),
  );
  return {
    ...NO_WORK,
    tests: tests?.text ?? "",
    files: source && [{ path: task.source, text: source.text }],
  };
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

/** Only the tests, the answers, the source where that is the work, and the runs and scenarios of a net are taken. */
export function workIn(exercise: Exercise, task: Task, handIn: HandIn): MarkedWork {
  if ("exercise" in handIn) {
    const theirs = copyOf(handIn.exercise, task);
    if (!theirs) return NO_WORK;
    const work = workOn(handIn.exercise, theirs);
    return { ...work, answers: answersFor(task, theirs, work.answers) };
  }
  return "files" in handIn ? bareWorkOn(exercise, task, handIn.files) : NO_WORK;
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
  const shownIn = (each: Task): string =>
    task.mode === "black-box" ? "" : task.mode ? firstSourceOf(each) : sourceOf(each);
  const codeOf = (each: Task): string => JSON.stringify([shownIn(each), each.function, each.split]);
  if (!task.net && codeOf(task) !== codeOf(theirs)) return "other code";
  const asked = new Set(theirs.goals.map(questionOf));
  return task.goals.filter(isWritten).every((goal) => asked.has(questionOf(goal)))
    ? undefined
    : "other questions";
}

/** Why a hand-in that can be graded may still get fewer points than it deserves. */
export function warningsAbout(exercise: Exercise, handIn: HandIn): string[] {
  if (!("exercise" in handIn)) {
    const works = exercise.tasks.map((task) => workIn(exercise, task, handIn));
    return works.some(({ tests, files }) => tests || files)
      ? []
      : ["It is not named like the test file of any task, so it was not run."];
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
