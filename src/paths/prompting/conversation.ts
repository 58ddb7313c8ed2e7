import { withoutReasoning } from "../../llm/code-blocks";
import { answered, type Exchange, type ReplyChange, unsent } from "../../llm/exchange";
import { type AskOptions, type Llm, LlmError, type Reply } from "../../llm/llm";
import { whyUseless } from "../../llm/patience";
import type { Path } from "../path";
import { type Candidate, supportsOfFile } from "../test-file/candidate";
import { codePrompt, type Extent, type Prompt } from "./prompt";
import { type Expectation, readReply } from "./reply/read";
import { type CodeUnderTest, subjectOf } from "./subject";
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
  /** How much a prompt holds. It shrinks when the model has no room for one, and stays so. */
  room: { extent: Extent; showsEarlier: boolean };
}

export function startConversation(options: ConversationOptions, extent: Extent): Conversation {
  return { ...options, subject: subjectOf(options), room: { extent, showsEarlier: true } };
}

/** Makes a prompt from the code, with which every prompt begins, and from the tests that it may show. */
export type PromptMaker = (code: Prompt, earlier: Candidate[]) => Prompt;

interface Request extends Pick<AskOptions, "isEnough"> {
  path?: Path;
  earlier?: Candidate[];
}

/** Puts on record what was done to a reply, and what came of it. */
type Recorder = (changes: ReplyChange[], attempts: TestAttempt[]) => void;

async function askOnce(
  conversation: Conversation,
  title: string,
  prompt: Prompt,
  { path, isEnough }: Request,
): Promise<{ reply: Reply; record: Recorder }> {
  const { llm, signal, analysis, onStatus, onExchange } = conversation;
  const asked = unsent({ title, path: path?.id, ...prompt });
  const onProgress = (soFar: Pick<Reply, "text" | "reasoning">): void => {
    onStatus?.(`Asking the LLM about ${analysis.focal.name} (${title.toLowerCase()})`);
    onExchange(answered(asked, soFar));
  };
  onProgress({ text: "", reasoning: "" });
  const reply = await llm.complete(prompt.prompt, { signal, onProgress, onWait: onStatus, isEnough });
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

/** Gives up the least that helps, and says what that was. Nothing if only the function is left. */
function makeRoom({ room }: Conversation): string | undefined {
  if (room.showsEarlier) {
    room.showsEarlier = false;
    return "without the earlier tests";
  }
  if (room.extent === "function") return undefined;
  room.extent = room.extent === "context" ? "nearest" : "function";
  return room.extent === "nearest" ? "with less of its context" : "with the function alone";
}

/** A prompt that is too long for the model goes again with less in it, and always with the whole function. */
export async function ask(
  conversation: Conversation,
  title: string,
  make: PromptMaker,
  request: Request = {},
): Promise<{ reply: Reply; record: Recorder }> {
  const { subject, room, onNote } = conversation;
  const current = (): Prompt =>
    make(codePrompt(subject, room.extent), (room.showsEarlier && request.earlier) || []);
  for (;;) {
    const prompt = current();
    try {
      return await askOnce(conversation, title, prompt, request);
    } catch (error) {
      if (!(error instanceof LlmError) || error.kind !== "length") throw error;
      let how = makeRoom(conversation);
      while (how && current().prompt === prompt.prompt) how = makeRoom(conversation);
      if (!how) throw error;
      onNote?.(`A prompt was too long for the model, and went again ${how}.`);
    }
  }
}

interface TestRequest extends Omit<Expectation, "present"> {
  title: string;
  path?: Path;
  /** What follows the test is not waited for. A small model often goes on to repeat itself until it is stopped. */
  endsAtTest?: boolean;
}

/**
 * Asks with a prompt that shows the earlier tests, then reads the tests in the reply and runs each alone.
 * A reply with none gives one attempt, which has failed.
 */
export async function askForTests(
  context: Conversation,
  { title, path, endsAtTest, ...expectation }: TestRequest,
  make: PromptMaker,
): Promise<{ attempts: TestAttempt[]; changes: ReplyChange[]; record: Recorder }> {
  const { sandbox, parse, subject, tests, signal } = context;
  const holdsTest = (text: string): boolean =>
    withoutReasoning(text).split(`def ${expectation.name}(`)[1]?.includes("\n```") ?? false;
  const { reply, record } = await ask(context, title, make, {
    path,
    earlier: expectation.earlier,
    isEnough: endsAtTest ? holdsTest : undefined,
  });
  const trim = async (text: string): Promise<string> =>
    (await sandbox.request("trim", { text }, { signal })).text;
  const present = supportsOfFile(parse(tests.read()));
  const { candidates, changes } = await readReply({ parse, subject, trim }, reply, {
    ...expectation,
    present,
  });
  context.llm.patience?.note(reply, candidates.length > 0, "test");
  if (candidates.length === 0)
    return { attempts: [{ path, problem: whyUseless(reply, "test"), verdicts: [] }], changes, record };
  const attempts: TestAttempt[] = [];
  for (const candidate of candidates)
    attempts.push(await tryOut(context, await isolate(context, candidate), path));
  return { attempts, changes, record };
}
