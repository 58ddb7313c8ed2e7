import { at } from "../graph/types";
import type { Path } from "../path";
import { isGenerator } from "../syntax/functions";
import type { Candidate } from "../test-file/candidate";
import { pathClaim } from "../test-file/docstring";
import { callsIn } from "./calls";
import { askForTests, type Conversation, type PromptMaker } from "./conversation";
import { asserts, feedbackOn } from "./feedback";
import { inputsPrompt, type Miss } from "./input-prompts";
import { pathStub, repairPrompt, stubPrompt } from "./prompt";
import { salvage } from "./salvage";
import { callsFocal, follows, passes, type TestAttempt } from "./trial";

const RETRIES = 2;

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
 * Asks for each path until a test passes and follows it. A test that cannot call the function goes back with its
 * error. After one that can, only inputs are asked for. A later attempt for a path takes the place of an earlier one.
 */
export async function* repairEach(
  conversation: Conversation,
  paths: Path[],
  isInfeasible: (path: Path) => Promise<boolean>,
): AsyncGenerator<TestAttempt> {
  const { analysis, subject } = conversation;
  // Only tests that are right go into later prompts, since a model copies what it sees.
  const done = new Map<Path, Candidate>();
  for (const path of paths) {
    const stub = pathStub(subject, path);
    const misses: Miss[] = [];
    const answers = new Set<string>();
    let best: TestAttempt | undefined;
    let last: TestAttempt | undefined;
    const promptWith: PromptMaker = (code, shown) => {
      if (misses.length > 0) return inputsPrompt(conversation, code, path, misses);
      const prompt = stubPrompt(subject, code, stub, shown);
      return last ? repairPrompt(prompt, last.candidate, feedbackOn(analysis, last) ?? "") : prompt;
    };
    for (let retry = 0; retry <= RETRIES && !done.has(path); retry++) {
      const earlier = [...(conversation.earlier ?? []), ...done.values()];
      const title = `Path ${path.id}${retry > 0 ? `, retry ${retry}` : ""}`;
      const request = {
        title,
        path,
        name: stub.name,
        docstring: [pathClaim(path)],
        earlier,
        endsAtTest: true,
      };
      const { attempts, changes, record } = await askForTests(conversation, request, promptWith);
      last = at(attempts, 0);

      const open = [...new Set([path, ...paths])].filter((each) => !done.has(each));
      const good: TestAttempt[] = [];
      for await (const each of salvage(conversation, last, open, changes)) good.push(each);
      record(changes, [good.find((each) => each.path === path) ?? last]);
      for (const each of good) {
        done.set(each.path as Path, each.candidate as Candidate);
        yield each;
      }
      if (done.has(path) || (retry === 0 && !follows(last, path) && (await isInfeasible(path)))) break;
      // Calls with no assertion make no test, so an earlier answer stays.
      if (!best || (asserts(last) && scoreOf(last) >= scoreOf(best))) best = last;
      yield withdrawnIfUseless(best, path);
      // A generator that is only called runs no line.
      const hasRun = callsFocal(last) || (isGenerator(analysis.focal) && passes(last));
      const calls =
        last.candidate && hasRun && !follows(last, path) ? callsIn(conversation, last.candidate) : [];
      if (calls.length > 0) misses.push({ calls, why: feedbackOn(analysis, last) ?? "" });
      else misses.length = 0;
      // A retry that has changed nothing would only be repeated.
      const said = last.candidate && (calls.join() || last.candidate.source);
      if (said && answers.size === answers.add(said).size) break;
    }
  }
}
