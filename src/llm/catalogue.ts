import { z } from "zod/mini";
import { diagnose } from "./faults";
import { type Endpoint, LlmError } from "./llm";
import { PROVIDERS } from "./providers";
import { headersFor, rootOf, send, withQuery } from "./transport";

/** Anthropic and Gemini give their lists in small pages unless asked for more. */
const WHOLE_LIST = { anthropic: "?limit=1000", gemini: "?pageSize=1000", openai: "", compatible: "" };
/** OpenAI's list does not say what each model is for. */
const NOT_FOR_CHAT =
  /embed|whisper|tts|dall-e|image|audio|realtime|moderation|transcribe|sora|turbo-instruct|^(babbage|davinci)/;

const listSchema = z.union([
  // Ollama with no model gives null.
  z.object({ data: z.nullable(z.array(z.object({ id: z.string() }))) }),
  z.object({
    models: z.array(
      z.object({ name: z.string(), supportedGenerationMethods: z.optional(z.array(z.string())) }),
    ),
  }),
]);

export async function fetchModels(endpoint: Endpoint, signal?: AbortSignal): Promise<string[]> {
  const { speaks } = PROVIDERS[endpoint.provider];
  const url = `${rootOf(endpoint)}/models${WHOLE_LIST[speaks]}`;
  const response = await send(withQuery(url, endpoint), { headers: headersFor(endpoint), signal }).catch(
    async (failure) => {
      signal?.throwIfAborted();
      throw await diagnose(failure, endpoint, signal);
    },
  );
  const { data: list } = listSchema.safeParse(await response.json().catch(() => undefined));
  if (!list) throw new LlmError(`${url} is no list of models. Check the base URL, or type the model's name.`);
  const names =
    "data" in list
      ? (list.data ?? []).map(({ id }) => id)
      : list.models
          .filter((each) => each.supportedGenerationMethods?.includes("generateContent") ?? true)
          .map(({ name }) => name.replace(/^models\//, ""));
  const unfit = speaks === "openai" ? NOT_FOR_CHAT : /embed/;
  return [...new Set(names)].filter((name) => !unfit.test(name)).sort();
}
