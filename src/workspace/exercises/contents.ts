import { withBases } from "../../classroom/authoring/faulty-versions";
import type { Goal, GoalOf } from "../../classroom/goals/kinds";
import { currentTask, type Exercise, type Task, workOn } from "../../classroom/schema";
import { hasDefaultStarter, starterFor, type Work } from "../../classroom/task";
import { mainFile } from "../../project/intake";
import type { ProjectFile } from "../../project/project";
import type { NetDocument } from "../../races/net-document";
import { filesDigest, type Workspace } from "../schema";
import { isEqual } from "../undo/change";
import { hasExercise, openTask, settle, splitOffTests } from "./exercise";

// Undo compares workspaces by their contents: what the user made, each part once, whichever task is open.

type Choice = GoalOf<"choice">;

/** A question names its right option, since an index would go wrong when another option comes back. */
type GoalContents = Exclude<Goal, Choice> | (Omit<Choice, "right"> & { right: string | undefined });

interface TaskContents extends Omit<Task, "files" | "goals" | "starter"> {
  /** It is absent while it is the default, which follows the source. */
  starter: string | undefined;
  /** As the editors show them, with the tests. */
  files: ProjectFile[];
  goals: GoalContents[];
  work: Omit<Work, "tests" | "files">;
}

export interface Contents extends Pick<Workspace, "function"> {
  files?: ProjectFile[];
  source?: string;
  tasks?: TaskContents[];
  /** Those that belong to no task. */
  nets: NetDocument[];
  /** As JSON, since parts of two experiments must never be mixed. */
  experiment: string | undefined;
}

function optionNames(options: Choice["options"]): string[] {
  return options.map(
    ({ text }, index) => `${options.slice(0, index).filter((each) => each.text === text).length} ${text}`,
  );
}

function taskContents(exercise: Exercise, task: Task, shown: ProjectFile[]): TaskContents {
  const { tests, files, ...work } = workOn(exercise, task);
  // A faulty version that comes back after the code was edited must know that it is out of date.
  const based = { ...task, ...withBases(task) };
  const goals = based.goals.map((goal) =>
    goal.kind === "choice" ? { ...goal, right: optionNames(goal.options)[goal.right] } : goal,
  );
  return { ...based, files: shown, starter: hasDefaultStarter(task) ? undefined : task.starter, goals, work };
}

export function contentsOf(workspace: Workspace): Contents {
  const { files, source, function: focal } = workspace;
  const experiment = workspace.experiment && JSON.stringify(workspace.experiment);
  const nets = workspace.nets?.documents ?? [];
  if (!hasExercise(workspace)) return { files, source, function: focal, nets, experiment };
  const exercise = settle(workspace);
  const tasks = exercise.tasks.map((task, index) =>
    taskContents(exercise, task, index === exercise.current ? files : openTask(exercise, index).files),
  );
  return { tasks, nets: currentTask(exercise).net ? [] : nets, experiment };
}

/** There is always a file, and one of them is open. */
function withSource(all: ProjectFile[] = [], source = ""): Pick<Workspace, "files" | "source"> {
  const files = all.length > 0 ? all : [{ path: "untitled.py", text: "" }];
  return { files, source: files.some(({ path }) => path === source) ? source : mainFile(files) };
}

function exerciseWith(exercise: Exercise, contents: TaskContents[]): Exercise {
  const work = { ...exercise.work };
  const tasks = contents.map(({ work: rest, ...task }): Task => {
    const shown = withSource(task.files, task.source);
    const { files, tests } = splitOffTests(shown.files, shown.source);
    const given = exercise.isAuthor ? undefined : exercise.tasks.find(({ id }) => id === task.id);
    const isOwn = given && filesDigest(files) !== filesDigest(given.files);
    work[task.id] = { ...rest, tests, files: isOwn ? files : undefined };
    const goals = task.goals.map((goal) =>
      goal.kind === "choice" ? { ...goal, right: optionNames(goal.options).indexOf(goal.right ?? "") } : goal,
    );
    const starter = task.starter ?? starterFor(files, shown.source, task.function);
    return given ?? { ...task, files, source: shown.source, starter, goals };
  });
  return { ...exercise, tasks, work };
}

/** The net on show is one that has changed, if any has. */
function netsWith({ nets }: Workspace, documents: NetDocument[]): Workspace["nets"] {
  if (isEqual(nets?.documents, documents)) return nets;
  if (documents.length === 0) return undefined;
  const changed = documents.findIndex((each) => !nets?.documents.includes(each));
  return { documents, open: changed >= 0 ? changed : Math.min(nets?.open ?? 0, documents.length - 1) };
}

/** The workspace with other contents. It shows the task with that id, if there is one. */
export function withContents(workspace: Workspace, contents: Contents, taskId?: string): Workspace {
  const { files, source, tasks } = contents;
  const experiment = contents.experiment ? JSON.parse(contents.experiment) : undefined;
  const nets = netsWith(workspace, contents.nets);
  if (!hasExercise(workspace) || !tasks?.length)
    return { ...workspace, ...withSource(files, source), function: contents.function, nets, experiment };
  const exercise = exerciseWith(settle(workspace), tasks);
  const open = currentTask(workspace.exercise).id;
  const [index = 0] = [taskId, open]
    .map((id) => tasks.findIndex((task) => task.id === id))
    .filter((at) => at >= 0);
  const next = openTask(exercise, index);
  const { results, otherResults } = currentTask(next.exercise).id === open ? workspace : next;
  const { transcripts } = workspace;
  // Opening a task puts back a source that the student has removed or renamed.
  const shown = withSource(tasks[index]?.files, next.source);
  return { ...next, ...shown, nets: next.nets ?? nets, experiment, results, otherResults, transcripts };
}
