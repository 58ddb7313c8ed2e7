import { expect, test } from "vitest";
import { exerciseWith, handInOf } from "../../../test/classroom";
import { parse, sandbox } from "../../../test/core";
import { reviewTask } from "../authoring/review";
import { gradeAll } from "../grading/grade";
import { currentTask } from "../schema";
import type { Goal } from "./kinds";

function asking(accepted: string[], question = "What is it?"): Goal {
  return { id: "q", kind: "short", points: 2, question, accepted };
}

async function pointsFor(accepted: string[], answer: string): Promise<number> {
  const exercise = exerciseWith({ goals: [asking(accepted)] });
  const handIn = { file: "a", exercise: handInOf(exercise, "a", { answers: { q: answer } }).exercise };
  return (await gradeAll(exercise, [handIn], { parse, sandboxes: [sandbox] }))[0].points;
}

test.each([
  [["0.5"], ".50", 2],
  [["100"], "+100.0", 2],
  [["100"], "100.", 2],
  [["-3"], "−3", 2],
  [["branch coverage", "", "edge coverage"], "  Edge   Coverage. ", 2],
  [["100"], "1", 0],
  [["1.05"], "1.5", 0],
  [["-3"], "3", 0],
  [["0"], ".", 0],
  [["18446744073709551616"], "18446744073709551617", 0],
  [["yes", ""], " ", 0],
])("where %j is accepted, %j earns %d", async (accepted, answer, points) => {
  expect(await pointsFor(accepted, answer)).toBe(points);
});

test("a question with no right answer is neither shared nor graded", async () => {
  const task = currentTask(exerciseWith({ goals: [asking([" "]), asking(["4"], ""), asking(["4"])] }));
  const { goals } = await reviewTask({ sandbox, parse, z3: undefined }, task, { tests: "", answers: {} });
  expect(goals.map(({ problem }) => problem)).toEqual([
    '"What is it?" has no right answer.',
    "Fill in the question.",
    undefined,
  ]);
  await expect(pointsFor([""], "4")).rejects.toThrow(/cannot be graded.*no right answer/);
});
