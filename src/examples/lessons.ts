import type { Exercise } from "../classroom/schema";
import type { Entry } from "./examples";

const ID_PREFIX = "lesson-";

const COURSE = [
  ["paths", "Paths and conditions", "What an input must satisfy to take a route"],
  ["branches", "Line against branch coverage", "Every line can run while a branch is never taken"],
  ["basis", "Path explosion and basis paths", "Why not test every path, and what to test instead"],
  ["infeasible", "Infeasible paths", "Routes that no input can take"],
  ["loops", "Loops and prime paths", "A finite criterion for endlessly many paths"],
  ["flow", "Data flow", "Following a value from its definition to its uses"],
  ["logic", "Logic and MC/DC", "Showing that each condition matters"],
  ["mutants", "Coverage against mutants", "Running code is not checking it"],
  ["partitions", "Partitions and boundaries", "Testing from a description alone"],
  ["tables", "Decision tables and pairs", "Choosing among many combinations"],
  ["states", "State machines", "Testing calls that depend on earlier ones"],
  ["bugs", "Fixing and refactoring", "A test that shows the bug, and a change that alters nothing"],
  ["properties", "Properties", "Saying what holds for every input"],
  ["doubles", "Mocks", "Checking what code asks of others"],
  ["races", "Races from a net", "Find a race in a model, and then in real code"],
  ["threads", "Races between threads", "A lost update, check-then-act, and lock order"],
  ["prompts", "What path prompts do for an LLM", "A real model's run, to study without a key"],
] as const;

export interface Lesson extends Entry {
  /** Of its exercise. */
  id: string;
  number: number;
}

export const LESSONS: Lesson[] = COURSE.map(([name, title, shows], index) => ({
  id: ID_PREFIX + name,
  number: index + 1,
  name,
  title: `${index + 1}. ${title}`,
  shows,
  load: async () => (await import("./lessons/outlines")).lessonWorkspace(name, ID_PREFIX + name, title),
}));

export function isLesson({ id }: Exercise): boolean {
  return id.startsWith(ID_PREFIX);
}

export function lessonOf({ id }: Exercise): Lesson | undefined {
  return LESSONS.find((lesson) => lesson.id === id);
}

export function lessonAfter({ id }: Exercise): Lesson | undefined {
  return LESSONS.find((_, index) => id === LESSONS[index - 1]?.id);
}
