import { withFile } from "../project/project";
import { type BaseTask, type MarkedWork, sourceOf } from "./task";

// In a grading file, a task's source is always the right code. What students get in its place depends on the mode.

/** They test code that they see, test code that they do not see, or write the code. */
export const MODES = ["shown", "black-box", "code"] as const;
export type Mode = (typeof MODES)[number];

export function modeOf({ mode }: Pick<BaseTask, "mode">): Mode {
  return mode ?? "shown";
}

export function withSource<T extends BaseTask>(task: T, text: string): T {
  return { ...task, files: withFile(task.files, task.source, text) };
}

/** A students' copy that holds the right code out of sight, in the form of a grading file. */
export function unveiled<T extends BaseTask>(task: T): T {
  const { hiddenSource } = task;
  if (hiddenSource === undefined) return task;
  return { ...withSource(task, hiddenSource), starterSource: sourceOf(task), hiddenSource: undefined };
}

/** Where students write the code: what they begin with. */
export function firstSourceOf(task: BaseTask): string {
  return task.starterSource ?? sourceOf(task);
}

export function ownSourceIn({ files }: Pick<MarkedWork, "files">, task: BaseTask): string {
  return files?.find(({ path }) => path === task.source)?.text ?? firstSourceOf(task);
}

/** The body of each function that the students of a black-box task see. */
export const HIDDEN_BODY = "...  # The code is hidden.";

/** What runs when such a student presses Run tests. No line of the right code can show, since it is in no file. */
export function runnableSourceOf(task: BaseTask): string {
  const shown = sourceOf(task);
  if (task.hiddenSource !== undefined)
    return `${shown}\nexec(compile(${JSON.stringify(task.hiddenSource)}, "<hidden code>", "exec"))\n`;
  const skip = '__import__("pytest").skip("It runs when your work is graded.", allow_module_level=True)';
  return shown.replaceAll(HIDDEN_BODY, skip);
}
