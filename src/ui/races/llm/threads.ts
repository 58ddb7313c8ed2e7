import { type Llm, LlmError } from "../../../llm/llm";
import { withPastedReplies } from "../../../llm/pasted";
import type { Exchange } from "../../../llm/records";
import { type Asking, DEFAULT_REPAIRS } from "../../../llm/repair-loop";
import type { App } from "../../kit/app";
import { openLlm, showFault } from "../../llm/llm";
import { showStatus } from "../../workspace/jobs";

/** The attempts at one task. Like a search's report, they are not part of the workspace. */
export interface Thread<Attempt> {
  exchanges: Exchange[];
  /** The last that was judged. */
  attempt?: Attempt;
}

/** Runs a repair loop with the LLM in Settings, or else with pasted replies, and reports its thread as it grows. */
export async function followThread<Attempt>(
  app: App,
  replies: string[] | undefined,
  signal: AbortSignal,
  loop: (asking: Asking<Attempt>) => Promise<unknown>,
  onThread: (thread: Thread<Attempt>) => void,
): Promise<void> {
  let thread: Thread<Attempt> = { exchanges: [] };
  const onExchange = (exchange: Exchange, attempt = thread.attempt): void => {
    showStatus(app, replies ? "Checking the reply" : `Asking the LLM (${exchange.title.toLowerCase()})`);
    thread = {
      exchanges: [...thread.exchanges.filter(({ title }) => title !== exchange.title), exchange],
      attempt,
    };
    onThread(thread);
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
