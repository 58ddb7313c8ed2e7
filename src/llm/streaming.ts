import { type LanguageModel, streamText } from "ai";
import { diagnose } from "./faults";
import { type AskOptions, type Endpoint, estimateTokens, type Llm, type LlmError, type Reply } from "./llm";
import { PROVIDERS } from "./providers";
import { asStream, BROWSER_ACCESS, noStoreFields, Refusal, rootOf, send, watchForEnd } from "./transport";

/** The seconds to wait before each further try, where the provider names no time. */
const PAUSES = { rate: [5, 10, 20, 30, 30], busy: [1, 2, 4] };
const LONGEST_PAUSE = 180;

// The SDK would print its warnings among the command's JSON.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** One request. No temperature is sent unless one is given, since reasoning models refuse any. */
async function streamOnce(
  endpoint: Endpoint,
  prompt: string,
  { maxTokens, signal, onProgress }: AskOptions,
  asksForUsage: boolean,
): Promise<Reply> {
  let hasEnded = false;
  const transport: typeof fetch = async (url, init = {}) => {
    // The SDK has an option for only one provider's field.
    const body = JSON.stringify({ ...JSON.parse(String(init.body)), ...noStoreFields(endpoint) });
    return watchForEnd(await asStream(await send(String(url), { ...init, body })), () => {
      hasEnded = true;
    });
  };
  const { fullStream } = streamText({
    model: await modelFor(endpoint, transport, asksForUsage),
    prompt,
    temperature: endpoint.temperature,
    // OpenAI has renamed the limit, and the SDK follows suit only for the models that it knows.
    ...(PROVIDERS[endpoint.provider].speaks === "openai"
      ? { providerOptions: { openai: { maxCompletionTokens: maxTokens } } }
      : { maxOutputTokens: maxTokens }),
    maxRetries: 0,
    abortSignal: signal,
    onError: () => {},
  });

  const soFar = { text: "", reasoning: "" };
  for await (const part of fullStream) {
    if (part.type === "error" && !(hasEnded && Object(part.error).name === "AI_InvalidResponseDataError"))
      throw part.error;
    if (part.type === "text-delta" || part.type === "reasoning-delta") {
      soFar[part.type === "text-delta" ? "text" : "reasoning"] += part.text;
      onProgress?.({ ...soFar });
    }
    if (part.type === "finish" && (hasEnded || part.rawFinishReason)) {
      const { inputTokens: input, outputTokens: output } = part.totalUsage;
      const tokens = input
        ? { input, output: output ?? 0 }
        : {
            input: estimateTokens(prompt),
            output: estimateTokens(soFar.text + soFar.reasoning),
            isEstimate: true,
          };
      return { ...soFar, isCut: part.finishReason === "length", tokens };
    }
  }
  throw new Error("the stream ended early");
}

function pauseFor({ kind, seconds }: LlmError, tries: number): number | undefined {
  const usual = kind === "rate" || kind === "busy" ? PAUSES[kind][tries] : undefined;
  const pause = usual && (seconds ?? usual);
  return pause !== undefined && pause <= LONGEST_PAUSE ? pause : undefined;
}

async function countDown(seconds: number, why: string, { signal, onWait }: AskOptions): Promise<void> {
  const end = performance.now() + seconds * 1000;
  for (let left = seconds * 1000; left > 0; left = end - performance.now()) {
    onWait?.(`${why}: trying again in ${Math.ceil(left / 1000)} s`);
    await new Promise((resolve) => setTimeout(resolve, Math.min(left, 200)));
    signal?.throwIfAborted();
  }
}

export function streamingLlm(endpoint: Endpoint): Llm {
  let asksForUsage = true;
  return {
    async complete(prompt, options) {
      for (let tries = 0; ; tries++) {
        try {
          return await streamOnce(endpoint, prompt, options, asksForUsage);
        } catch (failure) {
          options.signal?.throwIfAborted();
          // A strict server refuses the option that asks for the count of tokens.
          if (asksForUsage && failure instanceof Refusal && failure.body.includes("stream_options")) {
            asksForUsage = false;
            continue;
          }
          const fault = await diagnose(failure, endpoint, options.signal);
          const pause = pauseFor(fault, tries);
          if (pause === undefined) throw fault;
          const why = fault.kind === "rate" ? "Waiting for the rate limit" : "The server is loading or busy";
          await countDown(pause, why, options);
        }
      }
    },
  };
}

/** Each provider's package loads only for it. Key and address are always given, so the SDK looks for neither. */
async function modelFor(
  endpoint: Endpoint,
  fetch: typeof globalThis.fetch,
  includeUsage: boolean,
): Promise<LanguageModel> {
  const { provider, model, key } = endpoint;
  const settings = { baseURL: rootOf(endpoint), apiKey: key, fetch };
  switch (PROVIDERS[provider].speaks) {
    case "openai":
      return (await import("@ai-sdk/openai")).createOpenAI(settings).chat(model);
    case "anthropic":
      return (await import("@ai-sdk/anthropic")).createAnthropic({ ...settings, headers: BROWSER_ACCESS })(
        model,
      );
    case "gemini":
      return (await import("@ai-sdk/google")).createGoogleGenerativeAI(settings)(model);
    case "compatible": {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      // Azure names its version in the query.
      const queryParams = Object.fromEntries(new URL(endpoint.baseUrl).searchParams);
      return createOpenAICompatible({ ...settings, queryParams, name: "endpoint", includeUsage })(model);
    }
  }
}
