import { withBases } from "../../classroom/authoring/faulty-versions";
import { startingNet, taskNetOf, withNet } from "../../classroom/nets/documents";
import { currentTask, type Exercise, type Task, withTask, withWork, workOn } from "../../classroom/schema";
import { newId, starterFor, testsPathOfTask, withCode } from "../../classroom/task";
import { at } from "../../paths/graph/types";
import { type ProjectFile, withFile, withFiles } from "../../project/project";
import type { NetDocument } from "../../races/net-document";
import { filesDigest, newWorkspace, type Workspace } from "../schema";

// A workspace shows one task of its exercise: its files and its net are that task's. `openTask` puts a task there, and
// `settle` copies the edits back into the exercise.

export type ExerciseWorkspace = Workspace & { exercise: Exercise };

/** The files of a task on a net. A workspace must have one, and students must not get the author's own. */
export const NO_CODE = newWorkspace([{ path: "task.py", text: "" }], "task.py");

export function hasExercise(workspace: Workspace): workspace is ExerciseWorkspace {
  return workspace.exercise !== undefined;
}

export function splitOffTests(files: ProjectFile[], source: string): { files: ProjectFile[]; tests: string } {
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
  const { files, tests } = splitOffTests(workspace.files, source);
  const document = task.net && workspace.nets?.documents[workspace.nets.open];
  const work = { tests, ...(document && { net: document }) };
  if (!exercise.isAuthor) {
    const isChanged = filesDigest(files) !== filesDigest(task.files);
    return withWork(exercise, task, { ...work, files: isChanged ? files : undefined });
  }
  const { criterion, split } = workspace;
  const edited = {
    ...withCode(task, { files, source }),
    ...withBases(task),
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

/** A workspace that shows one task of the exercise. */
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
 * Another task's workspace, with the nets, the experiment and the LLM's replies that were made beside the exercise.
 * `isWhole` is false if the task's own net leaves no room for those nets.
 */
export function withSideWork(
  next: ExerciseWorkspace,
  before: ExerciseWorkspace,
): { workspace: ExerciseWorkspace; isWhole: boolean } {
  const nets = currentTask(before.exercise).net ? undefined : before.nets;
  const isTaken = ({ text }: NetDocument): boolean => text === next.nets?.documents[0]?.text;
  const { experiment, transcripts } = before;
  return {
    workspace: { ...next, nets: next.nets ?? nets, experiment, transcripts },
    isWhole: !next.nets || !nets || nets.documents.every(isTaken),
  };
}

/** Adds a task on the code or the net on show. Its tests, or its runs and scenarios, become the solution. */
export function addTask(exercise: Exercise | undefined, workspace: Workspace): ExerciseWorkspace {
  const net = workspace.view === "nets" ? workspace.nets?.documents[workspace.nets.open] : undefined;
  const { source, criterion, split, function: focal, files: all } = net ? NO_CODE : workspace;
  const { files, tests } = splitOffTests(all, source);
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
    withWork({ ...base, tasks: [...base.tasks, task] }, task, {
      tests,
      net: net && { ...net, id: undefined },
    }),
    base.tasks.length,
  );
}

/** The exercise, with its open task about the workspace's source and about `focal` in it. */
export function withSourceOnShow(workspace: ExerciseWorkspace, focal: string | undefined): Exercise {
  const exercise = settle(workspace);
  const moved = withCode(currentTask(exercise), { source: workspace.source, function: focal });
  // The second pass takes the new source's tests out of the task's files, and puts the old source's among them.
  return settle({ ...workspace, exercise: withTask(exercise, moved) });
}

/** A hand-in opens as the student left it. It holds no marks, since grading would not trust them. */
export function toHandIn(exercise: Exercise): ExerciseWorkspace {
  const work = Object.entries(exercise.work).map(([id, each]) => [id, { ...each, marks: {} }]);
  return openTask({ ...exercise, work: Object.fromEntries(work) }, exercise.current);
}
