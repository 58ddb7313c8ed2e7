import { type Result, resultFor, withResult } from "../../../base/results";
import type { Exchange } from "../../../llm/exchange";
import { type Llm, LlmError } from "../../../llm/llm";
import { withPastedReplies } from "../../../llm/pasted";
import { DEFAULT_REPAIRS, type RepairOptions } from "../../../llm/repair-loop";
import type { App } from "../../kit/app";
import type { StateAtom } from "../../kit/atoms";
import { openLlm, showFault } from "../../llm/llm";
import { showStatus } from "../../workspace/jobs";

/** The attempts at one task. Like a search's report, they are not part of the workspace. */
export interface Conversation<Attempt> {
  exchanges: Exchange[];
  /** The last attempt that was judged. */
  attempt?: Attempt;
}

/** Where a conversation is kept. Its `inputs` are those of now, which the conversation's own may differ from. */
export interface ConversationSlot<Attempt> extends Omit<Result<unknown>, "value"> {
  conversationsAtom: StateAtom<Result<Conversation<Attempt>>[]>;
  firstPrompt: string;
}

/** Replies outlast an edit, and their verdicts do not. The first prompt is then the one to send now. */
export function conversationIn<Attempt>(
  conversations: Result<Conversation<Attempt>>[],
  { subject, inputs, firstPrompt }: ConversationSlot<Attempt>,
): (Conversation<Attempt> & { isStale?: true }) | undefined {
  const found = resultFor(conversations, subject, inputs);
  if (!found?.isStale) return found?.value;
  const exchanges = found.value.exchanges.map((each, at) => ({
    ...each,
    prompt: (at === 0 && firstPrompt) || each.prompt,
    tests: [],
  }));
  return { exchanges, isStale: true };
}

/** Runs a repair loop with the LLM in Settings, or else with pasted replies, and keeps its conversation as it grows. */
export async function followConversation<Attempt>(
  app: App,
  { conversationsAtom, subject, inputs }: ConversationSlot<Attempt>,
  replies: string[] | undefined,
  signal: AbortSignal,
  loop: (asking: RepairOptions<Attempt>) => Promise<unknown>,
): Promise<void> {
  const hasEarlier = app.get(conversationsAtom).some((each) => each.subject === subject);
  let conversation: Conversation<Attempt> = { exchanges: [] };
  const onExchange = (exchange: Exchange, attempt = conversation.attempt): void => {
    showStatus(app, replies ? "Checking the reply" : `Asking the LLM (${exchange.title.toLowerCase()})`);
    conversation = {
      exchanges: [...conversation.exchanges.filter(({ title }) => title !== exchange.title), exchange],
      attempt,
    };
    // A request that fails before its first word must not cost the replies of the conversation before.
    if (hasEarlier && !attempt && !exchange.reply && !exchange.reasoning) return;
    app.set(conversationsAtom, (all) => withResult(all, { subject, inputs, value: conversation }));
  };
  const work = (llm: Llm) =>
    loop({ llm, repairs: DEFAULT_REPAIRS, signal, onExchange, onWait: (status) => showStatus(app, status) });
  try {
    await (replies ? withPastedReplies(replies, work) : work(await openLlm(app)));
  } catch (error) {
    if (!(error instanceof LlmError)) throw error;
    showFault(app, error);
  }
}
