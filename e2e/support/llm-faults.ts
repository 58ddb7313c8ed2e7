import type { Step } from "./llm";
import type { FORMATS } from "./llm-formats";

// Faults in the words and shapes that the providers give them.

type Provider = keyof typeof FORMATS;

const openai = (status: number, code: string, message: string): Step => ({
  status,
  body: { error: { message, type: code, param: null, code } },
});
const anthropic = (status: number, type: string, message: string, headers = {}): Step => ({
  status,
  headers,
  body: { type: "error", error: { type, message } },
});
const gemini = (code: number, status: string, message: string, details: object[] = []): Step => ({
  status: code,
  body: { error: { code, message, status, details } },
});
const coded = (code: number, message: string, more = {}): Step => ({
  status: code,
  body: { error: { code, message, ...more } },
});

const QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const geminiQuota = (quotaId: string): Step =>
  gemini(429, "RESOURCE_EXHAUSTED", QUOTA, [
    { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.3s" },
  ]);

const NO_CREDIT = /no credit left/;
const TOO_LONG = /too long for this model/;
const BROKEN = /broke off\. Try again/;
const HALF = "```python\ndef test_it():\n    assert";

/** Those that end the work at once, and what the user must be told. */
export const FATAL: [Provider, Step, RegExp][] = [
  ["openai", openai(429, "insufficient_quota", QUOTA), NO_CREDIT],
  [
    "openai",
    openai(400, "context_length_exceeded", "This model's maximum context length is 8192 tokens."),
    TOO_LONG,
  ],
  [
    "openai",
    openai(404, "model_not_found", "The model `scripted` does not exist."),
    /does not exist.*model's name/,
  ],
  ["openai", { text: HALF, ending: "drop" }, BROKEN],
  [
    "anthropic",
    anthropic(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    NO_CREDIT,
  ],
  [
    "anthropic",
    anthropic(400, "invalid_request_error", "prompt is too long: 213462 tokens > 200000 maximum"),
    TOO_LONG,
  ],
  ["anthropic", anthropic(429, "rate_limit_error", "Slow down.", { "retry-after": "3600" }), /rate limit/],
  ["anthropic", { text: HALF, ending: "close" }, BROKEN],
  ["gemini", geminiQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), /Today's quota/],
  [
    "gemini",
    gemini(
      400,
      "INVALID_ARGUMENT",
      "The input token count (34000) exceeds the maximum number of tokens allowed (32768).",
    ),
    TOO_LONG,
  ],
  ["gemini", { text: HALF, ending: "close" }, BROKEN],
  ["openrouter", coded(402, "Insufficient credits."), NO_CREDIT],
  ["openrouter", coded(429, "Rate limit exceeded: free-models-per-day."), /Today's quota/],
  [
    "openrouter",
    { status: 200, body: { error: { code: 402, message: "This request requires more credits." } } },
    NO_CREDIT,
  ],
  [
    "openrouter",
    {
      text: HALF,
      ending: {
        event: {
          error: { code: "server_error", message: "Provider disconnected" },
          choices: [{ index: 0, delta: { content: "" }, finish_reason: "error" }],
        },
      },
    },
    /Provider disconnected.*Try again/,
  ],
  [
    "ollama",
    {
      status: 404,
      body: { error: { message: 'model "scripted" not found, try pulling it first', type: "api_error" } },
    },
    /try pulling it/,
  ],
  [
    "lm-studio",
    {
      status: 400,
      body: {
        error:
          "Trying to keep the first 9000 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens.",
      },
    },
    /larger context length/,
  ],
  [
    "llama.cpp",
    coded(400, "request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it", {
      type: "exceed_context_size_error",
    }),
    /--ctx-size/,
  ],
  ["llama.cpp", { text: HALF, ending: "close" }, BROKEN],
];

export const LOADING = {
  status: 503,
  body: { error: { code: 503, message: "Loading model", type: "unavailable_error" } },
};

/** Those that pass, and the milliseconds that must be waited. */
export const PASSING: [Provider, Step, number][] = [
  [
    "openai",
    openai(
      429,
      "rate_limit_exceeded",
      "Rate limit reached on tokens per min (TPM). Please try again in 300ms.",
    ),
    300,
  ],
  [
    "anthropic",
    anthropic(429, "rate_limit_error", "This request would exceed the rate limit.", { "retry-after": "1" }),
    1000,
  ],
  [
    "anthropic",
    {
      text: HALF,
      ending: { event: { type: "error", error: { type: "overloaded_error", message: "Overloaded" } } },
    },
    1000,
  ],
  ["gemini", geminiQuota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"), 300],
  ["llama.cpp", LOADING, 1000],
];
