import { groupBy } from "../../base/collections";
import { CannotRun, describeError } from "../../base/errors";
import { at } from "../../paths/graph/types";
import type { ParsePython } from "../../paths/syntax/parser";
import type { Sandbox } from "../../runtime/sandbox";
import { filesOnOffer } from "../authoring/given-files";
import type { TaskContext } from "../goals/kind";
import { kindOf, needsTests } from "../goals/kinds";
import { markTask, type TaskMarks } from "../marking/mark-task";
import { pointsFor, sumOfPoints } from "../marking/marks";
import { type Exercise, lacksFaults, possiblePoints, type Task, taskTitle } from "../schema";
import { hasNamedPath, type TaskCode, taskCodeOf } from "../task-code";
import { type HandIn, refusalOf, warningsAbout, workIn } from "./matching";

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

async function gradeOne(
  exercise: Exercise,
  codes: TaskCode[],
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
  grade.notes.push(...warningsAbout(exercise, handIn));

  // A new runtime undoes whatever the last hand-in's tests did to the interpreter or its files.
  if (exercise.tasks.some(({ goals }) => goals.some(needsTests))) sandbox.renew();
  for (const [index, task] of exercise.tasks.entries()) {
    const work = workIn(exercise, task, handIn);
    const context = { task: { ...task, files: filesOnOffer(task) }, code: at(codes, index), sandbox, signal };
    const { marks, problem, causes } = await markTask(context, work, { seconds });
    grade.tasks.push({ marks, problem, causes });
    const earned = task.goals.map((goal, position) => pointsFor(goal, at(marks, position).share));
    grade.points = sumOfPoints([grade.points, ...earned]);
  }
  if (lacksFaults(exercise)) grade.notes.push("Graded without the hidden faulty versions.");
  return grade;
}

/** A mistake in the exercise itself must stop the grading, or it would pass for every student's. */
async function requireGradable(context: TaskContext<Task>, title: string): Promise<void> {
  try {
    for (const goal of context.task.goals) {
      const { needs, checkForGrading } = kindOf(goal);
      const graph = (needs === "code" || needs === "graph") && context.code.graph(goal);
      if (graph && ("key" in goal || "keys" in goal) && !hasNamedPath(goal, graph))
        throw new CannotRun("A goal is about a path that is not in the code. Choose the path again.");
      const problem = await checkForGrading?.(goal, context);
      if (problem) throw new CannotRun(problem);
    }
  } catch (error) {
    context.signal?.throwIfAborted();
    throw new CannotRun(`${title} cannot be graded. ${describeError(error)}`);
  }
}

export function noteDuplicates(grades: Grade[]): Grade[] {
  const who = ({ id, name }: Grade): string => (id || name).toLowerCase();
  const groups = groupBy(grades.filter(who), who);
  return grades.map((grade) => {
    const count = groups.get(who(grade))?.length ?? 0;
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
  const { parse, sandboxes, signal } = options;
  const codes = exercise.tasks.map((task) => taskCodeOf(parse, task));
  const shared = { sandbox: at(sandboxes, 0), signal, isStudentsCopy: !exercise.isAuthor };
  for (const [index, task] of exercise.tasks.entries())
    await requireGradable({ ...shared, task, code: at(codes, index) }, taskTitle(exercise, index));
  const grades: Grade[] = [];
  const queue = handIns.entries();
  await Promise.all(
    sandboxes.map(async (sandbox) => {
      for (const [index, handIn] of queue) {
        signal?.throwIfAborted();
        const grade = await gradeOne(exercise, codes, handIn, sandbox, options);
        grades[index] = grade;
        options.onGraded?.(grade, index);
      }
    }),
  );
  return noteDuplicates(grades);
}
