import type { TaskMarks } from "../marking/mark-task";
import type { Origin } from "./matching";

export interface Grade {
  file: string;
  name: string;
  id: string;
  points: number;
  possible: number;
  /** What is unusual about the hand-in as a whole. */
  notes: string[];
  /** The same, where it is not for the student to read. */
  forLecturer: string[];
  origin?: Origin;
  /** In the order of the tasks; none if the hand-in could not be read. */
  tasks: Omit<TaskMarks, "run">[];
  /** By task and goal, a digest of the work that was marked. */
  bases: string[][];
  fingerprint: string[];
}
