import type { Task } from "../workspace/exercise-schema";
import { sourceOf } from "./subject";

/** A faulty version of a task's source, or of its net's subject. */
export interface FaultyVersion {
  name: string;
  /** Of the file that it stands in for. */
  path: string;
  text: string;
  /** That file as it was when the version was written. Files of the first release do not say. */
  base?: string;
  /** That file as it is now. */
  right: string;
  isHidden: boolean;
}

export function versionsOf(task: Task): FaultyVersion[] {
  const [path, right] = [task.source, sourceOf(task)];
  const ofNet = task.goals.flatMap((goal) => {
    if (goal.kind !== "expose" || goal.text === undefined) return [];
    const subject = task.net?.races?.files?.find((file) => file.path === goal.path);
    return { ...goal, text: goal.text, right: subject?.text ?? "" };
  });
  return [...(task.faults ?? []).map((fault) => ({ ...fault, path, right, isHidden: true })), ...ofNet];
}
