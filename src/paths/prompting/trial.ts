import { CannotRun } from "../../base/errors";
import type { Score } from "../../llm/records";
import type { Project } from "../../project/project";
import { withFile } from "../../project/project";
import type { Sandbox } from "../../runtime/sandbox";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { describeStray, describeWalks } from "../run/explain";
import { type Run, runTests } from "../run/run";
import { requireValid } from "../run/source";
import { judge, type TestVerdict } from "../run/verdicts";
import { standInsOf } from "../solver/stand-ins";
import type { ParsePython } from "../syntax/parser";
import { partsOf } from "../syntax/source";
import { replaceGenerated } from "../test-file/test-file";
import { toGenerated } from "./filing";
import { testsIn } from "./reply/edits";
import type { Candidate } from "./reply/read";

/** Where one function's tests are tried. */
export interface Setting {
  sandbox: Sandbox;
  parse: ParsePython;
  project: Project;
  analysis: Analysis;
  tests: { path: string; read(): string };
  signal?: AbortSignal;
  /** The source cannot be imported here, so tests are written and not tried. They may run elsewhere. */
  isBlind?: boolean;
}

/** One answer of the LLM's, and what came of running it alone. */
export interface Attempt {
  /** None where the reply held no test. */
  candidate?: Candidate;
  /** The path that it is meant for. */
  path?: Path;
  /** Why it could not be run. Such a test stays out of the file, where it would stop all the others. */
  problem?: string;
  /** One for each test, or each case of one. */
  verdicts: TestVerdict[];
}

/** A file of their own, with any stand-ins that the user's test file has. */
export function fileFor({ parse, project, tests }: Setting, candidates: Candidate[]): string {
  const generated = candidates.map((each) => toGenerated(each));
  return replaceGenerated(parse, project, standInsOf(parse, tests.read()), "trial", generated);
}

export async function runApart(
  setting: Setting,
  candidates: Candidate[],
): Promise<{ run: Run; text: string }> {
  const { sandbox, project, tests, signal } = setting;
  const text = fileFor(setting, candidates);
  const files = withFile(project.files, tests.path, text);
  return { text, run: await runTests(sandbox, { ...project, files }, tests.path, { signal }) };
}

/** Throws if the source cannot be imported, which would fail every test. */
export async function requireImportable(setting: Setting): Promise<void> {
  const module = JSON.stringify(setting.project.module);
  await runApart(setting, [{ name: "module", source: `__import__(${module})`, support: [] }]);
}

export async function isImportable(setting: Setting): Promise<boolean> {
  try {
    await requireImportable(setting);
    return true;
  } catch (error) {
    if (error instanceof CannotRun) return false;
    throw error;
  }
}

export async function tryOut(setting: Setting, candidate: Candidate, path?: Path): Promise<Attempt> {
  const failed = (problem: string): Attempt => ({ candidate, path, problem, verdicts: [] });
  if (candidate.refusal) return failed(candidate.refusal);
  try {
    if (setting.isBlind) {
      const code = [...candidate.support, candidate].map(({ source }) => source).join("\n");
      await requireValid(setting.sandbox, setting.tests.path, code, setting.signal);
      return { candidate, path, verdicts: [] };
    }
    const { run, text } = await runApart(setting, [candidate]);
    if (run.tests.length === 0) return failed("pytest finds no test in it.");
    return { candidate, path, verdicts: judge(setting.analysis, run, setting.parse(text)).tests };
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return failed(`It cannot be loaded: ${error.message}`);
  }
}

export function passes({ verdicts }: Attempt): boolean {
  return verdicts.length > 0 && verdicts.every(({ test }) => test.outcome === "passed");
}

export function callsFocal({ verdicts }: Attempt): boolean {
  return verdicts.some((verdict) => verdict.callsFocal);
}

export function follows({ verdicts }: Attempt, path: Path): boolean {
  return verdicts.some(({ followed }) => followed.includes(path.id));
}

export function isGood(attempt: Attempt): boolean {
  return passes(attempt) && callsFocal(attempt) && (!attempt.path || follows(attempt, attempt.path));
}

/** A score for each test function. A reply that held none counts as one test that failed. */
export function scoresOf(parse: ParsePython, attempt: Attempt): Score[] {
  const { candidate, path, verdicts } = attempt;
  const functionOf = ({ test }: TestVerdict): string => test.name.replace(/\[.*/s, "");
  const written = partsOf(parse(candidate?.source ?? "").root).flatMap(testsIn).length;
  const groups =
    verdicts.length > 0
      ? [...new Set(verdicts.map(functionOf))].map((name) =>
          verdicts.filter((each) => functionOf(each) === name),
        )
      : Array.from({ length: Math.max(1, written) }, () => []);
  return groups.map((cases) => {
    const one = { ...attempt, verdicts: cases };
    return { passed: passes(one), callsFocal: callsFocal(one), followed: path && follows(one, path) };
  });
}

/** What came of it, for the user. */
export function describeAttempt({ problem, verdicts }: Attempt): string {
  const lines = verdicts.map((verdict) => {
    const { name, outcome, message } = verdict.test;
    const said = outcome === "passed" ? "" : ` (${message?.split("\n")[0]})`;
    const where = verdict.stray ? `. ${describeStray(verdict.stray)}` : `, ${describeWalks(verdict)}.`;
    return `${verdicts.length > 1 ? `${name}: ${outcome}` : outcome.replace(/^./, (first) => first.toUpperCase())}${said}${where}`;
  });
  return problem ?? (lines.join("\n") || "Not run, since the source cannot be imported here.");
}
