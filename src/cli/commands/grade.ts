import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { type Command, Option } from "commander";
import { UserError } from "../../base/errors";
import { exerciseOnModel } from "../../classroom/grading/from-model";
import { gradeAll } from "../../classroom/grading/grade";
import type { HandIn } from "../../classroom/grading/matching";
import { feedbackFiles, hardestGoals, toCsv, toJson } from "../../classroom/grading/report";
import type { Grade } from "../../classroom/grading/types";
import { IMPORTING, type PlatformName } from "../../classroom/platforms/platforms";
import { sheetFor } from "../../classroom/platforms/sheets";
import { type Exercise, whatItLacks } from "../../classroom/schema";
import type { ParsePython } from "../../paths/syntax/parser";
import { writeZip } from "../../project/archive";
import { readHandIns } from "../../workspace/exercises/hand-ins";
import { environmentFor, loadParser, startSandbox } from "../assets";
import { filesOf, readExercise } from "../classroom/inputs";
import { save } from "../files";
import { addPackageOption, numberWhere, type PackageFlags, repeatable, subcommand } from "../flags";
import { loadProject } from "../project";

interface GradeFlags extends PackageFlags {
  json?: boolean;
  feedback?: string;
  jobs?: number;
  timeout?: number;
  for?: PlatformName;
  out?: string;
  function?: string;
  assume?: string[];
  resultsOnly?: boolean;
}

const MOST_JOBS_UNASKED = 4;

function exerciseFrom(parse: ParsePython, argument: string, flags: GradeFlags): Exercise | Promise<Exercise> {
  if (/\.py$/i.test(argument)) return exerciseOnModel(parse, loadProject(parse, argument).project, flags);
  if (flags.function || flags.assume || flags.resultsOnly)
    throw new UserError(
      "--function, --assume and --results-only are for a model solution. An exercise has its own goals.",
    );
  return readExercise(argument);
}

/** A pattern such as `*` takes in the grading file or the model solution too. */
function isStudents(handIn: HandIn, exerciseFile: string): boolean {
  return (
    resolve(handIn.file) !== resolve(exerciseFile) || ("exercise" in handIn && !handIn.exercise.isAuthor)
  );
}

async function report(
  exercise: Exercise,
  grades: Grade[],
  { json, out, feedback, for: platform }: GradeFlags,
): Promise<void> {
  const sheet = platform && sheetFor(platform, exercise, grades);
  const csv = sheet?.csv ?? toCsv(exercise, grades);
  if (out) save(out, csv);
  if (json) console.log(JSON.stringify(toJson(exercise, grades)));
  else if (!out) process.stdout.write(csv);
  if (feedback?.toLowerCase().endsWith(".zip"))
    save(feedback, await writeZip(feedbackFiles(exercise, grades, true)));
  else if (feedback)
    for (const { path, text } of feedbackFiles(exercise, grades, !!platform))
      save(join(feedback, path), text);
  const hardest = grades.length > 1 ? hardestGoals(exercise, grades) : [];
  if (hardest.length > 0) console.error(["The class found these hard:", ...hardest].join("\n  "));
  for (const warning of sheet?.warnings ?? []) console.error(warning);
}

async function gradeCommand(exerciseFile: string, given: string[], flags: GradeFlags): Promise<void> {
  if (flags.out && [exerciseFile, ...given].some((each) => resolve(each) === resolve(flags.out ?? "")))
    throw new UserError(`--out would write over ${flags.out}. Give the name of a CSV.`);
  const parse = await loadParser();
  const exercise = await exerciseFrom(parse, exerciseFile, flags);
  const all = await readHandIns(given.flatMap(filesOf));
  const handIns = all.length > 1 ? all.filter((each) => isStudents(each, exerciseFile)) : all;
  if (handIns.length === 0) throw new UserError(`There is no hand-in in ${given.join(", ")}.`);
  const lacking = whatItLacks(exercise);
  if (lacking)
    console.error(`This is the students' version, so ${lacking} are left out. Use the grading file.`);

  const jobs = flags.jobs ?? Math.min(availableParallelism(), MOST_JOBS_UNASKED);
  const environment = environmentFor(flags);
  const sandboxes = Array.from({ length: jobs }, () => startSandbox(environment));
  let done = 0;
  try {
    const grades = await gradeAll(exercise, handIns, {
      parse,
      sandboxes,
      seconds: flags.timeout,
      onGraded: ({ file, points, possible }) =>
        console.error(
          `${++done} of ${handIns.length}: ${file.replace(/\p{Cc}/gu, " ")}, ${points} / ${possible}`,
        ),
    });
    await report(exercise, grades, flags);
  } finally {
    for (const sandbox of sandboxes) sandbox.close();
  }
}

export function addGradeCommand(program: Command): void {
  addPackageOption(subcommand(program, "grade", "grade hand-ins, and print a CSV"))
    .argument("<exercise>", "the grading file, the exercise's folder or link, or a model solution in Python")
    .argument("<handin...>", "files, links, folders or zips")
    .option("--feedback <folder>", "write a feedback file for each student there; it may be a zip")
    .addOption(
      new Option("--for <platform>", "write the CSV as that course platform imports it").choices(IMPORTING),
    )
    .option("--out <file>", "write the CSV there")
    .option("--function <name>", "the function of the model solution to grade")
    .option("--assume <expression>", "true of its valid arguments; it can be repeated", repeatable)
    .option(
      "--results-only",
      "compare results and exceptions' classes, and not messages, output or changed arguments",
    )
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
