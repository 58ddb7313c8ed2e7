import { addressProblem, type Endpoint, endpointProblem, type Llm, LlmError } from "./llm";

/** The SDK is large, so it loads on first use. */
export async function connectLlm(endpoint: Endpoint, onNote?: (note: string) => void): Promise<Llm> {
  const problem = endpointProblem(endpoint);
  if (problem) throw new LlmError(problem);
  return (await import("./streaming")).streamingLlm(endpoint, onNote);
}

/** The names of the models that can chat, as the provider lists them today. */
export async function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<string[]> {
  const problem = addressProblem(endpoint);
  if (problem) throw new LlmError(problem);
  return (await import("./catalogue")).fetchModels(endpoint, signal);
}
