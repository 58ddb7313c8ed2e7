import type { Goal } from "../src/classroom/goals/kinds";
import { currentTask, type Exercise, type Task, withTask, withWork } from "../src/classroom/schema";
import type { Work } from "../src/classroom/task";
import { addTask, toHandIn } from "../src/workspace/exercises/exercise";
import { newWorkspace, type Workspace } from "../src/workspace/schema";

export const GRADES = `def grade(mark: int) -> str:
    if mark < 40:
        return "fail"
    if mark >= 70:
        return "merit"
    return "pass"
`;

export function testsOf(...checks: string[]): string {
  const tests = checks.map((body, index) => `def test_${index + 1}():\n${body.replace(/^/gm, "    ")}\n`);
  return ["import pytest\nfrom grades import grade\n", ...tests].join("\n\n");
}

export const THOROUGH = testsOf(
  'assert grade(39) == "fail"',
  'assert grade(40) == grade(69) == "pass"',
  'assert grade(70) == "merit"',
);

export const GOALS: Goal[] = [
  { id: "paths", kind: "criterion", points: 3, criterion: "all", waived: [] },
  { id: "mutants", kind: "mutation", points: 4, percent: 100, waived: [] },
  { id: "faults", kind: "faults", points: 2 },
  { id: "complexity", kind: "complexity", points: 1 },
];

/** As its author has it. */
export function exerciseWith(change: Partial<Task> = {}, source = GRADES): Exercise {
  const files = [
    { path: "grades.py", text: source },
    { path: "test_grades.py", text: THOROUGH },
  ];
  const { exercise } = addTask(undefined, newWorkspace(files, "grades.py", "grade"));
  const faults = [{ name: "Merit from 71", text: source.replace("70", "71") }];
  return withTask(
    { ...exercise, title: "Week 1" },
    { ...currentTask(exercise), goals: GOALS, faults, ...change },
  );
}

export function handInOf(exercise: Exercise, name: string, work: Partial<Work>): Workspace {
  const tasks = exercise.tasks.map((task) => ({ ...task, faults: undefined }));
  const theirs = { id: exercise.id, title: exercise.title, tasks, current: 0, work: {} };
  return toHandIn({ ...withWork(theirs, currentTask(theirs), work), student: { name, id: `id-${name}` } });
}
