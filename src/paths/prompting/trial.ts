import { CannotRun } from "../../base/errors";
import { RuntimeLost } from "../../runtime/channel";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { projectWithTests, type RunContext, runAsTestFile } from "../run/context";
import { describeStray, describeWalks } from "../run/explain";
import type { Run } from "../run/run";
import { requireValid } from "../run/validity";
import { judge, type TestVerdict } from "../run/verdicts";
import { assumptionsOnly } from "../solver/effort";
import { standInsOf } from "../solver/stand-ins";
import { type Candidate, sourceWithSupport, supportsOfFile, toGenerated } from "../test-file/candidate";
import { replaceGenerated } from "../test-file/test-file";
import { indent } from "../test-file/wrap";

function onTrial<T extends RunContext>(context: T): T {
  return { ...context, project: { ...context.project, isOnTrial: true } };
}

/** Where one function's tests are tried. */
export interface TrialContext extends RunContext {
  analysis: Analysis;
  /** The source cannot be imported here, so tests are written and not tried. They may run elsewhere. */
  isUnimportable?: boolean;
}

/** One answer of the LLM's, and what came of running it alone. */
export interface TestAttempt {
  /** None where the reply held no test. */
  candidate?: Candidate;
  /** The path that it is meant for. */
  path?: Path;
  /** Why it could not be run. Such a test stays out of the file, where it would stop all the others. */
  problem?: string;
  /** One for each test, or each case of one. */
  verdicts: TestVerdict[];
}

/** A test file that holds only these candidates, and any stand-ins that the user's has. */
function fileFor({ parse, project, tests }: TrialContext, candidates: Candidate[]): string {
  const generated = candidates.map((each) => toGenerated(each));
  return replaceGenerated(parse, project, standInsOf(parse, tests.read()), "trial", generated);
}

/** Code with none of these words cannot reach the machine, and is spared the run. */
const MAY_REACH_THE_MACHINE =
  /\b(open|__file__|__import__)\b|^[ \t]*(from|import)[ \t]+(?!(pytest|math|re|typing|collections|itertools|functools|dataclasses|enum|__future__)\b[^,\n]*$)/m;

const PATCHES = "fixed_surroundings";

function mayReachTheMachine({ project, tests }: TrialContext, { source, support }: Candidate): boolean {
  const own = [source, ...support.map((each) => each.source)].filter(
    (each) => !each.startsWith(`from ${project.module} import `) && each !== `import ${project.module}`,
  );
  const files = project.files.filter(({ path }) => path.endsWith(".py") && path !== tests.path);
  return [...own, ...files.map(({ text }) => text)].some((text) => MAY_REACH_THE_MACHINE.test(text));
}

/** Gives an LLM's test the fixtures that keep it from the real machine, or refuses it where none can. */
export async function isolate(context: TrialContext, candidate: Candidate): Promise<Candidate> {
  const { analysis } = context;
  const isWatched = analysis.contract.assume.length > 0 || mayReachTheMachine(context, candidate);
  if (candidate.refusal || !isWatched) return candidate;
  const { sandbox, parse, tests, signal } = context;
  const project = projectWithTests(onTrial(context), fileFor(context, [candidate]));
  const reply = await sandbox
    .request(
      "isolate",
      { project, tests: tests.path, line: analysis.focal.line, contract: assumptionsOnly(analysis) },
      { signal, silenceSeconds: 15 },
    )
    .catch((error) => {
      if (!(error instanceof RuntimeLost)) throw error;
      return { refusal: `Python ${error.reason} while it ran.`, fixtures: [], lines: [], imports: [] };
    });
  const { refusal, fixtures, lines, imports } = reply;
  if (refusal) return { ...candidate, refusal: `It would not be safe or true on your machine. ${refusal}` };

  const parameters = [...fixtures, "monkeypatch", "tmp_path"].join(", ");
  const patches = ["@pytest.fixture", `def ${PATCHES}(${parameters}):`, ...indent(lines)].join("\n");
  const wanted = lines.length > 0 ? [PATCHES] : fixtures;
  const decorator = `@pytest.mark.usefixtures(${wanted.map((name) => `"${name}"`).join(", ")})\n`;
  if (wanted.length === 0 || candidate.source.includes(decorator)) return candidate;

  const above = parse(["import pytest", ...imports, ...(lines.length > 0 ? [patches] : [])].join("\n"));
  const added = supportsOfFile(above);
  const support = [...new Map([...candidate.support, ...added].map((each) => [each.source, each])).values()];
  return { ...candidate, source: decorator + candidate.source, support };
}

export async function runApart(
  context: TrialContext,
  candidates: Candidate[],
): Promise<{ run: Run; text: string }> {
  const text = fileFor(context, candidates);
  return { text, run: await runAsTestFile(onTrial(context), text) };
}

/** Throws if the source cannot be imported, which would fail every test. */
export async function requireImportable(context: TrialContext): Promise<void> {
  const module = JSON.stringify(context.project.module);
  await runApart(context, [{ name: "module", source: `__import__(${module})`, support: [] }]);
}

export async function isImportable(context: TrialContext): Promise<boolean> {
  try {
    await requireImportable(context);
    return true;
  } catch (error) {
    if (error instanceof CannotRun) return false;
    throw error;
  }
}

export async function tryOut(context: TrialContext, candidate: Candidate, path?: Path): Promise<TestAttempt> {
  const failed = (problem: string): TestAttempt => ({ candidate, path, problem, verdicts: [] });
  if (candidate.refusal) return failed(candidate.refusal);
  try {
    if (context.isUnimportable) {
      await requireValid(context.sandbox, context.tests.path, sourceWithSupport(candidate), context.signal);
      return { candidate, path, verdicts: [] };
    }
    const { run, text } = await runApart(context, [candidate]);
    if (run.tests.length === 0) return failed("pytest finds no test in it.");
    return { candidate, path, verdicts: judge(context.analysis, run, context.parse(text)).tests };
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return failed(`It cannot be loaded: ${error.message}`);
  }
}

export function passes({ verdicts }: TestAttempt): boolean {
  return verdicts.length > 0 && verdicts.every(({ test }) => test.outcome === "passed");
}

export function callsFocal({ verdicts }: TestAttempt): boolean {
  return verdicts.some((verdict) => verdict.callsFocal);
}

export function follows({ verdicts }: TestAttempt, path: Path): boolean {
  return verdicts.some(({ followed }) => followed.includes(path.id));
}

export function isGood(attempt: TestAttempt): boolean {
  return passes(attempt) && callsFocal(attempt) && (!attempt.path || follows(attempt, attempt.path));
}

/** What came of it, for the user. */
export function describeAttempt({ problem, verdicts }: TestAttempt): string {
  const lines = verdicts.map((verdict) => {
    const { name, outcome, message } = verdict.test;
    const said = outcome === "passed" ? "" : ` (${message?.split("\n")[0]})`;
    const where = verdict.stray ? `. ${describeStray(verdict.stray)}` : `, ${describeWalks(verdict)}.`;
    return `${verdicts.length > 1 ? `${name}: ${outcome}` : outcome.replace(/^./, (first) => first.toUpperCase())}${said}${where}`;
  });
  return problem ?? (lines.join("\n") || "Not run, since the source cannot be imported here.");
}

/** The ids of the paths that the attempts' calls followed. */
export function pathsFollowedBy(attempts: TestAttempt[]): number[] {
  return attempts.flatMap(({ verdicts }) => verdicts.flatMap(({ followed }) => followed));
}
