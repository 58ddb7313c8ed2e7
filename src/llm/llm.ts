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
  /** The provider's own reason, where it ended the reply for neither of the usual two. */
  stoppedBy?: string;
  tokens: { input: number; output: number; isEstimate?: boolean };
}

export interface AskOptions {
  /** The most tokens that the reply may have. */
  maxTokens?: number;
  signal?: AbortSignal;
  onProgress?: (soFar: Pick<Reply, "text" | "reasoning">) => void;
  /** Whether the rest of the reply is of no use. */
  isEnough?: (text: string) => boolean;
  /** Says why nothing is happening, and for how long. */
  onWait?: (status: string) => void;
}

/** Counts useless replies in a row, since each further one would cost time or money for nothing. */
export interface Patience {
  /** `wanted` names what the reply should have held, such as a test. */
  note(reply: Reply, isUseful: boolean, wanted: string): void;
  /** Throws once there is no point in asking again. */
  check(): void;
  /** Work that has got nothing from the model has failed too, however few its requests. */
  checkAtEnd(): void;
}

export interface Llm {
  complete(prompt: string, options: AskOptions): Promise<Reply>;
  /** Whoever reads a reply tells it whether that was of any use. */
  patience?: Patience;
}

export type FaultKind =
  | "key"
  | "credit"
  | "rate"
  | "busy"
  | "length"
  | "limit"
  | "useless"
  | "cors"
  | "down"
  | "stream"
  | "cap"
  | "request";

/** Its message says what to do about it. */
export class LlmError extends UserError {
  constructor(
    message: string,
    readonly kind: FaultKind = "request",
    /** How long the provider asks to be left alone. */
    readonly seconds?: number,
    /** What the failed request has used all the same. */
    readonly tokens?: Reply["tokens"],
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
