import { counted } from "../base/text/plurals";
import { estimateTokens, type Llm, LlmError, type Reply } from "./llm";
import { PROVIDERS, type ProviderName } from "./providers";

export interface Usage {
  requests: number;
  input: number;
  output: number;
  /** Some server gave no count. */
  isEstimate?: boolean;
}

export const NO_USAGE: Usage = { requests: 0, input: 0, output: 0 };

/** For one piece of work. */
export interface Caps {
  requests?: number;
  tokens?: number;
  /** For each reply. */
  replyTokens: number;
}

/** In the page and in the command, until the user sets others. */
export const DEFAULT_CAPS = { requests: 200, tokens: 500_000 };

/** A reply with less room than this would be of no use. */
const SHORTEST_REPLY = 32;

/** Hosted models reason at length first. A small local one may repeat itself until it is stopped. */
export function usualReplyTokens(provider: ProviderName): number {
  return PROVIDERS[provider].isHosted ? 8192 : 2048;
}

export function withReply(usage: Usage, { input, output, isEstimate }: Reply["tokens"]): Usage {
  return {
    requests: usage.requests + 1,
    input: usage.input + input,
    output: usage.output + output,
    isEstimate: usage.isEstimate || isEstimate,
  };
}

export function describeUsage({ requests, input, output, isEstimate }: Usage): string {
  const tokens = `${isEstimate ? "about " : ""}${(input + output).toLocaleString("en")} tokens`;
  return `${counted(requests, "request")}, ${tokens}`;
}

/** Counts what is used, and makes no request that would not fit under the caps. */
export function metered(llm: Llm, caps: Caps, onUsage: (usage: Usage) => void): Llm {
  let usage = NO_USAGE;
  const stopAt = (cap: number | undefined, unit: string): LlmError =>
    new LlmError(
      `Stopped at your cap of ${counted(cap ?? 0, unit)}. What was finished is kept; raise the cap to go further.`,
      "cap",
    );
  return {
    async complete(prompt, options) {
      if (usage.requests >= (caps.requests ?? Infinity)) throw stopAt(caps.requests, "request");
      const room = (caps.tokens ?? Infinity) - usage.input - usage.output - estimateTokens(prompt);
      if (room < SHORTEST_REPLY) throw stopAt(caps.tokens, "token");
      const reply = await llm.complete(prompt, { ...options, maxTokens: Math.min(room, caps.replyTokens) });
      usage = withReply(usage, reply.tokens);
      onUsage(usage);
      return reply;
    },
  };
}
