import { existsSync, readdirSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { UserError } from "../../base/errors";
import type { Exercise } from "../../classroom/schema";
import { entryNamed } from "../../examples/catalogue";
import { isClutter } from "../../project/intake";
import type { Dropped } from "../../project/text-file";
import { hasExercise } from "../../workspace/exercises/exercise";
import { SETTINGS } from "../../workspace/exercises/folder/layout";
import type { ExerciseFolder } from "../../workspace/exercises/folder/read";
import { readHandIns } from "../../workspace/exercises/hand-ins";
import { readBytes } from "../files";

// Reads the exercises and the hand-ins that a command's arguments name.

function isLink(argument: string): boolean {
  return /^(https?:\/\/\S*)?#/.test(argument) && !existsSync(argument);
}

export function filesOf(argument: string, position: number): Dropped[] {
  if (isLink(argument)) return [{ path: `link ${position + 1}`, bytes: Buffer.from(argument) }];
  if (!statSync(argument, { throwIfNoEntry: false })?.isDirectory())
    return [{ path: argument, bytes: readBytes(argument) }];
  return readdirSync(argument, { recursive: true, encoding: "utf8" })
    .filter((name) => !isClutter(name.replaceAll(sep, "/")))
    .map((name) => join(argument, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .sort()
    .map((path) => ({ path, bytes: readBytes(path) }));
}

export async function loadExerciseFolder(folder: string): Promise<ExerciseFolder> {
  if (!existsSync(join(folder, SETTINGS)))
    throw new UserError(
      `There is no ${join(folder, SETTINGS)}. pathwise exercise unpack makes such a folder.`,
    );
  const files = filesOf(folder, 0).map(({ path, bytes }) => ({
    path: relative(folder, path).replaceAll(sep, "/"),
    bytes,
  }));
  return (await import("../../workspace/exercises/folder/read")).readExerciseFolder(files);
}

/** From a grading file, an exercise's folder, or a link. */
export async function readExercise(argument: string): Promise<Exercise> {
  if (existsSync(join(argument, SETTINGS))) return (await loadExerciseFolder(argument)).workspace.exercise;
  const files = filesOf(argument, 0);
  const text = files.length === 1 ? new TextDecoder().decode(files[0]?.bytes).trim() : "";
  const lesson = await entryNamed(text.replace(/^https?:[^#\s]*/, ""))?.load();
  if (lesson && hasExercise(lesson)) return lesson.exercise;
  const [found, another] = await readHandIns(files);
  const name = isLink(argument) ? "The link" : argument;
  if (!found || another || !("exercise" in found)) {
    const cause =
      found && !another && "problem" in found ? ` ${found.problem.replace("a hand-in", "one")}` : "";
    throw new UserError(
      `${name} is not an exercise.${cause} Give the grading file first, then the hand-ins.`,
    );
  }
  if (found.exercise.student)
    throw new UserError(`${name} is a student's hand-in. Give the grading file first, then the hand-ins.`);
  return found.exercise;
}
