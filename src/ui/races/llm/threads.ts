import { type Result, withResult, resultFor } from "../../../base/results";
import { type Llm, LlmError } from "../../../llm/llm";
import { withPastedReplies } from "../../../llm/pasted";
import type { Exchange } from "../../../llm/records";
import { type Asking, DEFAULT_REPAIRS } from "../../../llm/repair-loop";
import type { App } from "../../kit/app";
import type { StateAtom } from "../../kit/atoms";
import { openLlm, showFault } from "../../llm/llm";
import { showStatus } from "../../workspace/jobs";

/** The attempts at one task. Like a search's report, they are not part of the workspace. */
export interface Thread<Attempt> {
  exchanges: Exchange[];
  /** The last attempt that was judged. */
  attempt?: Attempt;
}

/** Where a thread is kept. Its `inputs` are those of now, which the thread's own may differ from. */
export interface ThreadSlot<Attempt> extends Omit<Result<unknown>, "value"> {
  threadsAtom: StateAtom<Result<Thread<Attempt>>[]>;
  firstPrompt: string;
}

/** Replies outlast an edit, and their verdicts do not. The first prompt is then the one to send now. */
export function threadIn<Attempt>(
  threads: Result<Thread<Attempt>>[],
  { subject, inputs, firstPrompt }: ThreadSlot<Attempt>,
): (Thread<Attempt> & { isStale?: true }) | undefined {
  const found = resultFor(threads, subject, inputs);
  if (!found?.isStale) return found?.value;
  const exchanges = found.value.exchanges.map((each, at) => ({
    ...each,
    prompt: (at === 0 && firstPrompt) || each.prompt,
    tests: [],
  }));
  return { exchanges, isStale: true };
}

/** Runs a repair loop with the LLM in Settings, or else with pasted replies, and keeps its thread as it grows. */
export async function followThread<Attempt>(
  app: App,
  { threadsAtom, subject, inputs }: ThreadSlot<Attempt>,
  replies: string[] | undefined,
  signal: AbortSignal,
  loop: (asking: Asking<Attempt>) => Promise<unknown>,
): Promise<void> {
  const hasEarlier = app.get(threadsAtom).some((each) => each.subject === subject);
  let thread: Thread<Attempt> = { exchanges: [] };
  const onExchange = (exchange: Exchange, attempt = thread.attempt): void => {
    showStatus(app, replies ? "Checking the reply" : `Asking the LLM (${exchange.title.toLowerCase()})`);
    thread = {
      exchanges: [...thread.exchanges.filter(({ title }) => title !== exchange.title), exchange],
      attempt,
    };
    // A request that fails before its first word must not cost the replies of the thread before.
    if (hasEarlier && !attempt && !exchange.reply && !exchange.reasoning) return;
    app.set(threadsAtom, (all) => withResult(all, { subject, inputs, value: thread }));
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
