import { type Exchange, unsent } from "../../llm/exchange";
import { withPastedReplies } from "../../llm/pasted";
import type { Path } from "../path";
import type { TestsFile } from "../run/context";
import { type Candidate, readLlmTests } from "../test-file/candidate";
import { isSameClaim, pathClaim } from "../test-file/docstring";
import type { ConversationOptions } from "./conversation";
import { codePrompt, describePathsPrompt, intentPrompt, pathStub, stubPrompt, suitePrompt } from "./prompt";
import { attemptWriter, type ProverContext, promptFor } from "./run";
import { RECIPES, type Strategy } from "./strategies";
import { subjectOf } from "./subject";
import { isImportable, type TrialContext } from "./trial";

// Without a key, the user carries each prompt to a chat and its reply back.

/** A prompt that has not been sent, and the tests that it shows. */
export interface Preview {
  exchange: Exchange;
  earlier: Candidate[];
}

/** The prompts with which a strategy would begin: one for each path, or one in all. */
export function previewsOf(
  context: Pick<TrialContext, "parse" | "project" | "analysis">,
  strategy: Strategy,
  testsText: string,
): Preview[] {
  const { parse, analysis } = context;
  const subject = subjectOf(context);
  const code = codePrompt(subject, RECIPES[strategy].extent);

  if (!RECIPES[strategy].isByPath) {
    const first =
      strategy === "intent"
        ? { title: "Intent", ...intentPrompt(subject, code) }
        : strategy === "described"
          ? { title: "Paths", ...describePathsPrompt(subject, code) }
          : { title: "Tests", ...suitePrompt(subject, code) };
    return [{ exchange: unsent(first), earlier: [] }];
  }
  const inFile = readLlmTests(parse, testsText, analysis.focal.name);
  return analysis.paths.map((path) => {
    const earlier = inFile.filter(({ claim }) => claim && !isSameClaim(claim, pathClaim(path)));
    const prompt = stubPrompt(subject, code, pathStub(subject, path), earlier);
    return { exchange: unsent({ title: `Path ${path.id}`, path: path.id, ...prompt }), earlier };
  });
}

/**
 * Runs the strategy as if an LLM had given these replies, and writes its tests into the file. If the
 * strategy wants one more reply, its last exchange is that prompt, unanswered.
 */
export async function answerByHand(
  conversation: Omit<ConversationOptions, "llm"> & { tests: TestsFile },
  strategy: Strategy,
  path: Path | undefined,
  replies: string[],
  prover: ProverContext,
): Promise<void> {
  const isUnimportable = !(await isImportable(conversation));
  // To paste a reply is to ask for its test in place of the last one.
  const file = attemptWriter(conversation, conversation.analysis, { replacesPassing: true });
  await withPastedReplies(replies, (llm) =>
    promptFor({ ...conversation, llm, isUnimportable }, strategy, path ? [path] : [], prover, file),
  );
}
