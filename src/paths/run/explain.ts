import { listed } from "../../base/text/plurals";
import type { InfeasibleReason, Proof } from "../proof/proofs";
import { NO_EXCEPTION, type PathMismatch } from "./mismatch";
import type { RequirementVerdict } from "./requirements";
import type { TestVerdict } from "./verdicts";

/** Rising numbers, with each run of three or more as a range: `1–4, 7`. */
export function listNumbers(numbers: number[]): string {
  const runs: number[][] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.at(-1) === number - 1) run.push(number);
    else runs.push([number]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}–${run.at(-1)}` : run.join(", "))).join(", ");
}

/** What a test's calls of the focal function did, in a few words. */
export function describeWalks(verdict: TestVerdict): string {
  const { test, callsFocal, mayHaveFollowed, walks } = verdict;
  if (!mayHaveFollowed || (callsFocal && test.outcome === "timeout")) return describeJudged(verdict);
  if (!callsFocal) return "its calls could not be traced";
  return walks.every(({ end }) => end.kind === "unfinished")
    ? "its call was too long to judge to the end"
    : `${describeJudged(verdict)}; not every call could be judged`;
}

function describeJudged({ callsFocal, followed, meets, walks }: TestVerdict): string {
  if (!callsFocal) return "does not call this function";
  if (meets?.length) return `meets requirement${meets.length > 1 ? "s" : ""} ${listNumbers(meets)}`;
  if (!meets && followed.length > 0)
    return `followed path${followed.length > 1 ? "s" : ""} ${followed.join(", ")}`;
  const end = (walks.find((walk) => walk.end.kind === "exit") ?? walks[0])?.end;
  switch (end?.kind) {
    case "interrupted":
      return `interrupted by ${end.name} at line ${end.line}`;
    case "unfinished":
      return "never left the function";
    case "lost":
      return "could not be traced on this graph";
    default:
      return meets ? "meets no requirement" : "took a path that is not in the list";
  }
}

const listTests = (names: string[]): string => listed(names, 3);

/** Why a verdict is unknown. */
export function describeUnknown(tests: string[]): string {
  return `Not every call in ${listTests(tests)} could be judged, and one of them may do this. A small test of its own would settle it.`;
}

/** Which tests meet a requirement, and how. Nothing if none comes near. */
export function describeMeeting(verdict: RequirementVerdict): string | undefined {
  const { status, metBy, sideTripsBy, unjudgedIn, proofs } = verdict;
  if (status === "met")
    return proofs.length > 0
      ? `Toured with side trips by ${listTests(metBy)}. No test can tour it directly.`
      : `Met by ${listTests(metBy)}.`;
  if (status === "unknown") return describeUnknown(unjudgedIn);
  if (sideTripsBy.length > 0) return `Toured only with side trips, by ${listTests(sideTripsBy)}.`;
  return status === "infeasible" && proofs.length === 0 ? "A constant hides it from the outcome." : undefined;
}

export function describeStray({
  meantFor,
  mayBeRenumbered,
  line,
  wanted,
  taken,
  operands,
}: PathMismatch): string {
  const values = operands.map(([text, value]) => `${text} = ${value}`).join(", ");
  const instead = taken === NO_EXCEPTION ? taken : `it took ${taken}`;
  const parting = `the path needs ${wanted ?? "no exception"}, and ${instead}${values ? `, with ${values}` : ""}`;
  const stopped = `it got no further than line ${line}`;
  if (mayBeRenumbered)
    return `Its docstring says path ${meantFor.id}. As the paths are numbered now, ${taken === undefined ? stopped : `at line ${line} ${parting}`}.`;
  const meant = `Meant for ${meantFor.id > 0 ? `path ${meantFor.id}` : "another path"}, but`;
  return taken === undefined ? `${meant} ${stopped}.` : `${meant} left it at line ${line}: ${parting}.`;
}

/** Each contradiction of a proof, with the words that lead into it. */
export function casesOf({
  reasons,
  otherCases = [],
}: Proof): { lead: string; reasons: InfeasibleReason[] }[] {
  return [reasons, ...otherCases].map((each, index) => {
    const lead =
      each.length === 1 ? "This can never hold:" : `These cannot ${each.length === 2 ? "both" : "all"} hold:`;
    return { lead: index === 0 ? lead : `By another route, ${lead.toLowerCase()}`, reasons: each };
  });
}

/** What follows a reason's source text. */
export function qualifyReason({ kind }: InfeasibleReason): string {
  return kind === "survival" ? " raises nothing" : "";
}

export function describeAssumptions({ assumptions }: Proof): string | undefined {
  return assumptions.length > 0 ? `Assuming ${assumptions.join("; ")}.` : undefined;
}
