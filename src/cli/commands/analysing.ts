import { type Command, Option } from "commander";
import { UserError } from "../../base/errors";
import { type Analysis, tryAnalysis } from "../../paths/analysis";
import { type GivenTerms, termsByFunction } from "../../paths/contract";
import { CRITERIA, type Criterion } from "../../paths/criteria/names";
import { requireValid } from "../../paths/run/validity";
import { describeProblem } from "../../paths/syntax/causes";
import { findFunction, type PythonFunction } from "../../paths/syntax/functions";
import type { ParsePython, PythonModule } from "../../paths/syntax/parser";
import { unitsOf, usualUnitsOf } from "../../paths/syntax/script";
import { isEdgesFile } from "../../project/project";
import type { Sandbox } from "../../runtime/sandbox";
import type { Z3 } from "../../runtime/z3/z3";
import { environmentFor, loadParser, startSandbox, startZ3 } from "../assets";
import { readPython } from "../files";
import { commandOnFile, type PackageFlags } from "../flags";
import type { Environment } from "../packages/environment";

export interface AnalysisFlags extends GivenTerms, PackageFlags {
  function?: string;
  criterion: Criterion;
  split?: boolean;
  json?: boolean;
}

export function analysingCommand(program: Command, name: string, description: string): Command {
  return commandOnFile(program, name, description)
    .addOption(
      new Option("--criterion <name>", "the rule that picks the paths or requirements")
        .choices(CRITERIA)
        .default("minimal"),
    )
    .option("--split", "make a decision of each operand of `and`, `or` and conditional expressions");
}

export interface OpenedFile {
  sandbox: Sandbox;
  environment: Environment;
  z3: Z3;
  parse: ParsePython;
  module: PythonModule;
  analyses: Analysis[];
}

export function chooseFunctions(
  file: string,
  module: PythonModule,
  name: string | undefined,
): PythonFunction[] {
  const [functions, { problem }] = [unitsOf(module), module];
  const named = findFunction(functions, name);
  if (named) return [named];
  if (name === undefined && functions.length > 0) return usualUnitsOf(module);
  if (problem) throw new UserError(describeProblem(file, problem, module.text));
  if (functions.length === 0)
    throw new UserError(`${file} has no function, and no top-level code to find paths in.`);
  const near = functions.filter(({ shortName }) => shortName === name?.split(".").at(-1));
  const names = (near.length > 0 ? near : functions).map((each) => each.name);
  throw new UserError(
    `${file} has no function ${name}. It has: ${names.slice(0, 30).join(", ")}${names.length > 30 ? ", ..." : ""}`,
  );
}

export async function withFunctions<T>(
  file: string,
  flags: AnalysisFlags,
  work: (opened: OpenedFile) => Promise<T> | T,
): Promise<T> {
  if (isEdgesFile(file))
    throw new UserError(
      `${file} is a bare graph, with no code to test. \`pathwise paths\` lists its test paths.`,
    );
  const text = readPython(file);
  const environment = environmentFor(flags, file);
  const sandbox = startSandbox(environment);
  const z3 = startZ3();
  try {
    const [parse] = await Promise.all([loadParser(), requireValid(sandbox, file, text)]);
    const module = parse(text);
    const functions = chooseFunctions(file, module, flags.function);
    const termsOf = termsByFunction(parse, functions, flags);
    const results = functions.map((focal) => tryAnalysis(module, focal, { ...flags, ...termsOf(focal) }));
    const analyses = results.filter((each) => typeof each !== "string");
    const refusals = results.filter((each) => typeof each === "string");
    if (analyses.length === 0) throw new UserError(refusals.join("\n"));
    for (const refusal of refusals) console.error(refusal);
    return await work({ sandbox, environment, z3, parse, module, analyses });
  } finally {
    sandbox.close();
    z3.close();
  }
}
