interface StrategyTraits {
  hint: string;
  /** Whether the prompts hold the five parts of context, or the focal function alone. */
  extent: "context" | "function";
  /** Whether there is a prompt for each of Pathwise's paths. */
  isByPath: boolean;
}

/** The strategies of the SymPrompt paper, and then `repair`, which is ours. */
export const RECIPES = {
  baseline: { hint: "The function alone, in one prompt", extent: "function", isByPath: false },
  intent: { hint: "The LLM describes the function, then tests it", extent: "function", isByPath: false },
  context: { hint: "The function and its context, in one prompt", extent: "context", isByPath: false },
  constraints: { hint: "A prompt for each path, without context", extent: "function", isByPath: true },
  symprompt: { hint: "A prompt for each path, with context", extent: "context", isByPath: true },
  described: { hint: "The LLM describes the paths, then tests each", extent: "context", isByPath: false },
  repair: { hint: "As symprompt, and each failure goes back to the LLM", extent: "context", isByPath: true },
} satisfies Record<string, StrategyTraits>;

export type Strategy = keyof typeof RECIPES;
export const STRATEGIES = Object.keys(RECIPES) as Strategy[];
export const DEFAULT_STRATEGY: Strategy = "repair";

export const NOT_ASKED = "Each path has a test from the LLM that still passes, so it was not asked again.";
