import { CannotRun } from "../base/errors";
import { at } from "../paths/graph/types";
import type { ParsePython } from "../paths/syntax/parser";
import type { Sandbox } from "../runtime/sandbox";
import type { Exercise, Goal, Task } from "../workspace/exercise-schema";
import { taskTitle } from "./exercise";
import { filesOnOffer } from "./given-files";
import { isDeferred, isOnNet, needsTests, pointsFor, sumOfPoints } from "./goals";
import type { HandIn } from "./hand-ins";
import { markTask, type TaskMarks } from "./marking";
import { doubtsAbout, refusalOf, workIn } from "./matching";
import { checkedNetOf, modelOf } from "./nets/checked";
import { targetOf } from "./nets/reach";
import { subjectOf, type TaskSubject, withPathsOf } from "./subject";
import { flawOfVersions, requireLoadable } from "./version-check";

export interface Grade {
  file: string;
  name: string;
  id: string;
  points: number;
  possible: number;
  /** What is unusual about the hand-in as a whole. */
  notes: string[];
  /** In the order of the tasks; none if the hand-in could not be read. */
  tasks: Omit<TaskMarks, "run">[];
}

export interface GradingOptions {
  parse: ParsePython;
  /** One hand-in at a time runs in each. */
  sandboxes: Sandbox[];
  signal?: AbortSignal;
  /** The longest that one task's tests may take. */
  seconds?: number;
  onGraded?: (grade: Grade, index: number) => void;
}

export function possiblePoints({ tasks }: Exercise): number {
  return sumOfPoints(
    tasks.flatMap((task) => task.goals.filter((goal) => !isDeferred(goal, task)).map(({ points }) => points)),
  );
}

export function lacksFaults({ tasks }: Exercise): boolean {
  return tasks.some((task) => task.goals.some((goal) => isDeferred(goal, task)));
}

async function gradeOne(
  exercise: Exercise,
  subjects: TaskSubject[],
  handIn: HandIn,
  sandbox: Sandbox,
  { signal, seconds }: GradingOptions,
): Promise<Grade> {
  const student = "exercise" in handIn ? handIn.exercise.student : undefined;
  const [name = "", id = ""] = [student?.name, student?.id].map((text) => text?.trim().slice(0, 200));
  const grade: Grade = {
    file: handIn.file,
    name,
    id,
    points: 0,
    possible: possiblePoints(exercise),
    notes: [],
    tasks: [],
  };
  const refusal = refusalOf(exercise, handIn);
  if (refusal) return { ...grade, notes: [refusal] };
  if ("tests" in handIn) grade.notes.push("A bare test file, with no name and no answers.");
  else if (!name && !id) grade.notes.push("It has no name or id.");
  grade.notes.push(...doubtsAbout(exercise, handIn));

  // Whatever the last hand-in did to the interpreter or its files goes with the runtime. Only tests can do any.
  if (exercise.tasks.some(({ goals }) => goals.some(needsTests))) sandbox.renew();
  for (const [index, task] of exercise.tasks.entries()) {
    const work = workIn(exercise, task, handIn);
    const { marks, problem, causes } = await markTask(
      sandbox,
      { ...task, files: filesOnOffer(task) },
      at(subjects, index),
      work,
      {
        signal,
        seconds,
      },
    );
    grade.tasks.push({ marks, problem, causes });
    const earned = task.goals.map((goal, position) => pointsFor(goal, at(marks, position).share));
    grade.points = sumOfPoints([grade.points, ...earned]);
  }
  if (lacksFaults(exercise)) grade.notes.push("Graded without the hidden faulty versions.");
  return grade;
}

/** A goal names its paths by keys, which an edit to the code can leave behind. */
function requireGraph(goal: Goal, subject: TaskSubject): void {
  const { requirements } = withPathsOf(goal, subject.graph("criterion" in goal ? goal.criterion : "minimal"));
  if (goal.kind !== "follow" && goal.kind !== "infeasible") return;
  const keys = goal.kind === "follow" ? [goal.key] : goal.keys;
  if (!requirements.some(({ key }) => keys.includes(key)))
    throw new CannotRun("A goal is about a path that is not in the code. Choose the path again.");
}

function requireGoal(goal: Goal, task: Task, subject: TaskSubject): void {
  if (goal.kind === "choice") {
    if (!goal.options[goal.right]) throw new CannotRun(`No option of "${goal.question}" is marked as right.`);
  } else if (!isOnNet(goal)) requireGraph(goal, subject);
  else if (!task.net) throw new CannotRun("It has no net.");
  else if (goal.kind === "reach") targetOf(checkedNetOf(task.net), goal);
  else modelOf(checkedNetOf(task.net));
}

/** A fault of the exercise's own must stop the grading, and not pass for every student's. */
async function analyseTasks(exercise: Exercise, options: GradingOptions): Promise<TaskSubject[]> {
  const {
    parse,
    sandboxes: [sandbox],
    signal,
  } = options;
  const subjects: TaskSubject[] = [];
  for (const [index, task] of exercise.tasks.entries()) {
    const subject = subjectOf(parse, task);
    try {
      for (const goal of task.goals) {
        requireGoal(goal, task, subject);
        if (isDeferred(goal, task) || (goal.kind !== "faults" && goal.kind !== "expose")) continue;
        const flaw = flawOfVersions(parse, task, goal, exercise.isAuthor === true);
        if (flaw) throw new CannotRun(flaw);
        if (sandbox) await requireLoadable(sandbox, task, goal, signal);
      }
    } catch (error) {
      signal?.throwIfAborted();
      throw new CannotRun(`${taskTitle(exercise, index)} cannot be graded. ${(error as Error).message}`);
    }
    subjects.push(subject);
  }
  return subjects;
}

export function noteDuplicates(grades: Grade[]): Grade[] {
  const who = ({ id, name }: Grade): string => (id || name).toLowerCase();
  const times = new Map<string, number>();
  for (const grade of grades) times.set(who(grade), (times.get(who(grade)) ?? 0) + 1);
  return grades.map((grade) => {
    const count = who(grade) ? (times.get(who(grade)) ?? 0) : 0;
    const note = `${count} hand-ins have this ${grade.id ? "id" : "name"}.`;
    return count > 1 ? { ...grade, notes: [...grade.notes, note] } : grade;
  });
}

/** Runs each hand-in again, in a runtime of its own. The grades are in the order of the hand-ins. */
export async function gradeAll(
  exercise: Exercise,
  handIns: HandIn[],
  options: GradingOptions,
): Promise<Grade[]> {
  const subjects = await analyseTasks(exercise, options);
  const grades: Grade[] = [];
  const queue = handIns.entries();
  await Promise.all(
    options.sandboxes.map(async (sandbox) => {
      for (const [index, handIn] of queue) {
        options.signal?.throwIfAborted();
        const grade = await gradeOne(exercise, subjects, handIn, sandbox, options);
        grades[index] = grade;
        options.onGraded?.(grade, index);
      }
    }),
  );
  return noteDuplicates(grades);
}
