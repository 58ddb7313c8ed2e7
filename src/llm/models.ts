import type { LanguageModel } from "ai";
import { type Endpoint, rootOf } from "./llm";
import { PROVIDERS } from "./providers";
import { BROWSER_ACCESS } from "./transport";

/** Each provider's package loads only for it. Key and address are always given, so the SDK looks for neither. */
export async function modelFor(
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
