import { existsSync } from "node:fs";
import { UserError } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { withFailingTests } from "../../paths/bugs/failing-tests";
import type { Finding } from "../../paths/bugs/search";
import { describeVerdict, type Question } from "../../paths/bugs/words";
import type { PythonFunction } from "../../paths/syntax/functions";
import type { ParsePython } from "../../paths/syntax/parser";
import { shownLineOf } from "../../paths/syntax/script";
import type { Project } from "../../project/project";
import type { Counterexample } from "../../runtime/protocol";
import { saveTestFile } from "../commands/searching";
import { isSameFile, readPython, refuseNotebook } from "../files";

export type FunctionFinding = Finding & { focal: PythonFunction };

const indented = (text: string, margin: string): string => text.replace(/^/gm, margin);

function counterexampleToLines(
  { message, setUp, call, expected, got }: Counterexample,
  question: Question,
): string[] {
  const [first, second] = question === "bugs" ? ["expected", "got     "] : ["old", "new"];
  return [
    `  ${message}`,
    ...[...setUp, call].map((line) => indented(line, "    ")),
    `    ${first}  ${expected}`,
    `    ${second}  ${got}`,
  ];
}

function toText(finding: FunctionFinding, question: Question): string {
  const { focal, counterexamples, notes } = finding;
  const summary =
    counterexamples.length > 0
      ? counted(counterexamples.length, "counterexample")
      : describeVerdict(finding, question);
  const lines = counterexamples.flatMap((each) => counterexampleToLines(each, question));
  return [
    `${focal.name} (line ${shownLineOf(focal)}): ${summary}`,
    ...lines,
    ...notes.map((note) => `  Note: ${note}`),
  ].join("\n");
}

/** The JSON that `docs/bugs.md` describes. Programs rely on it: add to it, and change nothing. */
function toJson({
  focal,
  verdict,
  inputsTried,
  counterexamples,
  domain,
  obstacle,
  notes,
}: FunctionFinding): object {
  return {
    name: focal.name,
    line: shownLineOf(focal),
    verdict,
    inputsTried,
    counterexamples: counterexamples.map(({ call, expected, got, kind, line, message, setUp }) => ({
      call,
      expected,
      got,
      kind,
      line,
      message,
      setUp,
    })),
    provedFor: domain,
    problem: obstacle,
    notes,
  };
}

export function refuseOverwriting(out: string | undefined, ...sources: string[]): void {
  if (out) refuseNotebook(out);
  if (out && sources.some((source) => isSameFile(out, source)))
    throw new UserError("--out names the file under test. Choose another file for the tests.");
}

function writeTests(parse: ParsePython, project: Project, findings: FunctionFinding[], out: string): void {
  const found = findings.flatMap(({ focal, counterexamples }) =>
    counterexamples.map((each): [PythonFunction, Counterexample] => [focal, each]),
  );
  const before = existsSync(out) ? readPython(out) : "";
  if (parse(before).problem) throw new UserError(`${out} is not valid Python, so no test was added to it.`);
  for (const [focal] of found.filter(([, { test }]) => !test))
    console.error(`${focal.name}: No dependable test could be written for a counterexample.`);
  const { text, written } = withFailingTests(parse, project, before, found);
  if (written.size > 0) saveTestFile(out, text);
  console.error(
    written.size > 0
      ? `Wrote ${counted(written.size, "failing test")} to ${out}.`
      : `There is no test to add to ${out}.`,
  );
}

/** Prints what was found, writes its tests, and sets the status. `isUnanswered` makes that 2 if nothing was found. */
export function reportFindings(
  { parse, project }: { parse: ParsePython; project: Project },
  findings: FunctionFinding[],
  question: Question,
  flags: { json?: boolean; out?: string },
  isUnanswered: boolean,
): void {
  console.log(
    flags.json
      ? JSON.stringify({ functions: findings.map(toJson) })
      : findings.map((each) => toText(each, question)).join("\n\n"),
  );
  if (flags.out) writeTests(parse, project, findings, flags.out);
  const hasFound = findings.some(({ verdict }) => verdict === "counterexample");
  if (!hasFound && isUnanswered)
    throw new UserError(
      findings.flatMap(({ focal, obstacle }) => (obstacle ? `${focal.name}: ${obstacle}` : [])).join("\n"),
    );
  if (hasFound) process.exitCode = 1;
}
