import { groupBy } from "../../base/collections";
import { CannotRun, describeError } from "../../base/errors";
import { at } from "../../paths/graph/types";
import type { ParsePython } from "../../paths/syntax/parser";
import type { Sandbox } from "../../runtime/sandbox";
import { filesOnOffer } from "../authoring/given-files";
import type { TaskContext } from "../goals/kind";
import { kindOf, needsOwnCode, needsTests, workDigest } from "../goals/kinds";
import { markTask, type TaskMarks } from "../marking/mark-task";
import { pointsFor, sumOfPoints } from "../marking/marks";
import { unveiled } from "../modes";
import {
  type Exercise,
  possiblePoints,
  type Task,
  taskTitle,
  whatItLacks,
  withSuite,
  workOn,
} from "../schema";
import type { MarkedWork } from "../task";
import { hasNamedPath, type TaskCode, taskCodeOf } from "../task-code";
import { describeVariant, variantCount, variantFor, varied } from "../variants";
import { type HandIn, refusalOf, warningsAbout, workIn } from "./matching";
import { withOverrides } from "./overrides";
import { fingerprintOf, noteResemblances } from "./resemblance";
import type { Grade } from "./types";

export interface GradingOptions {
  parse: ParsePython;
  /** One hand-in at a time runs in each. */
  sandboxes: Sandbox[];
  signal?: AbortSignal;
  /** The longest that one task's tests may take. */
  seconds?: number;
  onGraded?: (grade: Grade, index: number) => void;
}

/** A task as those students get it who have one variant of its constants. */
interface Variant {
  task: Task;
  code: TaskCode;
}

function variantsOf(exercise: Exercise, parse: ParsePython, given: Task): Variant[] {
  const whole = exercise.isAuthor ? withSuite(given, workOn(exercise, given)) : unveiled(given);
  return Array.from({ length: variantCount(whole) }, (_, variant) => {
    const task = varied(whole, variant);
    return { task, code: taskCodeOf(parse, task) };
  });
}

function blankGrade(exercise: Exercise, handIn: HandIn): Grade {
  const { file, origin } = handIn;
  const student = "exercise" in handIn ? handIn.exercise.student : undefined;
  const [name = "", id = ""] = (["name", "id"] as const).map((part) =>
    (student?.[part].trim() || origin?.[part])?.slice(0, 200),
  );
  const notes = [...(origin?.notes ?? [])];
  return {
    file,
    name,
    id,
    origin,
    points: 0,
    possible: possiblePoints(exercise),
    notes,
    forLecturer: [],
    tasks: [],
    bases: [],
    fingerprint: [],
  };
}

function runsStudentsCode({ tasks }: Exercise): boolean {
  return tasks.some(({ goals }) => goals.some((goal) => needsTests(goal) || needsOwnCode(goal)));
}

/** The first of the variants on which the work earns the most. */
async function markBest(
  candidates: Iterable<Variant>,
  work: MarkedWork,
  sandbox: Sandbox,
  { signal, seconds }: GradingOptions,
): Promise<TaskMarks & { best: Variant; points: number }> {
  const results = [];
  for (const best of candidates) {
    const { task, code } = best;
    const context = { task: { ...task, files: filesOnOffer(task) }, code, sandbox, signal };
    const result = await markTask(context, work, { seconds });
    const earned = task.goals.map((goal, position) => pointsFor(goal, at(result.marks, position).share));
    results.push({ ...result, best, points: sumOfPoints(earned) });
  }
  return results.reduce((one, other) => (other.points > one.points ? other : one));
}

async function gradeOne(
  exercise: Exercise,
  variants: Variant[][],
  handIn: HandIn,
  sandbox: Sandbox,
  options: GradingOptions,
): Promise<Grade> {
  const grade = blankGrade(exercise, handIn);
  const refusal = refusalOf(exercise, handIn);
  if (refusal) return { ...grade, notes: [...grade.notes, refusal] };
  const own = exercise.tasks.map((task, index) => at(at(variants, index), variantFor(task, grade.id)));
  const theirs = { ...exercise, tasks: own.map(({ task }) => task) };
  const isAllCode = exercise.tasks.every(({ goals }) => goals.every(needsOwnCode));
  if ("files" in handIn && !isAllCode)
    grade.notes.push(
      `A bare ${exercise.tasks.some(({ mode }) => mode === "code") ? "Python" : "test"} file, with ${grade.id ? "" : "no name and "}no answers.`,
    );
  else if ("exercise" in handIn && !grade.name && !grade.id) grade.notes.push("It has no name or id.");
  grade.notes.push(...warningsAbout(theirs, handIn));

  // A new runtime undoes whatever the last hand-in did to the interpreter or its files.
  if (runsStudentsCode(exercise)) sandbox.renew();
  for (const [index, variant] of own.entries()) {
    const [given, all] = [at(exercise.tasks, index), at(variants, index)];
    const work = workIn(theirs, variant.task, handIn);
    // A bare file does not say which id its writer typed.
    const isOpen = "files" in handIn && all.length > 1 && Boolean(work.tests || work.files);
    const candidates = isOpen ? new Set([variant, ...all]) : [variant];
    const { best, points, marks, problem, causes } = await markBest(candidates, work, sandbox, options);
    const { task } = best;
    if (isOpen)
      grade.notes.push(`Marked with ${describeVariant(given, all.indexOf(best))}, which fits it best.`);
    grade.tasks.push({ marks, problem, causes });
    grade.bases.push(task.goals.map((goal) => workDigest(goal, task, work)));
    grade.fingerprint.push(...fingerprintOf(task, work));
    grade.points = sumOfPoints([grade.points, points]);
  }
  const lacking = whatItLacks(exercise);
  if (lacking) grade.notes.push(`Graded without ${lacking}.`);
  return grade;
}

/** A mistake in the exercise itself must stop the grading, or it would pass for every student's. */
async function requireGradable(context: TaskContext<Task>, title: string): Promise<void> {
  try {
    for (const goal of context.task.goals.filter(({ isWithheld }) => !isWithheld)) {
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

function noteDuplicates(grades: Grade[]): Grade[] {
  const who = ({ id, name }: Grade): string => (id || name).toLowerCase();
  const groups = groupBy(grades.filter(who), who);
  return grades.map((grade) => {
    const count = groups.get(who(grade))?.length ?? 0;
    const note = `${count} hand-ins have this ${grade.id ? "id" : "name"}.`;
    return count > 1 ? { ...grade, notes: [...grade.notes, note] } : grade;
  });
}

/** Adds the notes that depend on the whole class. */
export function withClassNotes(grades: Grade[]): Grade[] {
  return noteResemblances(noteDuplicates(grades));
}

/** Runs each hand-in again, in a runtime of its own. The grades are in the order of the hand-ins. */
export async function gradeAll(
  exercise: Exercise,
  handIns: HandIn[],
  options: GradingOptions,
): Promise<Grade[]> {
  const { parse, sandboxes, signal } = options;
  const variants = exercise.tasks.map((task) => variantsOf(exercise, parse, task));
  const shared = { sandbox: at(sandboxes, 0), signal, isStudentsCopy: !exercise.isAuthor };
  for (const [index, all] of variants.entries())
    for (const variant of all) await requireGradable({ ...shared, ...variant }, taskTitle(exercise, index));
  const grades: Grade[] = [];
  const queue = handIns.entries();
  await Promise.all(
    sandboxes.map(async (sandbox) => {
      for (const [index, handIn] of queue) {
        signal?.throwIfAborted();
        const grade = await gradeOne(exercise, variants, handIn, sandbox, options);
        grades[index] = grade;
        options.onGraded?.(grade, index);
      }
    }),
  );
  return withClassNotes(grades).map((grade) => withOverrides(exercise, grade));
}
