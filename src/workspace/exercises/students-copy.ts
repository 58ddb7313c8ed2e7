import { CannotRun } from "../../base/errors";
import { versionsOf } from "../../classroom/authoring/faulty-versions";
import { givenFiles, givenModules } from "../../classroom/authoring/given-files";
import { outlineOf } from "../../classroom/authoring/outline";
import { canBeSource, isTestFile } from "../../classroom/authoring/task-source";
import { type Goal, isOnOwnCode, isWritten, kindOf, needsTests } from "../../classroom/goals/kinds";
import { firstSourceOf, HIDDEN_BODY, withSource } from "../../classroom/modes";
import { taskNetOf } from "../../classroom/nets/documents";
import { type Exercise, type Task, taskTitle, withSuite, workOn } from "../../classroom/schema";
import { sourceOf, testsPathOfTask } from "../../classroom/task";
import { codeOf } from "../../classroom/tokens";
import { constantsOf } from "../../classroom/variants";
import { findFunction } from "../../paths/syntax/functions";
import type { ParsePython } from "../../paths/syntax/parser";
import { withFiles } from "../../project/project";
import { type ExerciseWorkspace, NO_CODE, openTask } from "./exercise";

// The students' copy is built from the parts that they need, so that nothing else of the author's can reach it.

const LEAST_SECRET = 30;

interface Secret {
  what: string;
  isIn: (text: string) => boolean;
}

/** Whether the link holds the right code, on show or out of sight. */
function holdsRightCode({ mode, runsInPage }: Task, isPractice: boolean): boolean {
  return !mode || isPractice || (mode === "black-box" && runsInPage === true);
}

/** What stands in the students' source editor. */
export function shownSourceOf(parse: ParsePython, task: Task): string {
  if (task.mode !== "black-box") return task.mode ? firstSourceOf(task) : sourceOf(task);
  const varying = constantsOf(task).map(({ name }) => name);
  return outlineOf(parse, sourceOf(task), HIDDEN_BODY, varying);
}

function codeForStudents(
  parse: ParsePython,
  task: Task,
  isPractice: boolean,
): Partial<Task> & Pick<Task, "files" | "source" | "starter"> {
  const { net, source, starter, mode } = task;
  if (net) {
    const races = net.races && { ...net.races, files: net.races.files && givenModules(parse, task, net) };
    return { files: NO_CODE.files, source: NO_CODE.source, starter: "", net: taskNetOf({ ...net, races }) };
  }
  const [shown, hasRight] = [withSource(task, shownSourceOf(parse, task)), holdsRightCode(task, isPractice)];
  const files = withFiles(mode && hasRight ? givenFiles(parse, task) : [], givenFiles(parse, shown));
  return {
    ...{ files, source, function: task.function, starter },
    ...(mode && { mode, lockedSource: mode === "black-box" }),
    ...(mode === "black-box" && { hideGenerators: true, hideAnswers: true }),
    ...(mode && hasRight && { hiddenSource: sourceOf(task) }),
    ...(hasRight &&
      task.showsFaults && {
        showsFaults: true,
        faults: task.faults?.map(({ name, text }) => ({ name, text })),
      }),
    ...(isPractice && task.suite !== undefined && { suite: task.suite }),
  };
}

function goalForStudents(goal: Goal, task: Task, isPractice: boolean): Goal {
  const { forStudents, withoutAnswers, isMarkedByHand, needs } = kindOf(goal);
  const lacksCode = needs === "code" && !isOnOwnCode(goal, task) && !holdsRightCode(task, isPractice);
  const isWithheld = isMarkedByHand || lacksCode || (!isPractice && (isWritten(goal) || withoutAnswers));
  const given = forStudents?.(goal) ?? goal;
  // A waiver names a path or a mutant of the right code.
  const waivers = "waived" in goal && task.mode && !holdsRightCode(task, isPractice) && { waived: [] };
  return { ...given, ...waivers, ...(isWithheld && { ...withoutAnswers?.(goal), isWithheld: true }) } as Goal;
}

function taskForStudents(parse: ParsePython, exercise: Exercise, own: Task): Task {
  const [task, isPractice] = [withSuite(own, workOn(exercise, own)), exercise.isPractice === true];
  const { id, title, text, hints, criterion, split, lockedSource, hideGenerators, hideAnswers } = task;
  const given: Task = {
    ...{ id, title, text, hints, criterion, split, lockedSource, hideGenerators, hideAnswers },
    ...codeForStudents(parse, task, isPractice),
    goals: task.goals.map((goal) => goalForStudents(goal, task, isPractice)),
  };
  // A constant that only an answer uses is an answer.
  const words = new Set(JSON.stringify(given).replace(/\\./g, " ").match(/\w+/g));
  const constants = constantsOf(task).flatMap(({ name, line }) => (words.has(name) ? line : []));
  return constants.length > 0 ? { ...given, constants: constants.join("\n") } : given;
}

/** Drops layout and comment signs, since code that is indented, quoted or commented out can still be read. */
function normalised(text: string): string {
  return text.replace(/[\s#]/g, "").replaceAll("'", '"');
}

function squeezed(code: string): string {
  return normalised(codeOf(code).replace(/\n\d*/g, ""));
}

function solutionOf(parse: ParsePython, exercise: Exercise, task: Task, title: string): Secret[] {
  if (!task.goals.some((goal) => needsTests(goal) || goal.kind === "suite")) return [];
  const tests = parse(workOn(exercise, task).tests)
    .functions.filter(({ shortName }) => shortName.startsWith("test"))
    .map(({ node }) => node.text);
  const hasAll = (text: string, read: (text: string) => string): boolean => {
    const whole = read(text);
    return tests.every((test) => whole.includes(read(test)));
  };
  const isIn = (text: string): boolean => hasAll(text, normalised) || hasAll(text, squeezed);
  return tests.length > 0 ? [{ what: `your whole solution to ${title}`, isIn }] : [];
}

/** Where students do not get the right code: its function's body, unless that is too short to be told from other text. */
function rightCodeOf(parse: ParsePython, task: Task, title: string): Secret[] {
  const focal = task.mode && findFunction(parse(sourceOf(task)).functions, task.function);
  const body = focal ? squeezed(focal.node.childForFieldName("body")?.text ?? "") : "";
  const isIn = (text: string): boolean => squeezed(text).includes(body) || normalised(text).includes(body);
  // Code with a bug may hold all of the right code, and more.
  const isGiven =
    task.mode === "code" &&
    codeOf(firstSourceOf(task)) !== codeOf(sourceOf(task)) &&
    isIn(firstSourceOf(task));
  return body.length < LEAST_SECRET || isGiven ? [] : [{ what: `the right code of ${title}`, isIn }];
}

function hiddenVersionsOf(task: Task, title: string): Secret[] {
  return versionsOf(task)
    .filter(({ isHidden, text, right, base = right }) => isHidden && codeOf(text) !== codeOf(base))
    .map(({ name, text: hidden, right }) => {
      const [code, quoted] = [codeOf(hidden), normalised(hidden)];
      // A version that only lacks the source's last lines is a part of the source.
      const isDistinct = !normalised(right).includes(quoted);
      return {
        what: `the hidden version "${name}" of ${title}`,
        isIn: (text) => codeOf(text) === code || (isDistinct && normalised(text).includes(quoted)),
      };
    });
}

/** Each text that students get with a task, and what its author calls it. */
function textsOf(task: Task): [string, string][] {
  const { adapter = "", files: modules = [] } = task.net?.races ?? {};
  return [
    ["The test file that students start with", task.starter],
    ["The task's text", task.text],
    ...task.hints.map((hint, index): [string, string] => [`Hint ${index + 1}`, hint]),
    ["The adapter", adapter],
    ...[...task.files, ...modules].map(({ path, text }): [string, string] => [path, text]),
    ...versionsOf({ ...task, faults: undefined }).map(({ name, text }): [string, string] => [
      `The faulty version "${name}"`,
      text,
    ]),
  ];
}

/** For each task, why it must not go to students as it is: its author has put a secret where they will read it. */
export function leaksOf(parse: ParsePython, exercise: Exercise): (string | undefined)[] {
  const secrets = exercise.tasks.flatMap((task, index) => [
    ...solutionOf(parse, exercise, task, taskTitle(exercise, index)),
    ...hiddenVersionsOf(task, taskTitle(exercise, index)),
    ...rightCodeOf(parse, task, taskTitle(exercise, index)),
  ]);
  const solutionPaths = new Set(exercise.tasks.map(testsPathOfTask));
  return exercise.tasks.map((own) => {
    const task = taskForStudents(parse, exercise, own);
    const source = task.files.find(({ path }) => path === task.source);
    if (source && (isTestFile(source) || solutionPaths.has(source.path)))
      return `${source.path} is a test file, which students must not get. Open the code that the task is about.`;
    // After a removal, any file that is left may have become the source. A question can be about any.
    if (!task.net && task.goals.some((goal) => kindOf(goal).needs !== "nothing") && !canBeSource(parse, task))
      return `${task.source} has no function to test. Open the code that the task is about.`;
    for (const [place, text] of textsOf(task)) {
      const secret = secrets.find(({ isIn }) => isIn(text));
      if (secret) return `${place} holds ${secret.what}, which students must not get.`;
    }
    return undefined;
  });
}

/** What the students' link holds. It throws `CannotRun` if that would give away a solution or a hidden version. */
export function forStudents(parse: ParsePython, exercise: Exercise): ExerciseWorkspace {
  for (const [index, leak] of leaksOf(parse, exercise).entries())
    if (leak) throw new CannotRun(`${taskTitle(exercise, index)} cannot be shared. ${leak}`);
  const { id, title, isPractice } = exercise;
  const tasks = exercise.tasks.map((task) => taskForStudents(parse, exercise, task));
  return openTask({ id, title, tasks, current: 0, work: {}, ...(isPractice && { isPractice }) }, 0);
}
