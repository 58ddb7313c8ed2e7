import type { IncomingHttpHeaders } from "node:http";

// Each provider's wire format, after its API reference and the schemas in its SDK.

export interface Said {
  text: string;
  reasoning?: string;
  isCut?: boolean;
  /** In the place of the usual reason for ending. */
  reason?: string;
}

/** An answer with an error status. */
export interface Refused {
  status: number;
  body: object | string;
  headers?: Record<string, string>;
}

// biome-ignore lint/suspicious/noExplicitAny: a request's JSON, which the tests look into freely
export type Body = Record<string, any>;

export interface Format {
  root: string;
  /** The request headers that its preflight allows. */
  allowed: string;
  keyOf(headers: IncomingHttpHeaders): unknown;
  wrongKey: Refused;
  /** The model and the prompt; nothing if the address is not that for a chat. */
  read(path: string, body: Body): { model: string; prompt: string } | undefined;
  /** What it holds against a request that is not in its form. */
  object?(body: Body, headers: IncomingHttpHeaders): string | undefined;
  /** The events of a whole reply. The last two end it. */
  events(said: Said, body: Body): string[];
  models: object;
}

export const TOKENS = { input: 120, output: 30 };

const data = (value: object): string => `data: ${JSON.stringify(value)}\n\n`;
const pieces = (text = ""): string[] => text.match(/[\s\S]{1,20}/g) ?? [];
const textOf = (content: string | { text: string }[]): string =>
  typeof content === "string" ? content : content.map(({ text }) => text).join("");

function chat(reasoningField: string, root = "/v1"): Format {
  const chunk = (choices: object[], more = {}): string =>
    data({
      id: "chatcmpl-1",
      object: "chat.completion.chunk",
      created: 1,
      model: "scripted",
      choices,
      ...more,
    });
  const delta = (content: object, reason: string | null = null): string =>
    chunk([{ index: 0, delta: content, finish_reason: reason }]);
  const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: 150 };
  return {
    root,
    allowed: "authorization, content-type",
    keyOf: ({ authorization }) => authorization?.replace("Bearer ", "") ?? "",
    wrongKey: {
      status: 401,
      body: { error: { code: 401, message: "Invalid API Key", type: "authentication_error" } },
    },
    read: (path, { model, messages }) =>
      path === "/chat/completions" ? { model, prompt: textOf(messages.at(-1).content) } : undefined,
    object: (body) => ("max_tokens" in body ? undefined : "this server knows only max_tokens"),
    events: ({ text, reasoning, isCut, reason }, { stream_options }) => [
      delta({ role: "assistant", content: "" }),
      ...pieces(reasoning).map((piece) => delta({ [reasoningField]: piece })),
      ...pieces(text).map((content) => delta({ content })),
      delta({}, reason ?? (isCut ? "length" : "stop")) +
        (stream_options?.include_usage ? chunk([], { usage }) : ""),
      "data: [DONE]\n\n",
    ],
    models: {
      object: "list",
      data: ["scripted", "text-embedding-1", "other"].map((id) => ({ id, object: "model" })),
    },
  };
}

const openai: Format = {
  ...chat("reasoning"),
  wrongKey: {
    status: 401,
    body: {
      error: {
        message: "Incorrect API key provided: a-wrong-key.",
        type: "invalid_request_error",
        param: null,
        code: "invalid_api_key",
      },
    },
  },
  object: (body) =>
    "max_tokens" in body || "temperature" in body || !("max_completion_tokens" in body)
      ? "Unsupported parameter. Use 'max_completion_tokens', and no temperature."
      : undefined,
};

const routed = chat("reasoning", "/api/v1");
const openrouter: Format = {
  ...routed,
  wrongKey: { status: 401, body: { error: { code: 401, message: "No auth credentials found" } } },
  events: (said, body) => [": OPENROUTER PROCESSING\n\n", ...routed.events(said, body)],
};

const event = (type: string, more = {}): string => `event: ${type}\n${data({ type, ...more })}`;
const anthropic: Format = {
  root: "/v1",
  allowed: "x-api-key, anthropic-version, anthropic-dangerous-direct-browser-access, content-type",
  keyOf: (headers) => headers["x-api-key"],
  wrongKey: {
    status: 401,
    body: { type: "error", error: { type: "authentication_error", message: "invalid x-api-key" } },
  },
  read: (path, { model, messages }) =>
    path === "/messages" ? { model, prompt: textOf(messages.at(-1).content) } : undefined,
  object: (body, headers) =>
    headers["anthropic-version"] &&
    headers["anthropic-dangerous-direct-browser-access"] === "true" &&
    body.max_tokens &&
    !("temperature" in body)
      ? undefined
      : "A browser must send both headers and max_tokens, and no temperature.",
  events: ({ text, reasoning, isCut, reason }) => [
    event("message_start", {
      message: {
        id: "msg_1",
        type: "message",
        role: "assistant",
        model: "scripted",
        content: [],
        usage: { input_tokens: TOKENS.input, output_tokens: 1 },
      },
    }),
    event("ping"),
    ...Object.entries({ thinking: reasoning, text }).flatMap(([type, content], index) => [
      event("content_block_start", { index, content_block: { type, [type]: "" } }),
      ...pieces(content).map((piece) =>
        event("content_block_delta", { index, delta: { type: `${type}_delta`, [type]: piece } }),
      ),
      event("content_block_stop", { index }),
    ]),
    event("message_delta", {
      delta: { stop_reason: reason ?? (isCut ? "max_tokens" : "end_turn"), stop_sequence: null },
      usage: { output_tokens: TOKENS.output },
    }),
    event("message_stop"),
  ],
  models: {
    data: ["scripted", "other"].map((id) => ({ type: "model", id, display_name: id })),
    has_more: false,
  },
};

const candidate = (parts: object[], more = {}): object => ({
  candidates: [{ content: { role: "model", parts }, index: 0, ...more }],
});
const gemini: Format = {
  root: "/v1beta",
  allowed: "x-goog-api-key, content-type",
  keyOf: (headers) => headers["x-goog-api-key"],
  wrongKey: {
    status: 400,
    body: {
      error: {
        code: 400,
        message: "API key not valid. Please pass a valid API key.",
        status: "INVALID_ARGUMENT",
        details: [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: "API_KEY_INVALID" }],
      },
    },
  },
  read: (path, { contents }) => {
    const model = path.match(/^\/models\/([^/]+):streamGenerateContent\?alt=sse$/)?.[1];
    return model ? { model, prompt: textOf(contents.at(-1).parts) } : undefined;
  },
  object: ({ generationConfig }) => (generationConfig?.maxOutputTokens ? undefined : "no limit was sent"),
  events: ({ text, reasoning, isCut, reason }) => [
    ...pieces(reasoning).map((piece) => data(candidate([{ text: piece, thought: true }]))),
    ...pieces(text).map((piece) => data(candidate([{ text: piece }]))),
    data({
      ...candidate([{ text: "" }], { finishReason: reason ?? (isCut ? "MAX_TOKENS" : "STOP") }),
      usageMetadata: {
        promptTokenCount: TOKENS.input,
        candidatesTokenCount: TOKENS.output,
        totalTokenCount: 150,
      },
    }),
    "",
  ],
  models: {
    models: [
      { name: "models/scripted", supportedGenerationMethods: ["generateContent", "countTokens"] },
      { name: "models/other", supportedGenerationMethods: ["generateContent"] },
      { name: "models/vectors", supportedGenerationMethods: ["embedContent"] },
    ],
  },
};

export const FORMATS = {
  openai,
  anthropic,
  gemini,
  openrouter,
  ollama: chat("reasoning"),
  "lm-studio": chat("reasoning_content"),
  "llama.cpp": chat("reasoning_content"),
  "openai-compatible": chat("reasoning_content"),
} satisfies Record<string, Format>;
