import { pointsFor, sumOfPoints, unmet } from "../marking/marks";
import type { Exercise, Override } from "../schema";
import type { Grade } from "./types";

/** Whom an override is for. Grading files store it. */
export function studentKeyOf({ id, name, file }: Grade): string {
  return (id || name || file).toLowerCase();
}

export function placeOf({ student, task, goal, basis }: Omit<Override, "points" | "comment">): string {
  return JSON.stringify([student, task, goal, basis]);
}

/** An override holds for the work that the lecturer saw, however often that is graded again. */
export function withOverrides({ tasks, overrides = [] }: Exercise, grade: Grade): Grade {
  const own = overrides.filter(({ student }) => student === studentKeyOf(grade));
  if (own.length === 0) return grade;
  const outdated: string[] = [];
  const marked = tasks.map((task, index) => {
    const before = grade.tasks[index] ?? { marks: [], causes: [] };
    const marks = task.goals.map((goal, position) => {
      const mark = before.marks[position] ?? unmet("It could not be read.");
      const given = own.filter((each) => each.task === task.id && each.goal === goal.id);
      const found = given.find(({ basis }) => basis === (grade.bases[index]?.[position] ?? ""));
      if (!found && given.length > 0)
        outdated.push(`Goal ${index + 1}.${position + 1} was marked by hand for other work than this.`);
      if (!found) return mark;
      const override = { points: Math.min(found.points, goal.points), comment: found.comment };
      return { ...mark, share: goal.points ? override.points / goal.points : 1, isPending: false, override };
    });
    return { ...before, marks };
  });
  const points = tasks.flatMap(({ goals }, index) =>
    goals.map((goal, position) => pointsFor(goal, marked[index]?.marks[position]?.share ?? 0)),
  );
  return {
    ...grade,
    tasks: marked,
    points: sumOfPoints(points),
    forLecturer: [...grade.forLecturer, ...outdated],
  };
}
