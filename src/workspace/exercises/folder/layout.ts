import { digest } from "../../../base/digest";
import type { Task } from "../../../classroom/schema";
import { codeOf } from "../../../classroom/tokens";

// An exercise as a folder. `docs/exercise-folders.md` describes it, and lecturers keep it, so its names must stay.

export const SETTINGS = "exercise.yaml";
/** What a grading file holds besides its tasks, such as its packages and the marks given by hand. */
export const MORE = "more.json";

/** In a task's folder. */
export const PLACES = {
  text: "task.md",
  code: "code",
  start: "start",
  faults: "faults",
  net: "net/task.net",
  adapter: "net/adapter.py",
  subject: "net/code",
  /** The author's answers, runs and scenarios. */
  work: "work.json",
};

/** The settings leave these out. */
export const TASK_DEFAULTS = {
  title: "",
  hints: [],
  criterion: "minimal",
  split: false,
  lockedSource: true,
  hideGenerators: true,
  hideAnswers: false,
} satisfies Partial<Task>;

/** Says which right code a faulty version was written for, so that an edit of that code is noticed. */
export function stampOf(code: string): string {
  return `v${digest(codeOf(code))}`;
}
