import { type Llm, LlmError } from "./llm";

/** Does the work as if an LLM had given these replies. It ends quietly at the first prompt that has none yet. */
export async function withPastedReplies(
  replies: string[],
  work: (llm: Llm) => Promise<unknown>,
): Promise<void> {
  const waiting = new LlmError("The next reply has not been pasted yet.");
  const left = [...replies];
  const llm: Llm = {
    async complete() {
      const text = left.shift();
      if (text === undefined) throw waiting;
      return { text, reasoning: "", isCut: false, tokens: { input: 0, output: 0 } };
    },
  };
  await work(llm).catch((error) => {
    if (error !== waiting) throw error;
  });
}
