import { type Result, resultFor } from "../../../base/results";
import type { Mutant } from "../../../paths/mutation/mutants";
import type { MutantVerdict } from "../../../paths/mutation/run";
import { filesDigest, type Workspace } from "../../../workspace/schema";
import { atomPer, shallowAtom } from "../../kit/atoms";
import { openCountAtom, workspaceAtom } from "../../workspace/workspace";
import { focusAtom, lastSelectionAtom, sourceDigest } from "../state/focus";

interface MutantReport {
  verdicts: MutantVerdict[];
  total: number;
  /** The keys of those that survived the run before. */
  lastSurvivors: string[];
}

/** Their inputs are all the files. mutating.ts writes them. */
export const reportsAtom = atomPer<Result<MutantReport>[]>(openCountAtom, () => []);

/** A mutant is an edit of one exact text, so each text of a function has a report of its own. */
export function reportSubject(workspace: Workspace, focal: string): string {
  return `${sourceDigest(workspace)} ${focal}`;
}

/** Why the search found no test, by the mutant's whole text, so that an edit of the source leaves it behind. */
export const missesAtom = atomPer<Record<string, string>>(openCountAtom, () => ({}));

/** A mutant's key. */
export const pickedMutantAtom = atomPer<string | undefined>(lastSelectionAtom, () => undefined);

export const showsSurvivorsAtom = atomPer(openCountAtom, () => true);

/** The report on the function on screen. */
export const reportAtom = shallowAtom((get): { value?: MutantReport; isStale?: boolean } => {
  const reports = get(reportsAtom);
  if (reports.length === 0) return {};
  const [workspace, focal] = [get(workspaceAtom), get(focusAtom).analysis?.focal.name ?? ""];
  return resultFor(reports, reportSubject(workspace, focal), filesDigest(workspace.files)) ?? {};
});

/** A mutant's `before` or `after` in three: up to the change, the change, and the rest. */
export function splitChange(code: string, [head, tail]: Mutant["margins"]): [string, string, string] {
  return [code.slice(0, head), code.slice(head, code.length - tail), code.slice(code.length - tail)];
}
