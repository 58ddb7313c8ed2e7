import type { Command } from "commander";
import { findBugs } from "../../paths/bugs/search";
import { subjectsOf } from "../../paths/bugs/subjects";
import { commandOnFile, repeatable } from "../flags";
import { type FunctionFinding, refuseOverwriting, reportFindings } from "../paths/findings";
import { loadProject } from "../project";
import { withFunctions } from "./analysing";
import { addSearchOptions, limitsOf, type SearchFlags, statusPrinter } from "./searching";

interface CheckFlags extends SearchFlags {
  function?: string;
  ensure?: string[];
  out?: string;
  json?: boolean;
}

function checkCommand(file: string, flags: CheckFlags): Promise<void> {
  refuseOverwriting(flags.out, file);
  return withFunctions(file, { ...flags, criterion: "minimal" }, async (opened) => {
    const { project } = loadProject(opened.parse, file);
    const job = { ...opened, project, ...limitsOf(flags), onStatus: statusPrinter() };
    const { chosen, helpers } = subjectsOf(project, opened.module, opened.analyses);
    if (helpers.length > 0) console.error(`Checked only through their callers: ${helpers.join(", ")}.`);
    const findings: FunctionFinding[] = [];
    for (const analysis of chosen)
      findings.push({ focal: analysis.focal, ...(await findBugs(job, analysis)) });
    reportFindings(
      job,
      findings,
      "bugs",
      flags,
      findings.every(({ obstacle }) => obstacle),
    );
  });
}

export function addCheckCommand(program: Command): void {
  addSearchOptions(
    commandOnFile(
      program,
      "check",
      "search for a crash, a failing assert, a broken postcondition or an endless loop",
    ),
  )
    .option(
      "--ensure <expression>",
      "true of the arguments and `result` after each call; it can be repeated",
      repeatable,
    )
    .option("--out <tests>", "the file to add tests to, which fail until the code is mended")
    .action(checkCommand);
}
