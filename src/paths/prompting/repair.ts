import type { ReplyChange } from "../../llm/exchange";
import { at } from "../graph/types";
import type { Path } from "../path";
import type { Candidate } from "../test-file/candidate";
import { pathClaim } from "../test-file/docstring";
import { askForTests, type Conversation } from "./conversation";
import { correctFromRun } from "./correction";
import { asserts, feedbackOn } from "./feedback";
import { pathStub, repairPrompt, stubPrompt } from "./prompt";
import { retitle } from "./reply/read";
import { subjectOf } from "./subject";
import { callsFocal, follows, isGood, passes, type TestAttempt, type TrialContext, tryOut } from "./trial";

const RETRIES = 2;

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
