import type { Proof, Reason } from "./proofs";
import type { Stray, TestVerdict } from "./verdicts";

/** What a test's calls of the focal function did, in a few words. */
export function describeWalks({ callsFocal, followed, walks }: TestVerdict): string {
  if (!callsFocal) return "does not call this function";
  if (followed.length > 0) return `followed path${followed.length > 1 ? "s" : ""} ${followed.join(", ")}`;
  const [end] = walks
    .map((walk) => walk.end)
    .sort((a, b) => Number(b.kind === "exit") - Number(a.kind === "exit"));
  switch (end?.kind) {
    case "interrupted":
      return `interrupted by ${end.name} at line ${end.line}`;
    case "unfinished":
      return "never left the function";
    case "lost":
      return "could not be traced on this graph";
    default:
      return "took a path that is not in the list";
  }
}

export function describeStray({ meantFor, line, wanted, taken, operands }: Stray): string {
  const meant = `Meant for ${meantFor.id > 0 ? `path ${meantFor.id}` : "another path"}, but`;
  if (taken === undefined) return `${meant} it got no further than line ${line}.`;
  const values = operands.map(([text, value]) => `${text} = ${value}`).join(", ");
  return `${meant} left it at line ${line}: the path needs ${wanted ?? "no exception"}, and it took ${taken}${values ? `, with ${values}` : ""}.`;
}

/** The words that lead into a proof's reasons. */
export function introduceProof({ reasons }: Proof): string {
  if (reasons.length === 1) return "This can never hold:";
  return `These cannot ${reasons.length === 2 ? "both" : "all"} hold:`;
}

/** What follows a reason's source text. */
export function qualifyReason({ kind }: Reason): string {
  return kind === "survival" ? " raises nothing" : "";
}

export function describeAssumptions({ assumptions }: Proof): string | undefined {
  return assumptions.length > 0 ? `Assuming ${assumptions.join("; ")}.` : undefined;
}
