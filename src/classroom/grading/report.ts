import { groupBy } from "../../base/collections";
import { writeCsv } from "../../base/csv";
import { baseName, fileStem } from "../../base/file-paths";
import type { ProjectFile } from "../../project/project";
import { describeGoal, type Goal, kindOf, needsTests } from "../goals/kinds";
import { type GoalMark, pointsFor } from "../marking/marks";
import { type Exercise, type Task, taskTitle, titleOf } from "../schema";
import { forStudentId } from "../variants";
import type { Grade } from "./types";

const MOST_IN_A_LIST = 15;
const MOST_HARD_GOALS = 3;
const HARD_BELOW = 0.7;

export interface Column {
  /** `2.1` is the first goal of the second task. */
  number: string;
  task: Task;
  goal: Goal;
  markIn: (grade: Grade) => GoalMark | undefined;
  basisIn: (grade: Grade) => string;
}

export function columnsOf({ tasks }: Exercise): Column[] {
  return tasks.flatMap((task, place) =>
    task.goals.map((goal, index) => ({
      number: `${place + 1}.${index + 1}`,
      task,
      goal,
      markIn: (grade: Grade) => grade.tasks[place]?.marks[index],
      basisIn: (grade: Grade) => grade.bases[place]?.[index] ?? "",
    })),
  );
}

/** Nothing for a goal that could not be marked without the grading file, or that waits to be marked by hand. */
export function pointsIn({ goal, markIn }: Column, grade: Grade): number | undefined {
  const mark = markIn(grade);
  return mark?.isDeferred || mark?.isPending ? undefined : pointsFor(goal, mark?.share ?? 0);
}

/** What kept the hand-in, or its tests, from being marked as meant. */
export function remarksOn(exercise: Exercise, { notes, forLecturer, tasks }: Grade): string[] {
  const ofTasks = tasks.flatMap(({ problem, causes }, index) => {
    const where = exercise.tasks.length > 1 ? `${taskTitle(exercise, index)}: ` : "";
    return [problem?.split("\n")[0] ?? [], causes.map(({ text }) => text)].flat().map((text) => where + text);
  });
  return [...notes, ...forLecturer, ...ofTasks];
}

/** A line for each goal on which points were lost. */
export function lossesOf(exercise: Exercise, grade: Grade): string[] {
  return columnsOf(exercise).flatMap(({ number, goal, markIn }) => {
    const mark = markIn(grade);
    if (mark?.override) return `Goal ${number}: Marked by hand. ${mark.override.comment}`.trim();
    if (!mark || mark.isDeferred || pointsFor(goal, mark.share) >= goal.points) return [];
    // What tests miss is usually a long list, which is left to the feedback file.
    const first = needsTests(goal) && !kindOf(goal).notesShortfall ? undefined : mark.shortfalls[0]?.text;
    return `Goal ${number}: ${mark.summary}${first ? ` ${first.replace(/\.?$/, ".")}` : ""}`;
  });
}

function noteOn(exercise: Exercise, grade: Grade): string {
  return [...remarksOn(exercise, grade), ...lossesOf(exercise, grade)].join(" ");
}

export function toCsv(exercise: Exercise, grades: Grade[]): string {
  const columns = columnsOf(exercise);
  const header = ["file", "name", "id", "points", "possible", "note"];
  const hasOrigins = grades.some(({ origin }) => origin);
  const rows = grades.map((grade) => [
    ...[grade.file, grade.name, grade.id, grade.points, grade.possible, noteOn(exercise, grade)],
    ...columns.map((column) => pointsIn(column, grade)),
    ...(hasOrigins ? [grade.origin?.id] : []),
  ]);
  return writeCsv([
    [
      ...header,
      ...columns.map(({ number, goal }) => `${number} ${describeGoal(goal)}`),
      ...(hasOrigins ? ["platform id"] : []),
    ],
    ...rows,
  ]);
}

/** The class's mean share of a goal's points, over those who have a mark for it. */
function meanShareOf({ markIn }: Column, grades: Grade[]): number | undefined {
  const marks = grades
    .flatMap((grade) => markIn(grade) ?? [])
    .filter((each) => !each.isDeferred && !each.isPending);
  return marks.length > 0 ? marks.reduce((sum, { share }) => sum + share, 0) / marks.length : undefined;
}

/** The goals on which the class lost the most, each with what it most often missed. */
export function hardestGoals(exercise: Exercise, grades: Grade[]): string[] {
  return columnsOf(exercise)
    .map((column) => ({ ...column, share: meanShareOf(column, grades) ?? 1 }))
    .filter(({ share }) => share < HARD_BELOW)
    .sort((a, b) => a.share - b.share)
    .slice(0, MOST_HARD_GOALS)
    .map(({ number, goal, share, markIn }) => {
      const missed = grades.flatMap((grade) => [
        ...new Set(markIn(grade)?.shortfalls.map(({ text }) => text)),
      ]);
      const [text, { length }] = [...groupBy(missed, (each) => each)].sort(
        (a, b) => b[1].length - a[1].length,
      )[0] ?? ["", []];
      const common = length > 1 ? ` In ${length} hand-ins: ${text}` : "";
      return `${Math.round(100 * share)}% earned on ${number}, "${describeGoal(goal)}".${common}`;
    });
}

/** The JSON that `docs/command.md` describes. Programs rely on it: add to it, and change nothing. */
export function toJson(exercise: Exercise, grades: Grade[]): object {
  const columns = columnsOf(exercise);
  return {
    exercise: titleOf(exercise),
    goals: columns.map(({ number, goal }) => ({ number, title: describeGoal(goal), points: goal.points })),
    rows: grades.map((grade) => {
      const { file, name, id, points, possible, origin } = grade;
      const goals = columns.map((column) => pointsIn(column, grade) ?? null);
      return {
        file,
        name,
        id,
        points,
        possible,
        note: noteOn(exercise, grade),
        goals,
        ...(origin && { platformId: origin.id }),
      };
    }),
  };
}

function bulleted(items: string[]): string[] {
  const more = items.length - MOST_IN_A_LIST;
  return [...items.slice(0, MOST_IN_A_LIST), ...(more > 0 ? [`and ${more} more`] : [])].map(
    (text) => `    - ${text}`,
  );
}

function linesFor(
  goal: Goal,
  { share, summary, shortfalls, isDeferred, isPending, override }: GoalMark,
): string[] {
  const heading = `[${isDeferred || isPending ? "-" : pointsFor(goal, share)} / ${goal.points}] ${describeGoal(goal)}`;
  if (override) return [heading, `    Marked by hand. ${override.comment}`.trimEnd()];
  return [heading, `    ${summary}`, ...bulleted(share < 1 ? shortfalls.map(({ text }) => text) : [])];
}

export function feedbackFor(exercise: Exercise, grade: Grade): string {
  const own = forStudentId(exercise, grade.id);
  const tasks = grade.tasks.flatMap(({ marks, problem, causes }, index) => [
    "",
    `## ${taskTitle(own, index)}`,
    ...(problem ? [problem] : []),
    ...causes.flatMap(({ text, details = [] }) => [text, ...bulleted(details)]),
    ...(own.tasks[index]?.goals ?? []).flatMap((goal, position) => {
      const mark = marks[position];
      return mark ? ["", ...linesFor(goal, mark)] : [];
    }),
  ]);
  return [
    `# ${titleOf(exercise)}`,
    [grade.name, grade.id].filter(Boolean).join(", ") || baseName(grade.file),
    `${grade.points} of ${grade.possible} points`,
    ...(grade.notes.length > 0 ? ["", ...grade.notes] : []),
    ...tasks,
    "",
  ].join("\n");
}

/**
 * A file for each row. No two names differ only in case, which some systems would not tell apart. `forPlatform` lays
 * them out as the platform that the hand-ins came from takes them back.
 */
export function feedbackFiles(exercise: Exercise, grades: Grade[], forPlatform = false): ProjectFile[] {
  const taken = new Set<string>();
  return grades.map((grade) => {
    const stem = fileStem(`${grade.id} ${grade.name}`.trim() || grade.file);
    let path =
      (forPlatform && grade.origin?.feedbackPath?.replace(/[\\:\p{Cc}]/gu, "_")) || `${stem}-feedback.txt`;
    for (let copy = 2; taken.has(path.toLowerCase()); copy++) path = `${stem}-${copy}-feedback.txt`;
    taken.add(path.toLowerCase());
    return { path, text: feedbackFor(exercise, grade) };
  });
}
