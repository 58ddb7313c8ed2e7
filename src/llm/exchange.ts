import { z } from "zod/mini";
import type { Reply } from "./llm";

// What passed between Pathwise and an LLM. Workspaces store these: add only optional fields.

const count = z.int().check(z.minimum(0));

/** A stretch of a prompt that is one part of the context, and the lines of the source that it came from. */
const spanSchema = z.object({ part: z.string(), start: count, end: count, line: count, endLine: count });

export type PromptSpan = z.infer<typeof spanSchema>;

/** Something done to a reply on its way to a test, and the code that it concerns. */
const changeSchema = z.object({ note: z.string(), code: z.optional(z.string()) });

export type ReplyChange = z.infer<typeof changeSchema>;

export const exchangeSchema = z.object({
  /** Such as "Path 3, retry 1". No two exchanges of a suite share one. */
  title: z.string(),
  path: z.optional(count),
  prompt: z.string(),
  marks: z.array(spanSchema),
  reply: z.string(),
  reasoning: z.optional(z.string()),
  /** None until the reply is whole; both 0 where it was pasted. */
  tokens: z.optional(z.object({ input: count, output: count, isEstimate: z.optional(z.boolean()) })),
  changes: z.array(changeSchema),
  /** The tests as they were run, and what came of each. */
  tests: z.array(z.object({ code: z.string(), verdict: z.string(), isGood: z.boolean() })),
});

export type Exchange = z.infer<typeof exchangeSchema>;

/** An exchange that has its prompt, and nothing else yet. */
export function unsent(start: Pick<Exchange, "title" | "path" | "prompt" | "marks">): Exchange {
  return { ...start, reply: "", changes: [], tests: [] };
}

/** The exchange with as much of its reply as has come. */
export function answered(
  exchange: Exchange,
  { text, reasoning }: Pick<Reply, "text" | "reasoning">,
): Exchange {
  return { ...exchange, reply: text, reasoning: reasoning || undefined };
}
