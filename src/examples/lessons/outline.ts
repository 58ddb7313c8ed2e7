import type { Goal } from "../../classroom/goals/kinds";
import type { Task } from "../../classroom/schema";

// A lesson is an exercise like any lecturer's. Its texts and its code are the files beside this one.

const FILES = import.meta.glob<string>(["./*.{md,py,edges,net}", "../threads/*.py"], {
  query: "?raw",
  import: "default",
  eager: true,
});

type Unnamed<T> = T extends Goal ? Omit<T, "id"> : never;
export type Outline = Pick<Task, "title" | "source" | "hints"> &
  Partial<Omit<Task, "goals">> & { goals: Unnamed<Goal>[] };

export function file(name: string): string {
  return FILES[`./${name}`] ?? FILES[`../threads/${name}`] ?? "";
}

/** The right option is given as text alone, and a wrong one with its hint. */
export function question(text: string, ...options: (string | [string, string])[]): Unnamed<Goal> {
  return {
    kind: "choice",
    points: 1,
    question: text,
    options: options.map((each) =>
      typeof each === "string" ? { text: each } : { text: each[0], hint: each[1] },
    ),
    right: options.findIndex((each) => typeof each === "string"),
  };
}
