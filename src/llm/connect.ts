import { type Endpoint, endpointProblem, type Llm, LlmError } from "./llm";

/** The SDK is large, so it loads on first use. */
export async function connectLlm(endpoint: Endpoint): Promise<Llm> {
  const problem = endpointProblem(endpoint);
  if (problem) throw new LlmError(problem);
  return (await import("./openai-compatible")).openAiCompatible(endpoint);
}
