import { answered, type Exchange, type ReplyChange, unsent } from "../../llm/exchange";
import { type Llm, LlmError, type Reply } from "../../llm/llm";
import type { Path } from "../path";
import { type Candidate, supportsOfFile } from "../test-file/candidate";
import { isolate } from "./isolate";
import type { Prompt } from "./prompt";
import { type Expectation, readReply } from "./reply/read";
import { subjectOf } from "./subject";
import { describeAttempt, isGood, type TestAttempt, type TrialContext, tryOut } from "./trial";

/** What it takes to ask an LLM for one function's tests, and to try them. */
export interface Conversation extends TrialContext {
  llm: Llm;
  /** Tests to show in the prompts from the start. */
  earlier?: Candidate[];
  /** Called again under the same title as the reply streams in, and once it is judged. */
  onExchange: (exchange: Exchange) => void;
}

export interface Question {
  title: string;
  path?: Path;
  prompt: Prompt;
}

export interface Answer {
  reply: Reply;
  /** Puts on record what was done to the reply, and what came of it. */
  record: (changes: ReplyChange[], attempts: TestAttempt[]) => void;
}

export async function ask(conversation: Conversation, { title, path, prompt }: Question): Promise<Answer> {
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
  const record: Answer["record"] = (changes, attempts) => {
    const tests = attempts.map((each) => ({
      code: each.candidate?.source ?? "",
      verdict: describeAttempt(each),
      isGood: isGood(each),
    }));
    onExchange({ ...whole, changes, tests });
  };
  return { reply, record };
}

/** The tests so far can be what makes a prompt too long, so it is tried once more without them. */
export async function askWithin(
  conversation: Conversation,
  question: Omit<Question, "prompt">,
  earlier: Candidate[],
  promptWith: (earlier: Candidate[]) => Prompt,
): Promise<Answer> {
  try {
    return await ask(conversation, { ...question, prompt: promptWith(earlier) });
  } catch (error) {
    if (!(error instanceof LlmError) || error.kind !== "length" || earlier.length === 0) throw error;
    conversation.onNote?.("A prompt was too long for the model, and went again without the earlier tests.");
    return ask(conversation, { ...question, prompt: promptWith([]) });
  }
}

/** Reads the tests in a reply and runs each alone. A reply with none gives one attempt, which has failed. */
export async function examine(
  context: TrialContext,
  reply: Pick<Reply, "text" | "isCut">,
  expectation: Omit<Expectation, "present">,
  path?: Path,
): Promise<{ attempts: TestAttempt[]; changes: ReplyChange[] }> {
  const { sandbox, parse, tests, signal } = context;
  const trim = async (text: string): Promise<string> =>
    (await sandbox.request("trim", { text }, { signal })).text;
  const { candidates, changes } = await readReply({ parse, subject: subjectOf(context), trim }, reply, {
    ...expectation,
    present: supportsOfFile(parse(tests.read())),
  });
  if (candidates.length === 0) {
    const problem = reply.isCut
      ? "The reply reached its limit of tokens before it held a test."
      : "The reply held no test.";
    return { attempts: [{ path, problem, verdicts: [] }], changes };
  }
  const attempts: TestAttempt[] = [];
  for (const candidate of candidates)
    attempts.push(await tryOut(context, await isolate(context, candidate), path));
  return { attempts, changes };
}
