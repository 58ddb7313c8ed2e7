import { counted } from "../../base/text/plurals";
import type { Finding } from "./search";

export type Question = "bugs" | "comparison";

/** For a search that found nothing: what that means, with code between backticks. */
export function describeVerdict(
  { verdict, inputsTried, domain, obstacle }: Finding,
  question: Question,
): string {
  if (obstacle) return obstacle;
  if (verdict !== "proved")
    return `No ${question === "bugs" ? "bug" : "difference"} was found in ${counted(inputsTried, "input")}. That is no proof.`;
  return question === "bugs"
    ? `Z3 proved that it cannot crash, fail an assert or break a postcondition, for ${domain}.`
    : `Z3 proved that the two do the same, for ${domain}.`;
}
