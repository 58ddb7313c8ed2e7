import { counted } from "../base/text/plurals";
import { estimateTokens, type Llm, LlmError, type Reply } from "./llm";
import { newPatience, ranOutThinking } from "./patience";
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
  /** That limit is only the usual one, and is raised for a model that uses it up in thinking. */
  makesRoom?: boolean;
}

/** In the page and in the command, until the user sets others. */
export const DEFAULT_CAPS = { requests: 200, tokens: 500_000 };

/** A reply with less room than this would be of no use. */
const SHORTEST_REPLY = 32;

/** OpenAI advises at least 25,000. */
const THINKING_TOKENS = 32_000;

/** Hosted models reason at length first. A small local one may repeat itself until it is stopped. */
export function usualReplyTokens(provider: ProviderName): number {
  return PROVIDERS[provider].isHosted ? 8192 : 2048;
}

export function replyCaps(
  provider: ProviderName,
  wanted: number | undefined,
): Pick<Caps, "replyTokens" | "makesRoom"> {
  return { replyTokens: wanted ?? usualReplyTokens(provider), makesRoom: wanted === undefined };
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

/** Counts what is used, and makes no request that would not fit under the caps, or that follows too many useless replies. */
export function metered(llm: Llm, caps: Caps, onUsage: (usage: Usage) => void): Llm {
  let usage = NO_USAGE;
  const stopAt = (cap: number | undefined, unit: string): LlmError =>
    new LlmError(
      `Stopped at your cap of ${counted(cap ?? 0, unit)}. What was finished is kept; raise the cap to go further.`,
      "cap",
    );
  const count = (tokens: Reply["tokens"]): void => {
    usage = withReply(usage, tokens);
    onUsage(usage);
  };
  const patience = newPatience();
  let { replyTokens } = caps;
  const complete: Llm["complete"] = async (prompt, options) => {
    patience.check();
    if (usage.requests >= (caps.requests ?? Infinity)) throw stopAt(caps.requests, "request");
    const room = (caps.tokens ?? Infinity) - usage.input - usage.output - estimateTokens(prompt);
    if (room < SHORTEST_REPLY) throw stopAt(caps.tokens, "token");
    const reply = await llm
      .complete(prompt, { ...options, maxTokens: Math.min(room, replyTokens) })
      .catch((error) => {
        if (error instanceof LlmError && error.tokens) count(error.tokens);
        throw error;
      });
    count(reply.tokens);
    if (!caps.makesRoom || replyTokens >= THINKING_TOKENS || !ranOutThinking(reply)) return reply;
    patience.note(reply, false, "answer");
    replyTokens = THINKING_TOKENS;
    options.onWait?.("The model thinks at length, so it is asked again with more room");
    return complete(prompt, options);
  };
  return { complete, patience };
}
