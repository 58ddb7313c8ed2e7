import { CannotRun } from "../../base/errors";
import { versionsOf } from "../../classroom/authoring/faulty-versions";
import { givenFiles, givenModules } from "../../classroom/authoring/given-files";
import { canBeSource, isTestFile } from "../../classroom/authoring/task-source";
import { kindOf, needsTests } from "../../classroom/goals/kinds";
import { taskNetOf } from "../../classroom/nets/documents";
import { type Exercise, type Task, taskTitle, workOn } from "../../classroom/schema";
import { testsPathOfTask } from "../../classroom/task";
import { codeOf } from "../../classroom/tokens";
import type { ParsePython } from "../../paths/syntax/parser";
import { type ExerciseWorkspace, NO_CODE, openTask } from "./exercise";

// The students' copy is built from the parts that they need, so that nothing else of the author's can reach it.

interface Secret {
  what: string;
  isIn: (text: string) => boolean;
}

function codeForStudents(
  parse: ParsePython,
  task: Task,
): Pick<Task, "files" | "source" | "starter" | "function" | "net"> {
  const { net, source, starter } = task;
  if (!net) return { files: givenFiles(parse, task), source, function: task.function, starter };
  const races = net.races && { ...net.races, files: net.races.files && givenModules(parse, task, net) };
  return { files: NO_CODE.files, source: NO_CODE.source, starter: "", net: taskNetOf({ ...net, races }) };
}

function taskForStudents(parse: ParsePython, task: Task): Task {
  const { id, title, text, hints, criterion, split, lockedSource, hideGenerators, hideAnswers } = task;
  return {
    ...{ id, title, text, hints, criterion, split, lockedSource, hideGenerators, hideAnswers },
    ...codeForStudents(parse, task),
    goals: task.goals.map((goal) => kindOf(goal).forStudents?.(goal) ?? goal),
  };
}

/** Drops layout and comment signs, since code that is indented, quoted or commented out can still be read. */
function normalised(text: string): string {
  return text.replace(/[\s#]/g, "").replaceAll("'", '"');
}

function solutionOf(parse: ParsePython, exercise: Exercise, task: Task, title: string): Secret[] {
  if (!task.goals.some(needsTests)) return [];
  const tests = parse(workOn(exercise, task).tests)
    .functions.filter(({ shortName }) => shortName.startsWith("test"))
    .map(({ node }) => node.text);
  const hasAll = (text: string, read: (text: string) => string): boolean => {
    const whole = read(text);
    return tests.every((test) => whole.includes(read(test)));
  };
  const withoutComments = (text: string): string => normalised(codeOf(text).replace(/\n\d*/g, ""));
  const isIn = (text: string): boolean => hasAll(text, normalised) || hasAll(text, withoutComments);
  return tests.length > 0 ? [{ what: `your whole solution to ${title}`, isIn }] : [];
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
    ...versionsOf(task).map(({ name, text }): [string, string] => [`The faulty version "${name}"`, text]),
  ];
}

/** For each task, why it must not go to students as it is: its author has put a secret where they will read it. */
export function leaksOf(parse: ParsePython, exercise: Exercise): (string | undefined)[] {
  const secrets = exercise.tasks.flatMap((task, index) => [
    ...solutionOf(parse, exercise, task, taskTitle(exercise, index)),
    ...hiddenVersionsOf(task, taskTitle(exercise, index)),
  ]);
  const solutionPaths = new Set(exercise.tasks.map(testsPathOfTask));
  return exercise.tasks.map((own) => {
    const task = taskForStudents(parse, own);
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
  const { id, title } = exercise;
  const tasks = exercise.tasks.map((task) => taskForStudents(parse, task));
  return openTask({ id, title, tasks, current: 0, work: {} }, 0);
}
