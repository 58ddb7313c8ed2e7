import { CannotRun } from "../../judge/run";
import type { Analysis } from "../../paths/analysis";
import type { Focus } from "../state/focus";

export function requireAnalysis({ analysis, refusal, isBehind }: Focus): Analysis {
  if (analysis && !isBehind) return analysis;
  throw new CannotRun(refusal ?? "There is no function to run. Paste or type a def into the source.");
}
