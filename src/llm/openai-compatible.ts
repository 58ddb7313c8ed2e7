import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, RetryError, streamText } from "ai";
import { type Endpoint, type Llm, LlmError } from "./llm";

const REMEDIES: Record<number, string> = {
  401: "Check the API key.",
  402: "The account has no credit left.",
  403: "Check that the API key may use this model.",
  404: "Check the base URL, which usually ends in /v1, and the model's name.",
  429: "The rate limit or the quota is used up; wait, or check the account.",
};

/** Some servers answer in one piece though a stream was asked for, which the SDK would read as empty. */
async function asStream(response: Response): Promise<Response> {
  if (!response.ok || !response.headers.get("content-type")?.includes("application/json")) return response;
  const text = await response.text();
  if (!text.trimStart().startsWith("{")) return new Response(text);
  const { choices, ...rest }: { choices?: { message?: object }[] } = JSON.parse(text);
  const chunk = {
    ...rest,
    choices: choices?.map(({ message }) => ({ delta: message, finish_reason: "stop" })),
  };
  return new Response(`data: ${JSON.stringify(chunk)}\n\n`);
}

/** A redirect could carry the key elsewhere, and the SDK's `User-Agent` fails preflight in Firefox and Safari. */
const plainFetch: typeof fetch = async (url, init) => {
  const headers = new Headers(init?.headers);
  headers.delete("user-agent");
  return asStream(await fetch(url, { ...init, headers, redirect: "error" }));
};

function explain(failure: unknown, { baseUrl, key }: Endpoint): LlmError {
  const error = RetryError.isInstance(failure) ? failure.lastError : failure;
  const { host } = new URL(baseUrl);
  const words = String(Object(error).message ?? error).slice(0, 400);
  const said = key ? words.replaceAll(key, "<key>") : words;
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  if (status !== undefined && status >= 400)
    return new LlmError(`${host} answered ${status}: ${said} ${REMEDIES[status] ?? ""}`.trim());
  return new LlmError(
    `No full reply came from ${host} (${said}). Check that the server is up and, for the page, that it allows this origin (CORS).`,
  );
}

export function openAiCompatible(endpoint: Endpoint): Llm {
  const provider = createOpenAICompatible({
    name: "endpoint",
    // Providers' documentation often shows the whole address, and that is what people paste.
    baseURL: endpoint.baseUrl.replace(/\/chat\/completions\/?$/, ""),
    apiKey: endpoint.key || undefined,
    fetch: plainFetch,
  });
  return {
    async complete(prompt, { signal, onText }) {
      let text = "";
      try {
        const { fullStream } = streamText({
          model: provider(endpoint.model),
          prompt,
          abortSignal: signal,
          onError: () => {},
        });
        for await (const part of fullStream) {
          if (part.type === "error") throw part.error;
          if (part.type !== "text-delta") continue;
          text += part.text;
          onText?.(text);
        }
      } catch (error) {
        signal?.throwIfAborted();
        throw explain(error, endpoint);
      }
      signal?.throwIfAborted();
      return text;
    },
  };
}
