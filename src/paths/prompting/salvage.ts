import type { ReplyChange } from "../../llm/exchange";
import type { Path } from "../path";
import type { Candidate } from "../test-file/candidate";
import { pathClaim } from "../test-file/docstring";
import { callsIn, eachCallAlone } from "./calls";
import { correctFromRun } from "./correction";
import { asserts } from "./feedback";
import { pathStub } from "./prompt";
import { retitle } from "./reply/read";
import { subjectOf } from "./subject";
import { follows, isGood, isolate, passes, type TestAttempt, type TrialContext, tryOut } from "./trial";

/** Gives the test the name and docstring of the path, and hands it back only if it then passes and follows that. */
async function settle(
  context: TrialContext,
  candidate: Candidate,
  path: Path,
  changes: ReplyChange[],
  suspicion?: string,
): Promise<TestAttempt | undefined> {
  const { name } = pathStub(subjectOf(context), path);
  const doubt = suspicion && `${suspicion}. The test now expects what the code gives: check which is right.`;
  const docstring = [pathClaim(path), ...(doubt ? [`Possible bug: ${doubt}`] : [])];
  const titled = { ...candidate, ...retitle(context.parse, candidate.source, name, docstring) };
  // It may now make calls that its first run ended before, and so were never watched.
  const settled = await tryOut(context, await isolate(context, titled), path);
  if (!isGood(settled)) return undefined;
  if (doubt) {
    changes.push({ note: `Corrected from the run: ${doubt}` });
    context.onNote?.(`In ${name}, ${doubt}`);
  }
  return settled;
}

/** The test as a good one for a path that it follows, with any wrong plain value corrected from the run. */
async function fitWhole(
  context: TrialContext,
  attempt: TestAttempt,
  path: Path,
  changes: ReplyChange[],
): Promise<TestAttempt | undefined> {
  const { candidate } = attempt;
  if (!candidate || !asserts(attempt)) return undefined;
  if (passes(attempt)) return attempt.path === path ? attempt : settle(context, candidate, path, changes);
  const corrected = await correctFromRun(context, candidate);
  if (!corrected) return undefined;
  const corrections = corrected.corrections.map(
    ({ subject, expected, actual }) => `${subject} to be ${expected}, and it is ${actual}`,
  );
  return settle(
    context,
    corrected.candidate,
    path,
    changes,
    `the LLM expected ${corrections.join("; and ")}`,
  );
}

/** The good tests that an attempt gives for the open paths: it may serve whole, and so may each of its calls. */
export async function* salvage(
  context: TrialContext,
  attempt: TestAttempt,
  wanted: Path[],
  changes: ReplyChange[],
): AsyncGenerator<TestAttempt> {
  const { candidate, verdicts } = attempt;
  if (!candidate || attempt.problem) return;
  const open = new Set(wanted);
  const pathOf = (run: TestAttempt): Path | undefined => [...open].find((each) => follows(run, each));
  const reached = pathOf(attempt);
  const whole = reached && (await fitWhole(context, attempt, reached, changes));
  if (whole && open.delete(reached)) {
    if (reached !== attempt.path) changes.push({ note: `Kept it for path ${reached.id}, which it follows.` });
    yield whole;
    if (reached === attempt.path) return;
  }
  const failure = asserts(attempt)
    ? verdicts.find(({ test }) => test.outcome === "failed")?.test.message
    : undefined;
  for await (const { attempt: alone, pinned } of eachCallAlone(context, candidate)) {
    const path = pathOf(alone);
    if (!path) continue;
    // A test that was meant for another path was bound to fail.
    const isSuspect = failure && path === attempt.path && callsIn(context, candidate).length === 1;
    const suspicion = isSuspect ? `the LLM's test failed with ${failure.split("\n")[0]}` : undefined;
    const settled = await settle(context, pinned, path, changes, suspicion);
    if (!settled || !open.delete(path)) continue;
    changes.push({
      note: `Took a call that follows path ${path.id}, and what to expect from its run.`,
      code: pinned.source,
    });
    yield settled;
  }
}
