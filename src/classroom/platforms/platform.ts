import type { Cell } from "../../base/csv";
import type { ProjectFile } from "../../project/project";

/** Whose a file in a course platform's zip is. */
export interface Submission {
  /** The platform's own for the student. */
  id: string;
  name: string;
  /** The files of one attempt share it, and a later attempt's is higher. */
  attempt: number;
  /** The path that the student gave the file. */
  file: string;
  /** Where the platform takes a file of feedback from, in a zip. */
  feedbackPath?: string;
}

/** A student's total, as a platform imports it. */
export interface Entry {
  /** Nothing if the hand-in did not come from this platform. */
  platformId: string | undefined;
  /** As the student typed it. */
  id: string;
  name: string;
  points: number;
  comment: string;
}

export interface Platform {
  name: string;
  /** The files that the platform adds, such as receipts. */
  ownFiles?: RegExp;
  /** Gives a function from a path to its submissions. A group's has one for each member. */
  readerOf(
    ownFiles: ProjectFile[],
  ): Promise<(path: string) => Submission[]> | ((path: string) => Submission[]);
  sheet?: {
    header(title: string): string[];
    /** Nothing if the platform could not tell whose it is. */
    row(entry: Entry, possible: number): Cell[] | undefined;
  };
}

/** Finds the pattern at the start of a folder's or a file's name, wherever the zip was unpacked. */
export function partsIn(path: string, pattern: RegExp): string[] | undefined {
  return path.match(new RegExp(`(?:^|/)${pattern.source}`, pattern.flags))?.slice(1);
}
