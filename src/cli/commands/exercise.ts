import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { UserError } from "../../base/errors";
import { decodeText } from "../../base/text/decode";
import { listed } from "../../base/text/plurals";
import { reviewTask } from "../../classroom/authoring/review";
import { taskTitle, workOn } from "../../classroom/schema";
import { sourceOf, testsPathOfTask } from "../../classroom/task";
import type { ParsePython } from "../../paths/syntax/parser";
import { contentOf } from "../../project/file-bytes";
import { hasExercise } from "../../workspace/exercises/exercise";
import type { ExerciseFolder } from "../../workspace/exercises/folder/read";
import { writeExerciseFolder } from "../../workspace/exercises/folder/write";
import { forStudents, leaksOf } from "../../workspace/exercises/students-copy";
import { toLink } from "../../workspace/links/link";
import { workspaceFileName } from "../../workspace/naming";
import { readWorkspace, writeWorkspaceFile } from "../../workspace/schema";
import { environmentFor, loadParser, startSandbox, startZ3 } from "../assets";
import { loadExerciseFolder } from "../classroom/inputs";
import { readBytes, save } from "../files";
import { addPackageOption, checkSite, type PackageFlags, subcommand } from "../flags";
import { isFolder } from "../project-folders";

const MOST_SHORTFALLS = 10;
const LINK_FILE = "link.txt";

interface BuildFlags extends PackageFlags {
  site?: string;
  out?: string;
  json?: boolean;
}

function unpackCommand(file: string, folder: string, { json }: { json?: boolean }): void {
  const workspace = readWorkspace(decodeText(file, readBytes(file)), "file");
  if (!hasExercise(workspace) || !workspace.exercise.isAuthor)
    throw new UserError(`${file} is not a grading file. Download that from Check and share.`);
  if (existsSync(folder) && !(isFolder(folder) && readdirSync(folder).every((name) => name === ".git")))
    throw new UserError(`${folder} is there already. Give a new or an empty folder.`);
  const files = writeExerciseFolder(workspace);
  for (const each of files) save(join(folder, each.path), contentOf(each));
  const paths = files.map(({ path }) => join(folder, path));
  console.log(json ? JSON.stringify({ folder, files: paths }) : paths.join("\n"));
}

/** What Check and share would refuse, each with the line of the settings that it is about. */
async function problemsIn(
  parse: ParsePython,
  { workspace: { exercise }, placeOf }: ExerciseFolder,
  flags: BuildFlags,
): Promise<string[]> {
  const [sandbox, z3] = [startSandbox(environmentFor(flags)), startZ3()];
  const [problems, leaks]: [string[], (string | undefined)[]] = [[], leaksOf(parse, exercise)];
  try {
    for (const [index, task] of exercise.tasks.entries()) {
      console.error(`Checking ${taskTitle(exercise, index)}...`);
      const names = task.source.endsWith(".py")
        ? parse(sourceOf(task)).functions.map(({ name }) => name)
        : [];
      if (task.function && names.length > 0 && !names.includes(task.function)) {
        problems.push(
          `${placeOf(index, "function")}: ${task.source} has no function ${task.function}. It has ${listed(names, 8)}.`,
        );
        continue;
      }
      const review = await reviewTask({ sandbox, z3, parse }, task, workOn(exercise, task));
      const ofTask = [leaks[index] ?? [], review.problem ?? []]
        .flat()
        .map((text) => `${placeOf(index)}: ${text}`);
      const ofGoals = review.goals.flatMap(({ problem, summary, shortfalls }, goal) => {
        const lines = shortfalls
          .slice(0, MOST_SHORTFALLS)
          .map(({ key, text }) =>
            "waived" in (task.goals[goal] ?? {})
              ? `\n  ${text}\n    To waive it, add ${JSON.stringify(key)} to waived.`
              : `\n  ${text}`,
          );
        return problem
          ? `${placeOf(index, "goals", goal)}: ${`${problem} ${summary}`.trim()}${lines.join("")}`
          : [];
      });
      // A test that does not count comes first, since it may be why each goal falls short.
      const causes = review.causes.map(({ text, details = [] }) =>
        [`${testsPathOfTask(task)}: ${text}`, ...details].join("\n  "),
      );
      problems.push(...ofTask, ...(ofGoals.length > 0 ? causes : []), ...ofGoals);
    }
  } finally {
    sandbox.close();
    z3.close();
  }
  return problems;
}

async function buildCommand(folder: string, flags: BuildFlags): Promise<void> {
  checkSite(flags.site);
  const [parse, read] = [await loadParser(), await loadExerciseFolder(folder)];
  const problems = await problemsIn(parse, read, flags);
  if (problems.length > 0) throw new UserError(`The exercise is not ready to share.\n${problems.join("\n")}`);
  const link = toLink(forStudents(parse, read.workspace.exercise), flags.site ?? "");
  const [gradingFile, linkFile] = [workspaceFileName(read.workspace), LINK_FILE].map(
    (name) => flags.out && join(flags.out, name),
  );
  if (gradingFile && linkFile) {
    save(gradingFile, writeWorkspaceFile(read.workspace));
    save(linkFile, `${link}\n`);
    console.error(`Wrote ${gradingFile}, which is for you, and ${linkFile}, which is for your students.`);
  }
  console.log(flags.json ? JSON.stringify({ link, gradingFile, linkFile }) : link);
}

export function addExerciseCommands(program: Command): void {
  const exercise = program.command("exercise").description("keep an exercise as a folder");
  subcommand(exercise, "unpack", "write a grading file out as a folder")
    .argument("<grading-file>")
    .argument("<folder>", "a new or an empty one")
    .action(unpackCommand);
  addPackageOption(subcommand(exercise, "build", "check every goal, and print the students' link"))
    .argument("<folder>", "as unpack writes it")
    .option("--site <url>", "the page's address; without it, only the #... part is printed")
    .option("--out <dir>", "write the grading file and the link there")
    .action(buildCommand);
}
