import { answered, type Exchange, type ReplyChange, unsent } from "../../llm/exchange";
import { type Llm, LlmError, type Reply } from "../../llm/llm";
import type { Path } from "../path";
import { type Candidate, supportsOfFile } from "../test-file/candidate";
import type { Prompt } from "./prompt";
import { type Expectation, readReply } from "./reply/read";
import type { CodeUnderTest } from "./subject";
import { describeAttempt, isGood, isolate, type TestAttempt, type TrialContext, tryOut } from "./trial";

/** What it takes to ask an LLM for one function's tests, and to try them. */
export interface ConversationOptions extends TrialContext {
  llm: Llm;
  /** Tests to show in the prompts from the start. */
  earlier?: Candidate[];
  /** Called again under the same title as the reply streams in, and once it is judged. */
  onExchange: (exchange: Exchange) => void;
}

export interface Conversation extends ConversationOptions {
  subject: CodeUnderTest;
  /** The code that the LLM is shown, with which every prompt begins. */
  code: Prompt;
}

/** Puts on record what was done to a reply, and what came of it. */
type Recorder = (changes: ReplyChange[], attempts: TestAttempt[]) => void;

export async function ask(
  conversation: Conversation,
  title: string,
  prompt: Prompt,
  path?: Path,
): Promise<{ reply: Reply; record: Recorder }> {
  const { llm, signal, analysis, onStatus, onExchange } = conversation;
  const asked = unsent({ title, path: path?.id, ...prompt });
  const onProgress = (soFar: Pick<Reply, "text" | "reasoning">): void => {
    onStatus?.(`Asking the LLM about ${analysis.focal.name} (${title.toLowerCase()})`);
    onExchange(answered(asked, soFar));
  };
  onProgress({ text: "", reasoning: "" });
  const reply = await llm.complete(prompt.prompt, { signal, onProgress, onWait: onStatus });
  const whole = { ...answered(asked, reply), tokens: reply.tokens };
  onExchange(whole);
  const record: Recorder = (changes, attempts) => {
    const tests = attempts.map((each) => ({
      code: each.candidate?.source ?? "",
      verdict: describeAttempt(each),
      isGood: isGood(each),
    }));
    onExchange({ ...whole, changes, tests });
  };
  return { reply, record };
}

/**
 * Asks with a prompt that shows the earlier tests, then reads the tests in the reply and runs each alone.
 * A reply with none gives one attempt, which has failed.
 */
export async function askForTests(
  context: Conversation,
  { title, path, ...expectation }: Omit<Expectation, "present"> & { title: string; path?: Path },
  promptWith: (earlier: Candidate[]) => Prompt,
): Promise<{ attempts: TestAttempt[]; changes: ReplyChange[]; record: Recorder }> {
  const { sandbox, parse, subject, tests, signal } = context;
  const { earlier } = expectation;
  const { reply, record } = await ask(context, title, promptWith(earlier), path).catch((error: unknown) => {
    if (!(error instanceof LlmError) || error.kind !== "length" || earlier.length === 0) throw error;
    context.onNote?.("A prompt was too long for the model, and went again without the earlier tests.");
    return ask(context, title, promptWith([]), path);
  });
  const trim = async (text: string): Promise<string> =>
    (await sandbox.request("trim", { text }, { signal })).text;
  const present = supportsOfFile(parse(tests.read()));
  const { candidates, changes } = await readReply({ parse, subject, trim }, reply, {
    ...expectation,
    present,
  });
  if (candidates.length === 0) {
    const problem = reply.isCut
      ? "The reply reached its limit of tokens before it held a test."
      : "The reply held no test.";
    return { attempts: [{ path, problem, verdicts: [] }], changes, record };
  }
  const attempts: TestAttempt[] = [];
  for (const candidate of candidates)
    attempts.push(await tryOut(context, await isolate(context, candidate), path));
  return { attempts, changes, record };
}
