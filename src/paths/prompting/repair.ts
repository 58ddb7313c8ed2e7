import type { ReplyChange } from "../../llm/exchange";
import type { Analysis } from "../analysis";
import { at } from "../graph/types";
import type { Path } from "../path";
import type { PathMismatch } from "../run/mismatch";
import type { TestVerdict } from "../run/verdicts";
import { linesOf } from "../syntax/source";
import type { Candidate } from "../test-file/candidate";
import { pathClaim } from "../test-file/docstring";
import { askForTests, type Conversation } from "./conversation";
import { correctFromRun } from "./correction";
import { pathStub, repairPrompt, stubPrompt } from "./prompt";
import { retitle } from "./reply/read";
import { subjectOf } from "./subject";
import { callsFocal, follows, isGood, passes, type TestAttempt, type TrialContext, tryOut } from "./trial";

const RETRIES = 2;

const LONGEST_MESSAGE = 600;

function asserts({ candidate }: TestAttempt): boolean {
  return /\bassert|\.(raises|warns|fail)\(/.test(candidate?.source.replace(/"""[\s\S]*?"""|#.*/g, "") ?? "");
}

/** The LLM has seen no line numbers, so the line is quoted. */
function describeDeparture({ module }: Analysis, { line, wanted, taken, operands }: PathMismatch): string {
  const where = `\`${linesOf(module, line, line).trim()}\``;
  if (taken === undefined) return `Its call got no further than ${where}.`;
  const values = operands.map(([text, value]) => `${text} = ${value}`).join(", ");
  return `Its input leaves the path at ${where}: the path needs \`${wanted ?? "no exception"}\`, but \`${taken}\` held${values ? `, with ${values}` : ""}. Choose another input.`;
}

function describeFailure({ test: { outcome, message = "", details = "" } }: TestVerdict): string {
  const what =
    outcome === "timeout" ? "It did not end in time" : outcome === "skipped" ? "It was skipped" : "It failed";
  // Of a missing fixture, the message says only where it was asked for.
  const cause = details.match(/^E +(fixture .* not found)/m)?.[1];
  return `${what}: ${cause ? `${cause}. pytest has no plugins here.` : message.slice(0, LONGEST_MESSAGE)}`;
}

/** What to tell the LLM about a test that is not yet right. Nothing if it is. */
function feedbackOn(analysis: Analysis, attempt: TestAttempt): string | undefined {
  const { problem, verdicts, path } = attempt;
  if (problem) return problem;
  const failure = verdicts.find(({ test }) => test.outcome !== "passed");
  const name = analysis.focal.shortName;
  if (!callsFocal(attempt))
    return failure
      ? `${describeFailure(failure)}\nIt never got as far as calling ${name}.`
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

/** Gives the test the name and docstring of a path that it follows, and makes it expect what the code gives. */
async function fitToPath(
  context: TrialContext,
  attempt: TestAttempt,
  path: Path,
  changes: ReplyChange[],
): Promise<TestAttempt> {
  const { candidate } = attempt;
  if (!candidate || !follows(attempt, path) || (passes(attempt) && attempt.path === path)) return attempt;
  const corrected = passes(attempt) ? undefined : await correctFromRun(context, candidate);
  if (!corrected && !passes(attempt)) return attempt;

  const corrections = corrected?.corrections.map(
    ({ subject, expected, actual }) => `${subject} to be ${expected}, and it is ${actual}`,
  );
  const suspicion =
    corrections &&
    `the LLM expected ${corrections.join("; and ")}. The test now expects what the code gives: check which is right.`;
  const { name } = pathStub(subjectOf(context), path);
  const base = corrected?.candidate ?? candidate;
  const titled = retitle(context.parse, base.source, name, [
    pathClaim(path),
    ...(suspicion ? [`Possible bug: ${suspicion}`] : []),
  ]);
  const settled = await tryOut(context, { ...base, ...titled }, path);
  if (!isGood(settled)) return attempt;
  if (attempt.path !== path) changes.push({ note: `Kept it for path ${path.id}, which it follows.` });
  if (suspicion) {
    changes.push({ note: `Corrected from the run: ${suspicion}` });
    context.onNote?.(`In ${name}, ${suspicion}`);
  }
  return settled;
}

function scoreOf(attempt: TestAttempt): number {
  const isOnPath = attempt.path !== undefined && follows(attempt, attempt.path);
  return 4 * Number(isOnPath) + 2 * Number(callsFocal(attempt)) + Number(passes(attempt));
}

/** A test that fails on its own path stays, since the code may be at fault. One that fails elsewhere tells nothing. */
function withdrawnIfUseless(attempt: TestAttempt, path: Path): TestAttempt {
  const isUseful = follows(attempt, path) || (passes(attempt) && callsFocal(attempt));
  return isUseful || attempt.problem
    ? attempt
    : { ...attempt, problem: "It fails, and does not follow the path." };
}

/**
 * Asks for each path until a test passes and follows it, telling the LLM each time what went wrong.
 * A later attempt for a path takes the place of an earlier one.
 */
export async function* repairEach(
  conversation: Conversation,
  paths: Path[],
  isInfeasible: (path: Path) => Promise<boolean>,
): AsyncGenerator<TestAttempt> {
  const { analysis, subject, code } = conversation;
  // Only tests that are right go into later prompts, since a model copies what it sees.
  const done = new Map<Path, Candidate>();
  for (const path of paths) {
    const stub = pathStub(subject, path);
    let best: TestAttempt | undefined;
    let last: { candidate?: Candidate; feedback: string } | undefined;
    for (let retry = 0; retry <= RETRIES && !done.has(path); retry++) {
      const earlier = [...(conversation.earlier ?? []), ...done.values()];
      const title = `Path ${path.id}${retry > 0 ? `, retry ${retry}` : ""}`;
      const request = { title, path, name: stub.name, docstring: [pathClaim(path)], earlier };
      const { attempts, changes, record } = await askForTests(conversation, request, (shown) => {
        const prompt = stubPrompt(subject, code, stub, shown);
        return last ? repairPrompt(prompt, last.candidate, last.feedback) : prompt;
      });
      const attempt = at(attempts, 0);

      // A test that follows another missed path is just what that path needs.
      const reached = [path, ...paths].find((each) => !done.has(each) && follows(attempt, each));
      const settled = reached ? await fitToPath(conversation, attempt, reached, changes) : attempt;
      const own = settled.path === path ? settled : attempt;
      record(changes, [own]);
      if (reached && settled.candidate && settled.path === reached && isGood(settled) && asserts(settled)) {
        done.set(reached, settled.candidate);
        yield settled;
      }
      if (done.has(path) || (retry === 0 && !follows(own, path) && (await isInfeasible(path)))) break;
      if (!best || scoreOf(own) >= scoreOf(best)) best = own;
      yield withdrawnIfUseless(best, path);
      last = { candidate: own.candidate, feedback: feedbackOn(analysis, own) ?? "" };
    }
  }
}
