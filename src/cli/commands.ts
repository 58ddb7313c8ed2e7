import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DEFAULT_BUDGET_SECONDS, type GENERATORS, generateTests, type Tested } from "../generate/generate";
import { proveMissed } from "../judge/prover";
import { type Run, runTests } from "../judge/run";
import { describeProblem, requireValid, tryAnalysis } from "../judge/source";
import { judge } from "../judge/verdicts";
import { connectLlm } from "../llm/connect";
import type { Llm } from "../llm/llm";
import type { Analysis, Criterion } from "../paths/analysis";
import type { PythonFunction } from "../paths/syntax/functions";
import type { ParsePython, PythonModule } from "../paths/syntax/parser";
import type { Sandbox } from "../sandbox/sandbox";
import type { Z3 } from "../sandbox/z3/z3";
import { toLink } from "../workspace/link";
import { newWorkspace, type Workspace } from "../workspace/schema";
import { loadParser, startSandbox, startZ3 } from "./assets";
import { BadInput, fileError, loadProject, readPython, withTestsInPlace } from "./files";
import { type FunctionReport, toJson, toText } from "./report";

export interface AnalysisFlags {
  function?: string;
  criterion: Criterion;
  split?: boolean;
  json?: boolean;
}

export interface GenerateFlags extends AnalysisFlags {
  with: (typeof GENERATORS)[number];
  out?: string;
  stub?: boolean;
  budget: number;
  seed: number;
  baseUrl?: string;
  model?: string;
}

interface Opened {
  sandbox: Sandbox;
  z3: Z3;
  parse: ParsePython;
  module: PythonModule;
  analyses: Analysis[];
}

function chooseFunctions(file: string, module: PythonModule, name: string | undefined): PythonFunction[] {
  const { functions, problem } = module;
  const chosen = functions.filter((each) => name === undefined || each.name === name);
  if (chosen.length > 0) return chosen;
  if (problem) throw new BadInput(describeProblem(file, problem));
  if (functions.length === 0)
    throw new BadInput(`${file} has no function. Pathwise needs a def to find paths in.`);
  const near = functions.filter(({ shortName }) => shortName === name?.split(".").at(-1));
  const names = (near.length > 0 ? near : functions).map((each) => each.name);
  throw new BadInput(
    `${file} has no function ${name}. It has: ${names.slice(0, 30).join(", ")}${names.length > 30 ? ", ..." : ""}`,
  );
}

async function withFunctions<T>(
  file: string,
  flags: AnalysisFlags,
  work: (opened: Opened) => Promise<T> | T,
): Promise<T> {
  const text = readPython(file);
  const sandbox = startSandbox();
  const z3 = startZ3();
  try {
    const [parse] = await Promise.all([loadParser(), requireValid(sandbox, file, text)]);
    const module = parse(text);
    const attempts = chooseFunctions(file, module, flags.function).map((focal) =>
      tryAnalysis(module, focal, flags),
    );
    const analyses = attempts.filter((each) => typeof each !== "string");
    const refusals = attempts.filter((each) => typeof each === "string");
    if (analyses.length === 0) throw new BadInput(refusals.join("\n"));
    for (const refusal of refusals) console.error(refusal);
    return await work({ sandbox, z3, parse, module, analyses });
  } finally {
    sandbox.close();
    z3.close();
  }
}

function print(reports: FunctionReport[], flags: AnalysisFlags, more: object = {}): void {
  console.log(
    flags.json
      ? JSON.stringify({ functions: reports.map(toJson), ...more })
      : reports.map(toText).join("\n\n"),
  );
}

function printRun(
  { analyses, parse }: Opened,
  { run, text, proofs }: Tested,
  flags: AnalysisFlags,
  more: object = {},
): void {
  const parsed = parse(text);
  print(
    analyses.map((analysis) => ({ analysis, verdicts: judge(analysis, run, parsed, proofs) })),
    flags,
    { coverage: run.coverage.file, ...more },
  );
  if (flags.json) return;
  const failures = run.tests.filter(hasFailed);
  for (const { name, outcome, details, message, advice } of failures) {
    console.log(
      `\n${outcome.toUpperCase()} ${name}\n${[details ?? message, advice].filter(Boolean).join("\n")}`,
    );
  }
  const skipped = run.tests.filter(({ outcome }) => outcome === "skipped").length;
  console.log(
    `\nTests: ${run.tests.length - failures.length - skipped} passed, ${failures.length} failed${skipped ? `, ${skipped} skipped` : ""}.`,
  );
}

function hasFailed({ outcome }: Run["tests"][number]): boolean {
  return outcome !== "passed" && outcome !== "skipped";
}

export function pathsCommand(file: string, flags: AnalysisFlags): Promise<void> {
  return withFunctions(file, flags, ({ analyses }) =>
    print(
      analyses.map((analysis) => ({ analysis })),
      flags,
    ),
  );
}

export function runCommand(file: string, testsFile: string, flags: AnalysisFlags): Promise<void> {
  const tests = readPython(testsFile);
  return withFunctions(file, flags, async (opened) => {
    await requireValid(opened.sandbox, testsFile, tests);
    const { project, testsPath } = loadProject(opened.parse, file, testsFile);
    const run = await runTests(opened.sandbox, project, testsPath);
    if (run.tests.length === 0)
      console.error(`pytest found no test in ${testsFile}. A test's name starts with test_.`);
    // A function that no test calls is not what this run is about.
    const called = opened.analyses.filter(({ focal }) =>
      run.tests.some(({ traces }) => traces.some((trace) => trace.function === focal.line)),
    );
    const proofs = await proveMissed(opened.z3, called, run, opened.parse(tests), {
      seconds: DEFAULT_BUDGET_SECONDS / 2,
      onNote: console.error,
    });
    printRun(opened, { run, text: tests, proofs }, flags);
    if (run.tests.some(hasFailed)) process.exitCode = 1;
  });
}

async function llmFor({ with: generator, baseUrl, model }: GenerateFlags): Promise<Llm | undefined> {
  if (generator === "solver") return undefined;
  if (!baseUrl || !model)
    throw new BadInput(`--with ${generator} needs --base-url and --model, and any key in PATHWISE_API_KEY.`);
  return connectLlm({ baseUrl, model, key: process.env.PATHWISE_API_KEY ?? "" });
}

function save(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** Shows each step once, without its running count. */
function statusPrinter(): (status: string) => void {
  let last = "";
  return (status) => {
    const [step = ""] = status.split(": ");
    if (step !== last) console.error(`${step}...`);
    last = step;
  };
}

export async function generateCommand(file: string, flags: GenerateFlags): Promise<void> {
  const { out } = flags;
  if (out && resolve(out) === resolve(file))
    throw new BadInput("--out names the file under test. Choose another file for the tests.");
  const llm = await llmFor(flags);
  await withFunctions(file, flags, async (opened) => {
    const existing = out && existsSync(out) ? out : undefined;
    const { project, testsPath } = loadProject(opened.parse, file, existing);
    let text = existing ? readPython(existing) : "";
    const notes: string[] = [];
    const write = (changed: string): void => {
      text = changed;
      if (out) save(out, text);
    };
    const tested = await generateTests({
      ...opened,
      project,
      llm,
      tests: { path: testsPath, read: () => text, write },
      useSolver: flags.with !== "llm",
      stub: flags.stub,
      seconds: flags.budget,
      seed: flags.seed,
      onStatus: statusPrinter(),
      onNote: (note) => {
        notes.push(note);
        console.error(note);
      },
    });
    if (out && !existsSync(out)) save(out, text);
    if (!out && !flags.json) console.log(text);
    printRun(opened, tested, flags, { testFile: text, notes });
    if (out) console.error(`Wrote ${out}. Generated tests pin what the code does today, bugs included.`);
  });
}

export async function workspaceOf(
  file: string,
  flags: { function?: string; tests?: string },
): Promise<Workspace> {
  const parse = await loadParser();
  const loaded = loadProject(parse, file, flags.tests);
  const focal = flags.function && chooseFunctions(file, parse(readPython(file)), flags.function)[0]?.name;
  return newWorkspace(withTestsInPlace(loaded), loaded.project.source, focal);
}

export async function linkCommand(
  file: string,
  flags: { function?: string; tests?: string; site?: string; json?: boolean },
): Promise<void> {
  if (flags.site !== undefined && !/^https?:\/\/\S+$/.test(flags.site))
    throw new BadInput("--site must be an address that starts with http:// or https://.");
  const link = toLink(await workspaceOf(file, flags), flags.site ?? "");
  console.log(flags.json ? JSON.stringify({ link }) : link);
}
