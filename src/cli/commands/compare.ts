import type { Command } from "commander";
import { UserError } from "../../base/errors";
import { type Analysis, tryAnalysis } from "../../paths/analysis";
import { compareVersions } from "../../paths/bugs/search";
import { isInternal } from "../../paths/bugs/subjects";
import { requireValid } from "../../paths/run/validity";
import { findFunction, type PythonFunction } from "../../paths/syntax/functions";
import type { PythonModule } from "../../paths/syntax/parser";
import { isStub } from "../../paths/syntax/redefinitions";
import { isScript } from "../../paths/syntax/script";
import { readPython } from "../files";
import { subcommand } from "../flags";
import { type FunctionFinding, refuseOverwriting, reportFindings } from "../paths/findings";
import { loadProject } from "../project";
import { chooseFunctions, withFunctions } from "./analysing";
import { addSearchOptions, limitsOf, type SearchFlags, statusPrinter } from "./searching";

interface CompareFlags extends SearchFlags {
  function?: string;
  against?: string;
  resultsOnly?: boolean;
  out?: string;
  json?: boolean;
}

/** Each old function that callers outside the file use, with its new version if there is one. */
function pairUp(
  olds: Analysis[],
  module: PythonModule,
  file: string,
  flags: CompareFlags,
): [Analysis, PythonFunction | undefined][] {
  if (flags.function)
    return olds.map((old) => [old, chooseFunctions(file, module, flags.against ?? flags.function)[0]]);
  const used = olds.filter((each) => !isInternal(each) && !isScript(each.focal) && !isStub(each.focal.node));
  return (used.length > 0 ? used : olds).map((old) => [old, findFunction(module.functions, old.focal.name)]);
}

function compareCommand(oldFile: string, newFile: string, flags: CompareFlags): Promise<void> {
  refuseOverwriting(flags.out, oldFile, newFile);
  if (flags.against && !flags.function)
    throw new UserError("--against needs --function, the function of the old version.");
  const text = readPython(newFile);
  return withFunctions(oldFile, { ...flags, criterion: "minimal" }, async (opened) => {
    const { parse, sandbox } = opened;
    await requireValid(sandbox, newFile, text);
    const module = parse(text);
    const pairs = pairUp(opened.analyses, module, newFile, flags);
    const gone = pairs.flatMap(([old, focal]) => (focal ? [] : old.focal.name));
    if (gone.length === pairs.length)
      throw new UserError(
        `${newFile} has none of the functions of ${oldFile}. If one was renamed, give --function OLD --against NEW.`,
      );
    if (gone.length > 0) console.error(`Not compared, since ${newFile} lacks them: ${gone.join(", ")}.`);
    const oldProject = loadProject(parse, oldFile).project;
    const job = {
      ...opened,
      project: loadProject(parse, newFile).project,
      ...limitsOf(flags),
      onStatus: statusPrinter(),
    };
    const findings: FunctionFinding[] = [];
    for (const [old, focal] of pairs) {
      const analysis = focal && tryAnalysis(module, focal, { criterion: "minimal" });
      if (typeof analysis === "string") throw new UserError(analysis);
      if (!analysis) continue;
      const finding = await compareVersions(
        job,
        { project: oldProject, analysis: old },
        analysis,
        flags.resultsOnly,
      );
      findings.push({ focal: analysis.focal, ...finding });
    }
    reportFindings(
      job,
      findings,
      "comparison",
      flags,
      findings.some(({ obstacle }) => obstacle),
    );
  });
}

export function addCompareCommand(program: Command): void {
  addSearchOptions(
    subcommand(program, "compare", "search for the smallest input on which two versions differ"),
  )
    .argument("<old>", "a Python file, which says what is right")
    .argument("<new>", "a Python file")
    .option("--function <name>", "a qualified name, such as Account.withdraw")
    .option("--against <name>", "its name in the new version, if that is another")
    .option(
      "--results-only",
      "compare what is returned or raised, and not output or changes to the arguments",
    )
    .option("--out <tests>", "the file to add tests to, which fail until the new version is mended")
    .action(compareCommand);
}
