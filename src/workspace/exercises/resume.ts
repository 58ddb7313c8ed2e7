import { differingStretch } from "../../base/text/stretch";
import type { Goal } from "../../classroom/goals/kinds";
import { answersFor } from "../../classroom/grading/matching";
import { ownSourceIn, withSource } from "../../classroom/modes";
import { faultyNets, startingNet, taskNetOf, withNet } from "../../classroom/nets/documents";
import { type Exercise, type Task, workOn } from "../../classroom/schema";
import { sourceOf, type Work } from "../../classroom/task";
import { forStudentId, needsStudentId } from "../../classroom/variants";
import { describeProject, type ProjectFile, withFiles } from "../../project/project";
import { withModuleRenamed } from "../../project/renaming";
import { filesDigest, type Workspace } from "../schema";
import { diff, isEqual } from "../undo/change";
import { revert } from "../undo/revert";
import { type ExerciseWorkspace, hasExercise, openTask, settle, withSideWork } from "./exercise";

// A student comes back to an exercise by its link, which the lecturer may have corrected meanwhile.

/** An attempt with fewer characters than this is only a stray key or click. */
const LEAST_WORK = 20;

function textsOf({ tests, files = [], net }: Work): string {
  const code = [...files, ...(net?.races?.files ?? [])].map(({ text }) => text);
  return [tests, ...code, net?.text, net?.races?.adapter].join("");
}

/** Roughly how many characters the student has put into a task. */
function amountOn(exercise: Exercise, task: Task): number {
  const work = workOn(exercise, task);
  const given = {
    tests: task.starter,
    files: work.files && task.files,
    net: work.net && task.net && startingNet(task.net, task),
  };
  const { added, removed } = differingStretch(textsOf({ ...work, ...given }), textsOf(work));
  const steps = [...(work.net?.runs ?? []), ...(work.net?.races?.scripts ?? [])].flatMap((run) => run.steps);
  const entered = [...Object.values(work.answers).flat(), ...steps.map(({ transition }) => transition)];
  return (added.length || Math.min(1, removed.length)) + entered.join("").length;
}

function amountOfWork(workspace: ExerciseWorkspace): number {
  const exercise = settle(workspace);
  return exercise.tasks.reduce((sum, task) => sum + amountOn(exercise, task), 0);
}

/** Whether this is an exercise as it is given out, and not somebody's work on it. */
export function isBlankExercise(workspace: Workspace): workspace is ExerciseWorkspace {
  if (!hasExercise(workspace) || workspace.exercise.isAuthor || workspace.exercise.student) return false;
  return amountOfWork(workspace) === 0;
}

export function isAttemptAt({ id }: Exercise, workspace: Workspace): workspace is ExerciseWorkspace {
  return workspace.exercise?.id === id && !workspace.exercise.isAuthor;
}

/** Of attempts listed newest first, the newest that holds real work, or else the fullest. */
export function attemptToResume<T extends { workspace: ExerciseWorkspace }>(attempts: T[]): T | undefined {
  const amounts = attempts.map(({ workspace }) => Math.min(LEAST_WORK, amountOfWork(workspace)));
  return attempts[amounts.indexOf(Math.max(...amounts))];
}

function testsFor(old: Task, task: Task, { tests }: Work): string {
  if (tests === old.starter) return task.starter;
  const moduleOf = ({ files, source }: Task): string => describeProject(files, source).module;
  return moduleOf(old) === moduleOf(task) ? tests : withModuleRenamed(tests, moduleOf(old), moduleOf(task));
}

function withSourceKept(old: Task, task: Task, work: Work): ProjectFile[] {
  const own = ownSourceIn(work, old);
  const others = work.files?.filter(({ path }) => !old.files.some((file) => file.path === path)) ?? [];
  return withFiles(others, own === sourceOf(old) ? task.files : withSource(task, own).files);
}

/** A file that both have changed is the lecturer's, and the student's version stays beside it. */
function filesFor(old: Task, task: Task, work: Work): ProjectFile[] | undefined {
  if (!work.files) return undefined;
  const merged = revert(diff(work.files, old.files), task.files).value;
  // Where the code is the work, it stays in place, and is what gets marked.
  const files = task.mode === "code" ? withSourceKept(old, task, work) : merged;
  return filesDigest(files) === filesDigest(task.files) ? undefined : files;
}

/** Runs and scenarios stay. So do the student's edits, unless the lecturer has changed the same text. */
function netFor(old: Task, task: Task, { net: own }: Work): Work["net"] {
  if (!own || !old.net || !task.net) return own;
  const versions = [old.net, ...faultyNets(old.net, old)];
  const begun =
    versions.find(({ races }) => isEqual(races?.files, own.races?.files)) ?? startingNet(old.net, old);
  const given = taskNetOf(startingNet(task.net, task));
  const { value, overwrites } = revert(diff(taskNetOf(own), taskNetOf(begun)), given);
  const next = withNet(own, overwrites ? given : value);
  return { ...next, races: next.races ?? own.races };
}

function workFor(old: Task, task: Task, work: Work): Work {
  const goalOf = ({ goals }: Task, id: string): Goal | undefined => goals.find((goal) => goal.id === id);
  // A mark says nothing of code or of a goal that has changed.
  const marked = (each: Task, id: string): unknown[] => [
    each.files,
    each.source,
    each.function,
    each.split,
    each.net,
    goalOf(each, id),
  ];
  const marks = Object.entries(work.marks).filter(([id]) => isEqual(marked(old, id), marked(task, id)));
  return {
    tests: testsFor(old, task, work),
    files: filesFor(old, task, work),
    net: netFor(old, task, work),
    answers: answersFor(task, old, work.answers),
    hintsShown: Math.min(work.hintsShown, task.hints.length),
    marks: Object.fromEntries(marks),
  };
}

function variedLike(given: Exercise, { variedFor, student }: Exercise): Exercise {
  const id = variedFor ?? student?.id.trim();
  return id && needsStudentId(given) ? forStudentId(given, id) : given;
}

export function isCorrection(given: Exercise, attempt: Exercise): boolean {
  return !isEqual([given.title, variedLike(given, attempt).tasks], [attempt.title, attempt.tasks]);
}

/** The given exercise, with the attempt's work. Work on a task that it lacks is kept, in case the task comes back. */
export function withCorrection(attempt: ExerciseWorkspace, linked: Exercise): ExerciseWorkspace {
  const before = settle(attempt);
  const given = variedLike(linked, before);
  const work = { ...before.work };
  for (const task of given.tasks) {
    const old = before.tasks.find(({ id }) => id === task.id);
    if (old && !isEqual(old, task)) work[task.id] = workFor(old, task, workOn(before, old));
  }
  const current = given.tasks.findIndex(({ id }) => id === before.tasks[before.current]?.id);
  const next = openTask({ ...given, work, student: before.student }, Math.max(0, current));
  return withSideWork(next, attempt).workspace;
}
