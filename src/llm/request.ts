import { type LanguageModel, type ProviderMetadata, streamText } from "ai";
import { type AskOptions, type Endpoint, estimateTokens, type Reply } from "./llm";
import { PROVIDERS } from "./providers";
import { fitted, type Quirks } from "./quirks";
import { asStream, headersFor, noStoreFields, rootOf, send, watchForEnd, withQuery } from "./transport";

// The SDK would print its warnings among the command's JSON.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** Each provider's package loads only for it. Key and address are always given, so the SDK looks for neither. */
async function modelFor(
  endpoint: Endpoint,
  { needsResponses }: Quirks,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModel> {
  const { provider, model, key } = endpoint;
  const settings = { baseURL: rootOf(endpoint), apiKey: key, headers: headersFor(endpoint), fetch };
  switch (needsResponses ? "openai" : PROVIDERS[provider].speaks) {
    case "openai":
      return (await import("@ai-sdk/openai"))
        .createOpenAI(settings)
        [needsResponses ? "responses" : "chat"](model);
    case "anthropic":
      return (await import("@ai-sdk/anthropic")).createAnthropic(settings)(model);
    case "gemini":
      return (await import("@ai-sdk/google")).createGoogleGenerativeAI(settings)(model);
    case "compatible": {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      return createOpenAICompatible({ ...settings, name: "endpoint", includeUsage: true })(model);
    }
  }
}

function explanationIn({ anthropic, google }: ProviderMetadata = {}): unknown {
  return Object(anthropic?.stopDetails).explanation ?? google?.finishMessage;
}

/** One request. No temperature is sent unless one is given, since reasoning models refuse any. */
export async function streamOnce(
  endpoint: Endpoint,
  quirks: Quirks,
  prompt: string,
  { maxTokens, signal, onProgress, isEnough }: AskOptions,
): Promise<{ reply: Reply; keptTemperature: boolean }> {
  let hasEnded = false;
  const hangUp = new AbortController();
  const transport: typeof fetch = async (url, init = {}) => {
    // The SDK has an option for only one provider's field.
    const fields = { ...JSON.parse(String(init.body)), ...noStoreFields(endpoint) };
    const body = JSON.stringify(fitted(fields, quirks));
    return watchForEnd(
      await asStream(await send(withQuery(String(url), endpoint), { ...init, body })),
      () => {
        hasEnded = true;
      },
    );
  };
  const { fullStream } = streamText({
    model: await modelFor(endpoint, quirks, transport),
    prompt,
    temperature: endpoint.temperature,
    maxOutputTokens: maxTokens,
    // The Responses API stores by default, whoever serves it.
    providerOptions: quirks.needsResponses ? { openai: { store: false } } : undefined,
    includeRawChunks: true,
    maxRetries: 0,
    abortSignal: AbortSignal.any([hangUp.signal, ...(signal ? [signal] : [])]),
    onError: () => {},
  });

  const soFar = { text: "", reasoning: "" };
  const estimated = (): Reply["tokens"] => ({
    input: estimateTokens(prompt),
    output: estimateTokens(soFar.text + soFar.reasoning),
    isEstimate: true,
  });
  let keptTemperature = !quirks.omitted.includes("temperature");
  for await (const part of fullStream) {
    if (part.type === "error" && !(hasEnded && Object(part.error).name === "AI_InvalidResponseDataError"))
      throw part.error;
    // The SDK would drop what OpenRouter passes on from the provider behind it.
    if (part.type === "raw" && Object(part.rawValue).error?.metadata) throw Object(part.rawValue).error;
    if (part.type === "start-step" && part.warnings.some((each) => Object(each).feature === "temperature"))
      keptTemperature = false;
    if (part.type === "text-delta" || part.type === "reasoning-delta") {
      soFar[part.type === "text-delta" ? "text" : "reasoning"] += part.text;
      onProgress?.({ ...soFar });
      if (PROVIDERS[endpoint.provider].needsNoCount && isEnough?.(soFar.text)) {
        hangUp.abort();
        return { reply: { ...soFar, isCut: false, tokens: estimated() }, keptTemperature };
      }
    }
    if (part.type !== "finish-step") continue;
    const { finishReason, rawFinishReason: raw, usage, providerMetadata } = part;
    // The Responses API gives no reason for a whole reply.
    if (!hasEnded && !raw && finishReason !== "stop") break;
    const tokens = usage.inputTokens
      ? { input: usage.inputTokens, output: usage.outputTokens ?? 0 }
      : estimated();
    const isUsual = /^(stop|length)$/.test(finishReason) && !raw?.includes("context");
    const stoppedBy =
      raw && !isUsual ? [raw, explanationIn(providerMetadata) ?? []].flat().join(", ") : undefined;
    const isCut = /^(length|content-filter|error)$/.test(finishReason);
    return { reply: { ...soFar, isCut, stoppedBy, tokens }, keptTemperature };
  }
  throw new Error("the stream ended early");
}
