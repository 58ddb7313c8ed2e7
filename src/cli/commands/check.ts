import type { Command } from "commander";
import { findBugs } from "../../paths/bugs/search";
import { isInternal, unexportedNames } from "../../paths/bugs/subjects";
import { isStub } from "../../paths/syntax/redefinitions";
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
    const callable = opened.analyses.filter(({ focal }) => !isStub(focal.node));
    const unexported = unexportedNames(project, opened.module);
    const outer = callable.filter((each) => !isInternal(each, unexported));
    const chosen = [outer, callable].find(({ length }) => length > 0) ?? opened.analyses;
    const helpers = callable.filter((each) => !chosen.includes(each)).map(({ focal }) => focal.name);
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
