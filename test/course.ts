import type { Goal } from "../src/classroom/goals/kinds";
import { markTask } from "../src/classroom/marking/mark-task";
import { currentTask, type Exercise, type Task, withSuite, workOn } from "../src/classroom/schema";
import type { Answer } from "../src/classroom/task";
import { taskCodeOf } from "../src/classroom/task-code";
import { exerciseWith, GRADES } from "./classroom";
import { parse, sandbox } from "./core";

export const BUGGY = GRADES.replace(">= 70", "> 70");

export function goalsOf(...goals: object[]): Goal[] {
  return goals.map((goal, index) => ({ id: `${index + 1}`, points: 1, ...goal }) as Goal);
}

export const PARTITIONS = {
  kind: "partitions",
  partitions: "a fail: mark < 40\nthe lowest pass: mark == 40\nmark >= 70",
  waived: [],
};
export const MODEL = { kind: "model", assume: "0 <= mark <= 100", resultsOnly: false };

export const blackBox = (change: Partial<Task> = {}) =>
  exerciseWith({ mode: "black-box", goals: goalsOf(PARTITIONS, { kind: "faults" }), ...change });

export const bugToFix = (change: Partial<Task> = {}) =>
  exerciseWith({
    mode: "code",
    starterSource: BUGGY,
    faults: undefined,
    goals: goalsOf(MODEL, { kind: "suite" }, { kind: "regression" }),
    ...change,
  });

interface Given {
  tests?: string;
  source?: string;
  /** In the order of the goals. */
  answers?: Answer[];
}

/** Marks work on the open task, with the grading file or with the students' copy. */
export async function marked(exercise: Exercise, { tests = "", source, answers = [] }: Given) {
  const open = currentTask(exercise);
  const task = exercise.isAuthor ? withSuite(open, workOn(exercise, open)) : open;
  const work = {
    tests,
    files: source === undefined ? undefined : [{ path: task.source, text: source }],
    answers: Object.fromEntries(task.goals.map(({ id }, index) => [id, answers[index] ?? ""])),
  };
  const result = await markTask({ sandbox, task, code: taskCodeOf(parse, task) }, work);
  return { ...result, shares: result.marks.map(({ share }) => Math.round(share * 100) / 100) };
}
