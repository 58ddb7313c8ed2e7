import { describeProject, testsPathFor, withFile } from "../judge/project";
import type { TestRun } from "../judge/run";
import { at } from "../paths/graph/types";
import type { ProjectFile } from "../sandbox/protocol";
import type { Exercise, Task, Work } from "../workspace/exercise-schema";
import { newWorkspace, revisionOf, type Workspace } from "../workspace/schema";

// An exercise lives in a workspace, whose files are those of the open task. `settle` folds them back.

export type ExerciseWorkspace = Workspace & { exercise: Exercise };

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
  if (!exercise.isAuthor) {
    const isChanged = revisionOf(files) !== revisionOf(task.files);
    return withWork(exercise, task, { tests, files: isChanged ? files : undefined });
  }
  const { criterion, split } = workspace;
  return withWork(withTask(exercise, { ...task, files, source, criterion, split }), task, { tests });
}

/** A workspace that shows one task of a settled exercise. */
export function openTask(exercise: Exercise, current: number): ExerciseWorkspace {
  const task = at(exercise.tasks, current);
  const { files: edited, tests } = workOn(exercise, task);
  const own = edited?.some(({ path }) => path === task.source) ? edited : task.files;
  const files = tests ? withFile(own, testsPathOfTask({ ...task, files: own }), tests) : own;
  return {
    ...newWorkspace(files, task.source, task.function),
    criterion: task.criterion,
    split: task.split,
    exercise: { ...exercise, current },
  };
}

export function starterFor(files: ProjectFile[], source: string, focal: string | undefined): string {
  if (!focal || !source.endsWith(".py")) return "";
  return `from ${describeProject(files, source).module} import ${focal.split(/[.#]/)[0]}\n\n\n`;
}

/** Adds a task on the workspace's code. Its tests become the author's solution. */
export function addTask(exercise: Exercise | undefined, workspace: Workspace): ExerciseWorkspace {
  const { source, criterion, split, function: focal } = workspace;
  const { files, tests } = apart(workspace.files, source);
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
    hideAnswers: false,
  };
  return openTask(withWork({ ...base, tasks: [...base.tasks, task] }, task, { tests }), base.tasks.length);
}

/** What the link holds: no solution, and no faulty version. */
export function forStudents({ id, title, tasks }: Exercise): ExerciseWorkspace {
  const open = tasks.map((task) => ({ ...task, faults: undefined }));
  return openTask({ id, title, tasks: open, current: 0, work: {} }, 0);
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
