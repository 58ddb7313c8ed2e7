import type { Endpoint } from "./llm";
import { PROVIDERS } from "./providers";
import { isAzure, type Refusal } from "./transport";

// No list says what each model and each gateway accepts, so that is learned from their refusals, which cost nothing.

/** How requests to one model must be put. */
export interface Quirks {
  /** It speaks only OpenAI's Responses API. */
  needsResponses: boolean;
  limitField: "max_tokens" | "max_completion_tokens";
  /** The most tokens that it lets a reply have. */
  mostTokens: number;
  /** The fields that it refuses. */
  omitted: string[];
}

const NEEDS_RESPONSES =
  /v1\/responses|Responses API|not a chat model|chatCompletion operation does not work/i;
const UNSUPPORTED =
  /unsupported|not support|unrecognized|unknown|deprecated|extra input|not permitted|only the default/i;
export const LIMIT_TOO_LARGE =
  /max_?(completion_|output_?|new_)?tokens\W.{0,80}?(too large|at most|less than|supported range|<=|\d > \d)/is;
const SHORTEST_LIMIT = 256;

export function usualQuirks(endpoint: Endpoint): Quirks {
  const isOpenAi = PROVIDERS[endpoint.provider].speaks === "openai" || isAzure(endpoint);
  const limitField = isOpenAi ? "max_completion_tokens" : "max_tokens";
  return { needsResponses: false, limitField, mostTokens: Infinity, omitted: [] };
}

/** The quirks with which a refused request may pass. Nothing if the refusal names none that is new. */
export function adapted(
  quirks: Quirks,
  { status, body }: Refusal,
  endpoint: Endpoint,
  { limit = Infinity, hasRenamed }: { limit?: number; hasRenamed: boolean },
): Quirks | undefined {
  if (![400, 404, 422].includes(status)) return undefined;
  const isChat = /^(openai|compatible)$/.test(PROVIDERS[endpoint.provider].speaks) && !quirks.needsResponses;
  if (LIMIT_TOO_LARGE.test(body)) {
    // Each provider words it in its own way, but all give the bound, as 16384 or as 8193 (exclusive).
    const bounds = [...body.matchAll(/(?<![\w-])(\d+)\b(?!-)( \(exclusive\))?/g)].map(
      ([, n, open]) => Number(n) - (open ? 1 : 0),
    );
    const mostTokens = Math.max(...bounds.filter((each) => each < limit && each !== status));
    return mostTokens >= SHORTEST_LIMIT ? { ...quirks, mostTokens } : undefined;
  }
  if (isChat && NEEDS_RESPONSES.test(body)) return { ...quirks, needsResponses: true };
  const refuses = (field: string): boolean =>
    UNSUPPORTED.test(body) && new RegExp(`\\b${field}\\b`).test(body);
  if (isChat && !hasRenamed && refuses(quirks.limitField))
    return {
      ...quirks,
      limitField: quirks.limitField === "max_tokens" ? "max_completion_tokens" : "max_tokens",
    };
  // Azure's older versions have no way to store a chat, and no word for it.
  const field = ["temperature", ...(isChat && isAzure(endpoint) ? ["store"] : [])].find(refuses);
  const refused = body.includes("stream_options") ? "stream_options" : field;
  return refused && !quirks.omitted.includes(refused)
    ? { ...quirks, omitted: [...quirks.omitted, refused] }
    : undefined;
}

/** The body of a request as the SDK wrote it, put as the model wants it. */
export function fitted(body: Record<string, unknown>, { limitField, omitted }: Quirks): object {
  const entries = Object.entries(body).filter(([field]) => !omitted.includes(field));
  return Object.fromEntries(
    entries.map(([field, value]) => [/^max_(completion_)?tokens$/.test(field) ? limitField : field, value]),
  );
}
