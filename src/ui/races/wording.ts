import type { Trace } from "../../races/oracle/trace";
import type { Layer } from "../../races/oracle/verdict";
import type { Family } from "../../races/scenarios/scenario";

export const FAMILY_WORDS: Record<Family, { name: string; meaning: string }> = {
  legal: { name: "Legal", meaning: "Every event is enabled, and they lead deep into the net's states." },
  "near-legal": { name: "Near-legal", meaning: "The last event breaks one condition, and must be refused." },
  "partial-order": { name: "Partial order", meaning: "Events that no cause orders may come in any order." },
};

export const LAYER_NAMES: Record<Layer, string> = {
  outcome: "Wrong outcome",
  invariant: "Broken invariant",
  liveness: "No progress",
};

/** What a concretization error is put down to. Only a test that an LLM wrote says what it expects. */
export function culpritOf(trace: Trace): string {
  return trace.some(({ kind }) => kind === "expect") ? "test" : "adapter";
}
