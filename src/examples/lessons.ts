import type { Exercise } from "../classroom/schema";
import type { Entry } from "./examples";

const ID_PREFIX = "lesson-";

const COURSE = [
  ["paths", "Paths and conditions", "What an input must satisfy to take a route"],
  ["branches", "Line against branch coverage", "Every line can run while a branch is never taken"],
  ["basis", "Path explosion and basis paths", "Why not test every path, and what to test instead"],
  ["infeasible", "Infeasible paths", "Routes that no input can take"],
  ["loops", "Loops and prime paths", "A finite criterion for endlessly many paths"],
  ["mutants", "Coverage against mutants", "Running code is not checking it"],
  ["prompts", "What path prompts do for an LLM", "A real model's run, to study without a key"],
  ["races", "Races from a net", "Find a race in a model, and then in real code"],
  ["threads", "Races between threads", "A lost update, check-then-act, and lock order"],
] as const;

export const LESSONS: Entry[] = COURSE.map(([name, title, shows], index) => ({
  name,
  title: `${index + 1}. ${title}`,
  shows,
  load: async () => (await import("./lessons/outlines")).lessonWorkspace(name, ID_PREFIX + name, title),
}));

export function isLesson({ id }: Exercise): boolean {
  return id.startsWith(ID_PREFIX);
}

export function lessonAfter({ id }: Exercise): Entry | undefined {
  return LESSONS.find((_, index) => id === ID_PREFIX + LESSONS[index - 1]?.name);
}
