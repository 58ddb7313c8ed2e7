/** Where an LLM is. It is a setting of this browser or this command, and never part of a workspace. */
export interface Endpoint {
  baseUrl: string;
  model: string;
  key: string;
}

export interface Llm {
  complete(
    prompt: string,
    options: { signal?: AbortSignal; onText?: (soFar: string) => void },
  ): Promise<string>;
}

/** Its message says what to do about it. */
export class LlmError extends Error {}

export function endpointProblem({ baseUrl, model }: Endpoint): string | undefined {
  if (!URL.canParse(baseUrl) || !/^https?:$/.test(new URL(baseUrl).protocol)) {
    return "The LLM's base URL must start with http:// or https://, as in https://api.openai.com/v1.";
  }
  return model.trim() ? undefined : "Name the model that the LLM's server should use.";
}
