import { existsSync, readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, sep } from "node:path";
import type { Command } from "commander";
import { UserError } from "../../base/errors";
import { gradeAll } from "../../classroom/grading/grade";
import type { HandIn } from "../../classroom/grading/matching";
import { feedbackFiles, toCsv, toJson } from "../../classroom/grading/report";
import { type Exercise, lacksFaults } from "../../classroom/schema";
import { entryNamed } from "../../examples/catalogue";
import { isClutter } from "../../project/intake";
import type { Dropped } from "../../project/text-file";
import { hasExercise } from "../../workspace/exercises/exercise";
import { readHandIns } from "../../workspace/exercises/hand-ins";
import { environmentFor, loadParser, startSandbox } from "../assets";
import { readBytes, save } from "../files";
import { addPackageOption, numberWhere, type PackageFlags, subcommand } from "../flags";

interface GradeFlags extends PackageFlags {
  json?: boolean;
  feedback?: string;
  jobs?: number;
  timeout?: number;
}

const MOST_JOBS_UNASKED = 4;

function isLink(argument: string): boolean {
  return /^(https?:\/\/\S*)?#/.test(argument) && !existsSync(argument);
}

function filesOf(argument: string, position: number): Dropped[] {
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

async function readExercise(argument: string): Promise<Exercise> {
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

/** A pattern such as `*` takes in the grading file too. */
function isStudents(handIn: HandIn, exerciseFile: string): boolean {
  return !("exercise" in handIn && handIn.exercise.isAuthor && join(handIn.file) === join(exerciseFile));
}

async function gradeCommand(exerciseFile: string, given: string[], flags: GradeFlags): Promise<void> {
  const exercise = await readExercise(exerciseFile);
  const all = await readHandIns(given.flatMap(filesOf));
  const handIns = all.length > 1 ? all.filter((each) => isStudents(each, exerciseFile)) : all;
  if (handIns.length === 0) throw new UserError(`There is no hand-in in ${given.join(", ")}.`);
  if (lacksFaults(exercise))
    console.error(
      "This is the students' version, so the hidden faulty versions are left out. Use the grading file.",
    );

  const jobs = flags.jobs ?? Math.min(availableParallelism(), MOST_JOBS_UNASKED);
  const environment = environmentFor(flags);
  const sandboxes = Array.from({ length: jobs }, () => startSandbox(environment));
  let done = 0;
  try {
    const grades = await gradeAll(exercise, handIns, {
      parse: await loadParser(),
      sandboxes,
      seconds: flags.timeout,
      onGraded: ({ file, points, possible }) =>
        console.error(
          `${++done} of ${handIns.length}: ${file.replace(/\p{Cc}/gu, " ")}, ${points} / ${possible}`,
        ),
    });
    process.stdout.write(
      flags.json ? `${JSON.stringify(toJson(exercise, grades))}\n` : toCsv(exercise, grades),
    );
    const { feedback } = flags;
    if (feedback)
      for (const { path, text } of feedbackFiles(exercise, grades)) save(join(feedback, path), text);
  } finally {
    for (const sandbox of sandboxes) sandbox.close();
  }
}

export function addGradeCommand(program: Command): void {
  addPackageOption(subcommand(program, "grade", "grade hand-ins, and print a CSV"))
    .argument("<exercise>", "the grading file, or the exercise's link")
    .argument("<handin...>", "files, links, folders or zips")
    .option("--feedback <folder>", "write a feedback file for each student there")
    .option(
      "--jobs <n>",
      "how many to grade at a time",
      numberWhere((jobs) => Number.isInteger(jobs) && jobs >= 1 && jobs <= 64, "a whole number from 1 to 64"),
    )
    .option(
      "--timeout <seconds>",
      "the longest that one task's tests may take in all (default: 120)",
      numberWhere(
        (seconds) => Number.isInteger(seconds) && seconds >= 1 && seconds <= 86_400,
        "whole seconds",
      ),
    )
    .action(gradeCommand);
}
