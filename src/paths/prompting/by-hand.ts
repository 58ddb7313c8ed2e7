import { withPastedReplies } from "../../llm/pasted";
import type { Exchange } from "../../llm/records";
import type { Generation } from "../generate/generate";
import type { Path } from "../path";
import { pathClaim } from "../solver/naming";
import { type Conversation, subjectOf } from "./conversation";
import { claimIn, filedByLlm, isSameClaim } from "./filing";
import { describePathsPrompt, intentPrompt, opening, pathStub, stubPrompt, suitePrompt } from "./prompt";
import type { Candidate } from "./reply/read";
import { RECIPES, type Strategy } from "./strategies";
import { type Proving, promptFor } from "./strategy";
import { isImportable, type Setting } from "./trial";
import { filerFor } from "./with-llm";

// Without a key, the user carries each prompt to a chat and its reply back.

/** A prompt that has not been sent, and the tests that it shows. */
export interface Preview {
  exchange: Exchange;
  earlier: Candidate[];
}

/** The prompts with which a strategy would begin: one for each path, or one in all. */
export function previewsOf(
  setting: Pick<Setting, "parse" | "project" | "analysis">,
  strategy: Strategy,
  testsText: string,
): Preview[] {
  const { parse, analysis } = setting;
  const subject = subjectOf(setting);
  const code = opening(subject, RECIPES[strategy].hasContext);
  const unanswered = { reply: "", changes: [], tests: [] };
  if (!RECIPES[strategy].isByPath) {
    const first =
      strategy === "intent"
        ? { title: "Intent", ...intentPrompt(subject, code) }
        : strategy === "described"
          ? { title: "Paths", ...describePathsPrompt(subject, code) }
          : { title: "Tests", ...suitePrompt(subject, code) };
    return [{ exchange: { ...first, ...unanswered }, earlier: [] }];
  }
  const filed = filedByLlm(parse, testsText, analysis.focal.name).map((test) => ({
    test,
    claim: claimIn(parse, test),
  }));
  return analysis.paths.map((path) => {
    const earlier = filed
      .filter(({ claim }) => claim && !isSameClaim(claim, pathClaim(path)))
      .map(({ test }) => test);
    const prompt = stubPrompt(subject, code, pathStub(subject, path), earlier);
    return { exchange: { title: `Path ${path.id}`, path: path.id, ...prompt, ...unanswered }, earlier };
  });
}

/**
 * Runs the strategy as if an LLM had given these replies, and writes its tests into the file. If the
 * strategy wants one more reply, its last exchange is that prompt, unanswered.
 */
export async function answerByHand(
  conversation: Omit<Conversation, "llm"> & Pick<Generation, "tests">,
  strategy: Strategy,
  path: Path | undefined,
  replies: string[],
  proving: Proving,
): Promise<void> {
  const isBlind = !(await isImportable(conversation));
  // To paste a reply is to ask for its test in place of the last one.
  const file = filerFor(conversation, conversation.analysis, { replacesPassing: true });
  await withPastedReplies(replies, (llm) =>
    promptFor({ ...conversation, llm, isBlind }, strategy, path ? [path] : [], proving, file),
  );
}
