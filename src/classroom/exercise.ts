import { at } from "../paths/graph/types";
import type { TestRun } from "../paths/run/run";
import type { ProjectFile } from "../project/project";
import { describeProject, testsPathFor, withFile, withFiles } from "../project/project";
import type { Exercise, Task, Work } from "../workspace/exercise-schema";
import type { NetDocument } from "../workspace/nets-schema";
import { filesDigest, newWorkspace, type Workspace } from "../workspace/schema";
import { withBases } from "./faulty-versions";
import { startingNet, taskNetOf, withNet } from "./nets/documents";

// An exercise lives in a workspace, whose files and net are those of the open task. `settle` folds them back.

export type ExerciseWorkspace = Workspace & { exercise: Exercise };

/** A workspace must have a file, and the author's own are none of the students' business. */
export const NO_CODE = newWorkspace([{ path: "task.py", text: "" }], "task.py");

export function hasExercise(workspace: Workspace): workspace is ExerciseWorkspace {
  return workspace.exercise !== undefined;
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36) ?? "0";
}

export function currentTask({ tasks, current }: Exercise): Task {
  return at(tasks, current);
}

export function testsPathOfTask({ files, source }: Pick<Task, "files" | "source">): string {
  return testsPathFor(describeProject(files, source));
}

/** Whether a test can meet a goal. */
export function counts({ outcome, asserted }: TestRun): boolean {
  return outcome === "passed" && asserted === true;
}

export function workOn({ work }: Exercise, task: Task): Work {
  const begun = Object.hasOwn(work, task.id) ? work[task.id] : undefined;
  return begun ?? { tests: task.starter, answers: {}, hintsShown: 0, marks: {} };
}

export function withWork(exercise: Exercise, task: Task, change: Partial<Work>): Exercise {
  return { ...exercise, work: { ...exercise.work, [task.id]: { ...workOn(exercise, task), ...change } } };
}

export function withTask(exercise: Exercise, task: Task): Exercise {
  return { ...exercise, tasks: exercise.tasks.map((each) => (each.id === task.id ? task : each)) };
}

function apart(files: ProjectFile[], source: string): { files: ProjectFile[]; tests: string } {
  const path = testsPathOfTask({ files, source });
  return {
    files: files.filter((file) => file.path !== path),
    tests: files.find((file) => file.path === path)?.text ?? "",
  };
}

/** The exercise with what now stands in the editors. */
export function settle(workspace: ExerciseWorkspace): Exercise {
  const { exercise } = workspace;
  const task = currentTask(exercise);
  const source = workspace.files.some(({ path }) => path === task.source) ? task.source : workspace.source;
  const { files, tests } = apart(workspace.files, source);
  const document = task.net && workspace.nets?.documents[workspace.nets.open];
  const work = { tests, ...(document && { net: document }) };
  if (!exercise.isAuthor) {
    const isChanged = filesDigest(files) !== filesDigest(task.files);
    return withWork(exercise, task, { ...work, files: isChanged ? files : undefined });
  }
  const { criterion, split } = workspace;
  // The first test file imports the source by its name, which may just have changed.
  const isUntouched = task.starter === starterFor(task.files, task.source, task.function);
  const starter = isUntouched ? starterFor(files, source, task.function) : task.starter;
  const edited = {
    ...task,
    ...withBases(task),
    files,
    source,
    starter,
    criterion,
    split,
    ...(document && { net: taskNetOf(document) }),
  };
  return withWork(withTask(exercise, edited), task, work);
}

/** An author always has the right subject, even one who began as a student with a faulty one. */
function netViewOf(exercise: Exercise, task: Task): Pick<Workspace, "view" | "nets"> {
  if (!task.net) return {};
  const own = workOn(exercise, task).net;
  const document = exercise.isAuthor ? withNet(own, task.net) : (own ?? startingNet(task.net, task));
  return { view: "nets", nets: { documents: [document], open: 0 } };
}

/** A workspace that shows one task of a settled exercise. */
export function openTask(exercise: Exercise, current: number): ExerciseWorkspace {
  const task = at(exercise.tasks, current);
  const { files: edited, tests } = workOn(exercise, task);
  // A student who has renamed the source keeps that file, and gets the task's back beside it.
  const kept = edited ?? task.files;
  const own = kept.some(({ path }) => path === task.source) ? kept : withFiles(task.files, kept);
  const files = tests ? withFile(own, testsPathOfTask({ ...task, files: own }), tests) : own;
  return {
    ...newWorkspace(files, task.source, task.function),
    criterion: task.criterion,
    split: task.split,
    ...netViewOf(exercise, task),
    exercise: { ...exercise, current },
  };
}

/**
 * Another task's workspace, with the nets and the experiment that were made beside the exercise. `isWhole` is
 * false if the task's own net leaves no room for those nets.
 */
export function withSideWork(
  next: ExerciseWorkspace,
  before: ExerciseWorkspace,
): { workspace: ExerciseWorkspace; isWhole: boolean } {
  const nets = currentTask(before.exercise).net ? undefined : before.nets;
  const isTaken = ({ text }: NetDocument): boolean => text === next.nets?.documents[0]?.text;
  return {
    workspace: { ...next, nets: next.nets ?? nets, experiment: before.experiment },
    isWhole: !next.nets || !nets || nets.documents.every(isTaken),
  };
}

export function starterFor(files: ProjectFile[], source: string, focal: string | undefined): string {
  if (!focal || !source.endsWith(".py")) return "";
  return `from ${describeProject(files, source).module} import ${focal.split(/[.#]/)[0]}\n\n\n`;
}

/** Adds a task on the code or the net on show. Its tests, or its runs and scenarios, become the solution. */
export function addTask(exercise: Exercise | undefined, workspace: Workspace): ExerciseWorkspace {
  const net = workspace.view === "nets" ? workspace.nets?.documents[workspace.nets.open] : undefined;
  const { source, criterion, split, function: focal, files: all } = net ? NO_CODE : workspace;
  const { files, tests } = apart(all, source);
  const base = exercise ?? { id: newId(), title: "", tasks: [], current: 0, work: {}, isAuthor: true };
  const task: Task = {
    id: newId(),
    title: "",
    text: "",
    hints: [],
    files,
    source,
    function: focal,
    criterion,
    split,
    starter: starterFor(files, source, focal),
    goals: [],
    lockedSource: true,
    hideGenerators: true,
    hideAnswers: net !== undefined,
    net: net && taskNetOf(net),
  };
  return openTask(
    withWork({ ...base, tasks: [...base.tasks, task] }, task, { tests, net }),
    base.tasks.length,
  );
}

/** It opens as the student left it, and holds no result, since none would be believed. */
export function toHandIn(exercise: Exercise): ExerciseWorkspace {
  const work = Object.entries(exercise.work).map(([id, each]) => [id, { ...each, marks: {} }]);
  return openTask({ ...exercise, work: Object.fromEntries(work) }, exercise.current);
}

export function titleOf({ title }: Exercise): string {
  return title.trim() || "Exercise";
}

export function taskTitle(exercise: Exercise, index: number): string {
  return at(exercise.tasks, index).title.trim() || `Task ${index + 1}`;
}
