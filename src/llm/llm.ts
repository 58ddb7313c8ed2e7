import { UserError } from "../base/errors";
import { PROVIDERS, type ProviderName } from "./providers";

/** Where an LLM is. It is a setting of this browser or this command, and never part of a workspace. */
export interface Endpoint {
  provider: ProviderName;
  baseUrl: string;
  model: string;
  key: string;
  /** Without it, the provider chooses. */
  temperature?: number;
}

export interface Reply {
  text: string;
  /** What the model thought aloud, where the provider sends that apart. */
  reasoning: string;
  /** It ended at the limit on tokens, and not where the model chose. */
  isCut: boolean;
  tokens: { input: number; output: number; isEstimate?: boolean };
}

export interface AskOptions {
  /** The most tokens that the reply may have. */
  maxTokens?: number;
  signal?: AbortSignal;
  onProgress?: (soFar: Pick<Reply, "text" | "reasoning">) => void;
  /** Says why nothing is happening, and for how long. */
  onWait?: (status: string) => void;
}

export interface Llm {
  complete(prompt: string, options: AskOptions): Promise<Reply>;
}

export type FaultKind =
  "key" | "credit" | "rate" | "busy" | "length" | "cors" | "down" | "stream" | "cap" | "request";

/** Its message says what to do about it. */
export class LlmError extends UserError {
  constructor(
    message: string,
    readonly kind: FaultKind = "request",
    /** How long the provider asks to be left alone. */
    readonly seconds?: number,
  ) {
    super(message);
  }
}

/** For servers that do not count. Code runs to about this many characters a token. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 3.5);
}

/** What keeps any request from being made, even for the list of models. */
export function addressProblem({ provider, baseUrl, key }: Endpoint): string | undefined {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    return "The LLM's base URL must start with http:// or https://, as in https://api.openai.com/v1.";
  if (url.username || url.password) return "The LLM's base URL cannot hold a user name or a password.";
  if (/[^ -~]/.test(key)) return "The API key holds a character that no key has. Copy it again.";
  const { isHosted, title, baseUrl: usual } = PROVIDERS[provider];
  return isHosted && !key && url.origin === new URL(usual).origin ? `${title} needs an API key.` : undefined;
}

export function endpointProblem(endpoint: Endpoint): string | undefined {
  return (
    addressProblem(endpoint) ??
    (endpoint.model ? undefined : "Name the model that the LLM's server should use.")
  );
}
