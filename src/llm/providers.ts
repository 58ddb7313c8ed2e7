export interface Provider {
  title: string;
  /** The wire format. */
  speaks: "openai" | "anthropic" | "gemini" | "compatible";
  /** Empty where only the user can know it. */
  baseUrl: string;
  /** It is somebody else's service, and takes a key. */
  isHosted: boolean;
  /** The fields of a request that ask it not to store the prompt, where it has any. */
  noStore?: Record<string, unknown>;
  /** It costs nothing and never cuts a prompt, so its count of tokens, which comes last, need not be waited for. */
  needsNoCount?: boolean;
  /** Remedies: how to start it, how to let a page in, and how to give it a longer context. */
  toStart?: string;
  toAllow?: (origin: string) => string;
  toLengthen?: string;
}

const TABLE = {
  openai: {
    title: "OpenAI",
    speaks: "openai",
    baseUrl: "https://api.openai.com/v1",
    isHosted: true,
    noStore: { store: false },
  },
  anthropic: {
    title: "Anthropic",
    speaks: "anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    isHosted: true,
  },
  gemini: {
    title: "Gemini",
    speaks: "gemini",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    isHosted: true,
    noStore: { store: false },
  },
  openrouter: {
    title: "OpenRouter",
    speaks: "compatible",
    baseUrl: "https://openrouter.ai/api/v1",
    isHosted: true,
    noStore: { provider: { data_collection: "deny" } },
  },
  ollama: {
    title: "Ollama",
    speaks: "compatible",
    baseUrl: "http://localhost:11434/v1",
    isHosted: false,
    toStart: "Start it with `ollama serve`",
    toAllow: (origin) => `Restart Ollama with OLLAMA_ORIGINS=${origin}.`,
    toLengthen: "Restart Ollama with a larger OLLAMA_CONTEXT_LENGTH",
  },
  "lm-studio": {
    title: "LM Studio",
    speaks: "compatible",
    baseUrl: "http://localhost:1234/v1",
    isHosted: false,
    toStart: "Start the server in LM Studio's Developer tab",
    toAllow: () => "Switch on Enable CORS in LM Studio's server settings.",
    toLengthen: "Load the model with a larger context length",
  },
  "llama.cpp": {
    title: "llama.cpp",
    speaks: "compatible",
    baseUrl: "http://localhost:8080/v1",
    isHosted: false,
    needsNoCount: true,
    toStart: "Start it with `llama-server -m MODEL.gguf`",
    toLengthen: "Restart llama-server with a larger --ctx-size",
  },
  "openai-compatible": {
    title: "OpenAI-compatible server",
    speaks: "compatible",
    baseUrl: "",
    isHosted: false,
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof TABLE;
export const PROVIDERS: Record<ProviderName, Provider> = TABLE;
export const PROVIDER_NAMES = Object.keys(TABLE) as ProviderName[];

const OTHER_NAMES: Record<string, ProviderName> = { google: "gemini", compatible: "openai-compatible" };

/** Forgives case and punctuation, so `LMStudio` and `llama-cpp` will do. */
export function findProvider(name: string): ProviderName | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");
  const other = Object.entries(OTHER_NAMES).find(([each]) => each === plain(name));
  return other?.[1] ?? PROVIDER_NAMES.find((each) => plain(each) === plain(name));
}
