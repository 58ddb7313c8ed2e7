import { CONTEXT_PARTS } from "../../paths/context";

/** From 1, as the prompt and the source both show it. */
export function numberOfPart(part: string): number {
  return (CONTEXT_PARTS as readonly string[]).indexOf(part) + 1;
}
