import { writeCsv } from "../judge/csv";
import { baseName } from "../judge/project";
import type { ProjectFile } from "../sandbox/protocol";
import type { Exercise, Goal } from "../workspace/exercise-schema";
import { fileStem } from "../workspace/naming";
import { taskTitle, titleOf } from "./exercise";
import { type Mark, pointsFor } from "./goals";
import type { Grade } from "./grade";
import { describeGoal } from "./wording";

const SHORTFALLS_IN_FEEDBACK = 15;

export interface Column {
  /** `2.1` is the first goal of the second task. */
  number: string;
  goal: Goal;
  markIn: (grade: Grade) => Mark | undefined;
}

export function columnsOf({ tasks }: Exercise): Column[] {
  return tasks.flatMap(({ goals }, task) =>
    goals.map((goal, index) => ({
      number: `${task + 1}.${index + 1}`,
      goal,
      markIn: (grade: Grade) => grade.tasks[task]?.marks[index],
    })),
  );
}

/** Nothing for a goal that could not be marked without the grading file. */
export function pointsIn({ goal, markIn }: Column, grade: Grade): number | undefined {
  const mark = markIn(grade);
  return mark?.isDeferred ? undefined : pointsFor(goal, mark?.share ?? 0);
}

export function toCsv(exercise: Exercise, grades: Grade[]): string {
  const columns = columnsOf(exercise);
  const header = ["file", "name", "id", "points", "possible", "note"];
  const rows = grades.map((grade) => [
    ...[grade.file, grade.name, grade.id, grade.points, grade.possible, grade.notes.join(" ")],
    ...columns.map((column) => pointsIn(column, grade)),
  ]);
  return writeCsv([
    [...header, ...columns.map(({ number, goal }) => `${number} ${describeGoal(goal)}`)],
    ...rows,
  ]);
}

/** The JSON that `docs/command.md` describes. Programs rely on it: add to it, and change nothing. */
export function toJson(exercise: Exercise, grades: Grade[]): object {
  const columns = columnsOf(exercise);
  return {
    exercise: titleOf(exercise),
    goals: columns.map(({ number, goal }) => ({ number, title: describeGoal(goal), points: goal.points })),
    rows: grades.map((grade) => {
      const { file, name, id, points, possible, notes } = grade;
      const goals = columns.map((column) => pointsIn(column, grade) ?? null);
      return { file, name, id, points, possible, note: notes.join(" "), goals };
    }),
  };
}

function linesFor(goal: Goal, { share, summary, shortfalls, isDeferred }: Mark): string[] {
  const points = isDeferred ? "-" : `${pointsFor(goal, share)}`;
  const listed = share < 1 ? shortfalls.map(({ text }) => text) : [];
  const more = listed.length - SHORTFALLS_IN_FEEDBACK;
  return [
    `[${points} / ${goal.points}] ${describeGoal(goal)}`,
    `    ${summary}`,
    ...listed.slice(0, SHORTFALLS_IN_FEEDBACK).map((text) => `    - ${text}`),
    ...(more > 0 ? [`    - and ${more} more`] : []),
  ];
}

export function feedbackFor(exercise: Exercise, grade: Grade): string {
  const tasks = grade.tasks.flatMap(({ marks, problem, uncounted }, index) => [
    "",
    `## ${taskTitle(exercise, index)}`,
    ...[problem ?? [], uncounted].flat(),
    ...(exercise.tasks[index]?.goals ?? []).flatMap((goal, position) => {
      const mark = marks[position];
      return mark ? ["", ...linesFor(goal, mark)] : [];
    }),
  ]);
  return [
    `# ${titleOf(exercise)}`,
    [grade.name, grade.id].filter(Boolean).join(", ") || baseName(grade.file),
    `${grade.points} of ${grade.possible} points`,
    ...(tasks.length > 0 ? tasks : ["", ...grade.notes]),
    "",
  ].join("\n");
}

/** A file for each row. No two names differ only in case, which some systems would not tell apart. */
export function feedbackFiles(exercise: Exercise, grades: Grade[]): ProjectFile[] {
  const taken = new Set<string>();
  return grades.map((grade) => {
    const stem = fileStem(`${grade.id} ${grade.name}`.trim() || grade.file);
    let path = `${stem}-feedback.txt`;
    for (let copy = 2; taken.has(path.toLowerCase()); copy++) path = `${stem}-${copy}-feedback.txt`;
    taken.add(path.toLowerCase());
    return { path, text: feedbackFor(exercise, grade) };
  });
}
