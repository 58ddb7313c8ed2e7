import { type Endpoint, estimateTokens, type FaultKind, LlmError, type Reply } from "./llm";
import { PROVIDERS, type ProviderName } from "./providers";
import { LIMIT_TOO_LARGE } from "./quirks";
import { NoAnswer, Refusal } from "./transport";

// The status alone does not tell: Gemini refuses a key with 400, Anthropic an empty account with 400,
// and OpenAI with 429. Gemini words its limit per minute just as OpenAI words an empty account.
const WRONG_KEY = /API_KEY_INVALID|API key (not valid|expired)|authentication_error|invalid_api_key/i;
const NO_CREDIT = /insufficient_quota|credit balance|billing_error|insufficient credits|API usage limits/i;
const DAILY_LIMIT = /per[-_ ]?day/i;
const TOO_LONG =
  /context[_ ](length|size|window)|too long|too large|maximum number of tokens|too many tokens|maximum context/i;
const BUSY = /overloaded|loading model|model is loading|UNAVAILABLE/;

function kindOf({ status, body }: Refusal): FaultKind {
  if (status === 401 || WRONG_KEY.test(body)) return "key";
  if (status === 402 || NO_CREDIT.test(body) || (status === 429 && DAILY_LIMIT.test(body))) return "credit";
  if (status !== 429 && LIMIT_TOO_LARGE.test(body) && !/context (length|size|window)/i.test(body))
    return "limit";
  if (status === 413 || (status === 429 ? /request too large/i : TOO_LONG).test(body)) return "length";
  if (status === 429 || /rate_limit/.test(body)) return "rate";
  if ([502, 503, 504, 529].includes(status) || BUSY.test(body)) return "busy";
  return status < 300 ? "stream" : "request";
}

/** Providers give the wait in a header, which CORS may hide from a page, or in the body. */
export function secondsToWait({ headers, body }: Refusal): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const [, minutes = 0, amount, unit] =
    body.match(/(?:"retryDelay":\s*"|(?:try again|retry) in )(?:(\d+)m(?=\d))?([\d.]+) ?(ms|s)/i) ?? [];
  const resetsAt = Number(body.match(/"X-RateLimit-Reset":\s*"?(\d{13})/i)?.[1]);
  const told = [
    Number.parseFloat(headers.get("retry-after-ms") ?? "") / 1000,
    /^[\d.]+$/.test(after) ? Number(after) : (Date.parse(after) - Date.now()) / 1000,
    Number(minutes) * 60 + Number(amount) / (unit === "ms" ? 1000 : 1),
    (resetsAt - Date.now()) / 1000,
  ].find(Number.isFinite);
  return told && Math.max(0, told);
}

/** The provider's own words, from any of the shapes that errors come in. */
function wordsOf(body: string): string {
  try {
    const [data] = [JSON.parse(body)].flat();
    const words = [data.error?.message, data.error, data.message, data.detail];
    const own = words.find((each) => typeof each === "string") ?? body;
    // OpenRouter says only "Provider returned error", and has the provider's own words here.
    const { raw, reasons } = (data.error ?? data).metadata ?? {};
    const passedOn = raw ?? reasons?.join?.(", ");
    return passedOn
      ? `${own}: ${wordsOf(typeof passedOn === "string" ? passedOn : JSON.stringify(passedOn))}`
      : own;
  } catch {
    return /^\s*</.test(body) ? "a web page came back" : body;
  }
}

const REMEDIES: Partial<Record<FaultKind, string>> = {
  key: "Check the API key.",
  credit: "The account has no credit left. Add some, or use the built-in solver.",
  rate: "The rate limit has not lifted. Wait, then try again.",
  busy: "The server is loading its model or is overloaded. Wait, then try again.",
  limit: "Lower the limit on the tokens in a reply.",
  stream: "The reply broke off. Try again.",
};

function remedyForLength(provider: ProviderName): string {
  return `The prompt is too long for this model. ${PROVIDERS[provider].toLengthen ?? "Choose a model with a longer context"}.`;
}

/** No context is shorter, so a lower count is one of only the tokens that were not cached. */
const SHORTEST_CONTEXT = 250;

/**
 * Ollama and LM Studio may drop a part of a prompt and answer all the same. Only their count tells: it is far below
 * the estimate, or just that of a whole context or of half of one.
 */
export function cutPromptFault(
  prompt: string,
  { tokens }: Reply,
  { provider, baseUrl }: Endpoint,
): LlmError | undefined {
  const { input } = tokens;
  // A margin or a ruled line is one token, however long.
  const estimate = estimateTokens(prompt.replace(/(.)\1{2,}/g, "$1$1"));
  const isWholeContext = input >= 2000 && Math.abs(input - 2 ** Math.round(Math.log2(input))) <= 3;
  const mayCut = !PROVIDERS[provider].isHosted && !PROVIDERS[provider].needsNoCount && !tokens.isEstimate;
  if (!mayCut || input < SHORTEST_CONTEXT || input >= estimate * (isWholeContext ? 0.9 : 0.55))
    return undefined;
  const cause = `${new URL(baseUrl).host} cut the prompt: it read ${input} of about ${estimate} tokens.`;
  return new LlmError(`${cause} ${remedyForLength(provider)}`, "length", undefined, tokens);
}

function remedyFor(kind: FaultKind, { status, body }: Refusal, { provider }: Endpoint): string {
  const { toAllow } = PROVIDERS[provider];
  if (kind === "credit" && DAILY_LIMIT.test(body))
    return "Today's quota is used up. Choose another model, add credit, or go on tomorrow.";
  if (kind === "length") return remedyForLength(provider);
  if (/content.?(filter|management)|moderation|flagged/i.test(body))
    return "The provider's filter refused the prompt. Choose another model, or use the built-in solver.";
  if (REMEDIES[kind]) return REMEDIES[kind];
  if (/data policy/i.test(body))
    return "Pathwise asks for a provider that does not store prompts, and this model has none. Choose another model.";
  if (status < 400)
    return "That is a redirect, which could carry the key away. Enter the address that it leads to.";
  if (status === 403 && toAllow && !body && globalThis.location) return toAllow(location.origin);
  if (status === 403) return "Check that the API key may use this model.";
  if (status === 404 || status === 405)
    return "Check the base URL, which usually ends in /v1, and the model's name.";
  return status >= 500
    ? "The fault is the server's. Try again."
    : "Check the model's name and the limit on a reply.";
}

/** A browser does not tell a page why a request failed. A `no-cors` request tells a CORS refusal from a server that is down. */
async function isReachable(origin: string, signal: AbortSignal | undefined): Promise<boolean> {
  const limit = AbortSignal.any([AbortSignal.timeout(5000), ...(signal ? [signal] : [])]);
  return fetch(origin, { mode: "no-cors", credentials: "omit", cache: "no-store", signal: limit }).then(
    () => true,
    () => false,
  );
}

async function explainSilence(cause: string, endpoint: Endpoint, signal?: AbortSignal): Promise<LlmError> {
  const { isHosted, toStart = "Check that the server is running", toAllow } = PROVIDERS[endpoint.provider];
  const { host, origin, protocol, hostname } = new URL(endpoint.baseUrl);
  const page: Location | undefined = globalThis.location;
  if (page && (await isReachable(origin, signal))) {
    const usual = isHosted
      ? "Check the API key and the base URL, since a provider may hide its refusal from a page."
      : `Have the server allow the origin ${page.origin}.`;
    return new LlmError(
      `${host} is up, but did not let this page read its answer (CORS). ${toAllow?.(page.origin) ?? usual}`,
      "cors",
    );
  }
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  // Every browser on iOS is Safari within.
  if (
    page?.protocol === "https:" &&
    protocol === "http:" &&
    isLoopback &&
    navigator.vendor.startsWith("Apple")
  )
    return new LlmError(
      `Safari does not let an https page call ${host}, even if the server is running. Open this page in Chrome or Firefox, or serve it from your own computer with the command pathwise.`,
      "cors",
    );
  const browsers =
    page?.protocol !== "https:" || protocol === "https:"
      ? ""
      : isLoopback
        ? " If the browser asks whether this page may reach your computer, allow it."
        : " A browser lets an https page call only https addresses and localhost.";
  const remedy = isHosted ? "Check the network" : toStart;
  return new LlmError(
    `${host} cannot be reached${page ? "" : ` (${cause})`}. ${remedy}, and check the base URL.${browsers}`,
    "down",
  );
}

/** The SDK hands on an error that came inside a stream as the provider's own object. */
function asRefusal(failure: unknown): Refusal {
  if (failure instanceof Refusal) return failure;
  const { responseBody, statusCode, code, message } = Object(failure);
  const status = [statusCode, code].find((each) => Number.isInteger(each) && each >= 400) ?? 200;
  if (typeof responseBody === "string" && responseBody) return new Refusal(status, responseBody);
  // An error of the SDK's own may quote the reply, whose words must not be taken for the provider's.
  return new Refusal(status, failure instanceof Error ? message.split(/[:\n]/)[0] : JSON.stringify(failure));
}

/** Names the cause of a failed request, and its remedy. The key is never repeated. */
export async function diagnose(
  failure: unknown,
  endpoint: Endpoint,
  signal?: AbortSignal,
): Promise<LlmError> {
  if (failure instanceof NoAnswer && failure.isSlow)
    return new LlmError(
      `${new URL(endpoint.baseUrl).host} is running, but took too long to answer. Choose a smaller model.`,
      "down",
    );
  if (failure instanceof NoAnswer) return explainSilence(failure.message, endpoint, signal);
  const refusal = asRefusal(failure);
  const kind = kindOf(refusal);
  const words = wordsOf(refusal.body).replace(/\s+/g, " ").trim();
  const said = (endpoint.key ? words.replaceAll(endpoint.key, "<key>") : words).slice(0, 400);
  const what = refusal.status < 300 ? "sent no full reply" : `answered ${refusal.status}`;
  const cause = `${new URL(endpoint.baseUrl).host} ${what}${said ? `: ${said}` : ""}`;
  const message = `${cause.replace(/(?<![.!?])$/, ".")} ${remedyFor(kind, refusal, endpoint)}`;
  return new LlmError(message, kind, secondsToWait(refusal));
}
