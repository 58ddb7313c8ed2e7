import { writeCsv } from "../../base/csv";
import { baseName, fileStem } from "../../base/file-paths";
import type { ProjectFile } from "../../project/project";
import { describeGoal, type Goal, kindOf, needsTests } from "../goals/kinds";
import { type GoalMark, pointsFor } from "../marking/marks";
import { type Exercise, taskTitle, titleOf } from "../schema";
import type { Grade } from "./grade";

const MOST_IN_A_LIST = 15;

interface Column {
  /** `2.1` is the first goal of the second task. */
  number: string;
  goal: Goal;
  markIn: (grade: Grade) => GoalMark | undefined;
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

/** What kept the hand-in, or its tests, from being marked as meant. */
export function remarksOn(exercise: Exercise, { notes, tasks }: Grade): string[] {
  const ofTasks = tasks.flatMap(({ problem, causes }, index) => {
    const where = exercise.tasks.length > 1 ? `${taskTitle(exercise, index)}: ` : "";
    return [problem?.split("\n")[0] ?? [], causes.map(({ text }) => text)].flat().map((text) => where + text);
  });
  return [...notes, ...ofTasks];
}

/** A line for each goal on which points were lost. */
export function lossesOf(exercise: Exercise, grade: Grade): string[] {
  return columnsOf(exercise).flatMap(({ number, goal, markIn }) => {
    const mark = markIn(grade);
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
  const rows = grades.map((grade) => [
    ...[grade.file, grade.name, grade.id, grade.points, grade.possible, noteOn(exercise, grade)],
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
      const { file, name, id, points, possible } = grade;
      const goals = columns.map((column) => pointsIn(column, grade) ?? null);
      return { file, name, id, points, possible, note: noteOn(exercise, grade), goals };
    }),
  };
}

function bulleted(items: string[]): string[] {
  const more = items.length - MOST_IN_A_LIST;
  return [...items.slice(0, MOST_IN_A_LIST), ...(more > 0 ? [`and ${more} more`] : [])].map(
    (text) => `    - ${text}`,
  );
}

function linesFor(goal: Goal, { share, summary, shortfalls, isDeferred }: GoalMark): string[] {
  const points = isDeferred ? "-" : `${pointsFor(goal, share)}`;
  return [
    `[${points} / ${goal.points}] ${describeGoal(goal)}`,
    `    ${summary}`,
    ...bulleted(share < 1 ? shortfalls.map(({ text }) => text) : []),
  ];
}

export function feedbackFor(exercise: Exercise, grade: Grade): string {
  const tasks = grade.tasks.flatMap(({ marks, problem, causes }, index) => [
    "",
    `## ${taskTitle(exercise, index)}`,
    ...(problem ? [problem] : []),
    ...causes.flatMap(({ text, details = [] }) => [text, ...bulleted(details)]),
    ...(exercise.tasks[index]?.goals ?? []).flatMap((goal, position) => {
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
