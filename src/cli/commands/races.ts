import { existsSync, readFileSync } from "node:fs";
import type { Command } from "commander";
import { UserError } from "../../base/errors";
import { printNet } from "../../nets/text/print";
import { backendOf } from "../../races/backends/backends";
import { learnSubject, searchLearned } from "../../races/learning/learn";
import { boundsOf } from "../../races/learning/net";
import { notesOf } from "../../races/learning/repair";
import { isVacuous } from "../../races/search/findings";
import { DEFAULT_RACE_SECONDS } from "../../races/search/search";
import { environmentFor, loadParser, startSandbox } from "../assets";
import { save } from "../files";
import { addPackageOption, type PackageFlags, repeatable, subcommand } from "../flags";
import { loadProject } from "../project";
import { commandTarget } from "../races/open-target";
import {
  addSearchOptions,
  checkFolder,
  present,
  type SearchFlags,
  search,
  withStories,
} from "../races/searching";

interface Flags extends PackageFlags, SearchFlags {
  class?: string;
  function?: string;
  make?: string;
  invariant?: string[];
}

/** The user may have corrected an earlier one, or written one of that name. */
function saveIfFree(path: string, text: string): void {
  if (!existsSync(path)) save(path, text);
  else if (readFileSync(path, "utf8") !== text)
    console.error(`${path} is there already, and was left as it is.`);
}

async function racesCommand(file: string, flags: Flags): Promise<void> {
  if (flags.class && flags.function) throw new UserError("Give --class or --function, and not both.");
  checkFolder(flags.out);
  const parse = await loadParser();
  const { project } = loadProject(parse, file);
  const sandbox = startSandbox(environmentFor(flags, file));
  try {
    const first = await learnSubject(sandbox, project, {
      className: flags.class,
      functionName: flags.function,
      make: flags.make,
      invariants: flags.invariant,
    });
    const { subject } = first;
    console.error(
      `Learned ${subject.name}, to be searched under ${subject.usesThreads ? "threads" : "tasks"}. ${boundsOf(subject)}`,
    );
    const { learned, report } = await searchLearned(
      sandbox,
      first,
      ({ model, executor }, budget) =>
        search(model, { executor, usesThreads: subject.usesThreads }, [], { ...flags, budget }),
      { seconds: flags.budget },
    );
    const { model, binding } = learned;
    const target = await commandTarget(backendOf(learned), sandbox, model, binding);
    const net = printNet(learned.net);
    if (flags.out) {
      const stem = `${flags.out}/${subject.name.toLowerCase().replace(/\P{IDC}/gu, "_")}`;
      saveIfFree(`${stem}.net`, net);
      saveIfFree(`${stem}_adapter.py`, binding.adapter);
      target.writeSubject(flags.out);
    }
    const notes = [...notesOf(subject, learned.repairs), ...report.notes];
    present(model, target, await withStories(model, target, { ...report, notes }), flags, {
      net,
      adapter: binding.adapter,
    });
    if (isVacuous(report)) throw new UserError("No two calls overlapped, so the search has shown nothing.");
  } finally {
    sandbox.close();
  }
}

export function addRacesCommand(program: Command): void {
  const command = subcommand(
    program,
    "races",
    "learn a class or a function, and search it for races under threads or tasks",
  )
    .argument("<file>", "a Python file")
    .option("--class <name>", "the class to search, if the file has several")
    .option("--function <name>", "a function that starts its own threads or tasks")
    .option("--make <expression>", "how to make the object, such as Pool(2)")
    .option(
      "--invariant <expression>",
      "true of `self` whenever no call is running; it can be repeated",
      repeatable,
    );
  addSearchOptions(
    addPackageOption(command),
    `how long to search: ${DEFAULT_RACE_SECONDS} unless given`,
  ).action((file: string, flags: Flags) =>
    racesCommand(file, { ...flags, budget: flags.budget ?? DEFAULT_RACE_SECONDS }),
  );
}
