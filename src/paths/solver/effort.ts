import type { Requests } from "../../runtime/protocol";
import type { Analysis } from "../analysis";

/** Well above what the usual work takes, so that a slow or a busy machine does all of it too. */
export const DEFAULT_BUDGET_SECONDS = 15;

/** How much a search may do. Its work is counted, so the same seed gives the same result on any machine. */
export interface SearchLimits {
  /** For each function. They only cut the search short. */
  seconds: number;
  /** How many times the usual work. */
  effort?: number;
  seed: number;
}

/** Each search's usual work, in the units of `effort.py`, and how many inputs in a row may bring nothing new. */
const USUAL = {
  first: { work: 700_000, stallLimit: 2500 },
  second: { work: 1_500_000, stallLimit: 10_000 },
  telling: { work: 900_000, stallLimit: 0 },
  kill: { work: 1_500_000, stallLimit: 2500 },
  hunt: { work: 1_000_000, stallLimit: 6000 },
};

export function workFor(
  search: keyof typeof USUAL,
  { effort = 1 }: SearchLimits,
): Pick<Requests["solve"], "work" | "stallLimit"> {
  return { work: USUAL[search].work * effort, stallLimit: Math.ceil(USUAL[search].stallLimit * effort) };
}

/** A test of what the code does today is written whether or not it keeps its promises. */
export function assumptionsOnly({ contract }: Analysis): Analysis["contract"] {
  return { assume: contract.assume, ensure: [] };
}

export function describeCut({ seconds }: SearchLimits): string {
  return `The time limit of ${seconds} s cut the search short, so another run may find something else.`;
}
