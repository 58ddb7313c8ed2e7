import type { Analysis } from "../analysis";
import type { PathMismatch } from "../run/mismatch";
import type { TestVerdict } from "../run/verdicts";
import { linesOf } from "../syntax/source";
import { callsFocal, follows, type TestAttempt } from "./trial";

const LONGEST_MESSAGE = 600;

export function asserts({ candidate }: TestAttempt): boolean {
  return /\bassert|\.(raises|warns|fail)\(/.test(candidate?.source.replace(/"""[\s\S]*?"""|#.*/g, "") ?? "");
}

/** The LLM has seen no line numbers, so the line is quoted. */
function describeDeparture({ module }: Analysis, { line, wanted, taken, operands }: PathMismatch): string {
  const where = `\`${linesOf(module, line, line).trim()}\``;
  if (taken === undefined) return `Its call got no further than ${where}.`;
  const values = operands.map(([text, value]) => `${text} = ${value}`).join(", ");
  return `It leaves the path at ${where}: the path needs \`${wanted ?? "no exception"}\`, but \`${taken}\` held${values ? `, with ${values}` : ""}.`;
}

function describeFailure({ test: { outcome, message = "", details = "" } }: TestVerdict): string {
  const what =
    outcome === "timeout" ? "It did not end in time" : outcome === "skipped" ? "It was skipped" : "It failed";
  // Of a missing fixture, the message says only where it was asked for.
  const cause = details.match(/^E +(fixture .* not found)/m)?.[1];
  return `${what}: ${cause ? `${cause}. pytest has no plugins here.` : message.slice(0, LONGEST_MESSAGE)}`;
}

function hintOnMangling({ focal }: Analysis): string {
  const owner = focal.nested ? undefined : focal.name.split(".").at(-2);
  const isPrivate = focal.shortName.startsWith("__") && !focal.shortName.endsWith("__");
  return owner && isPrivate
    ? ` From outside its class, call it as _${owner.replace(/^_+/, "")}${focal.shortName}.`
    : "";
}

/** What to tell the LLM about a test that is not yet right. Nothing if it is. */
export function feedbackOn(analysis: Analysis, attempt: TestAttempt): string | undefined {
  const { problem, verdicts, path } = attempt;
  if (problem) return problem;
  const failure = verdicts.find(({ test }) => test.outcome !== "passed");
  const name = analysis.focal.shortName;
  if (!callsFocal(attempt))
    return failure
      ? `${describeFailure(failure)}\nIt never got as far as calling ${name}.${hintOnMangling(analysis)}`
      : `It never runs the real ${name}. Call it, and neither mock nor redefine it.`;
  if (path && !follows(attempt, path)) {
    const left = verdicts.find((verdict) => verdict.stray)?.stray;
    // A wrong input explains a wrong result, but not a call that crashed on the way.
    const crash = failure && left?.taken === undefined ? `\n${describeFailure(failure)}` : "";
    return `${left ? describeDeparture(analysis, left) : "Its input does not meet the conditions in the docstring."}${crash}`;
  }
  if (failure) return `Its input takes the right path. ${describeFailure(failure)}`;
  return asserts(attempt) ? undefined : "Its input takes the right path, but it asserts nothing.";
}
