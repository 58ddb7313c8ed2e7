import { atom } from "jotai/vanilla";
import { digest } from "../../../base/digest";
import { type Result, resultFor } from "../../../base/results";
import type { Analysis } from "../../../paths/analysis";
import type { Finding } from "../../../paths/bugs/search";
import { filesDigest, type Workspace } from "../../../workspace/schema";
import { atomPer, shallowAtom } from "../../kit/atoms";
import { highlightDecorations } from "../../kit/editor/decorations";
import { openCountAtom, testsPathOf, workspaceAtom } from "../../workspace/workspace";
import type { Overlay } from "../source/overlays";
import { focusAtom, lastSelectionAtom } from "../state/focus";
import { tabAtom } from "../state/panes";

export interface BugReport extends Finding {
  /** Of a comparison: each version, with what the page calls it. */
  versions?: Record<"old" | "new", { title: string; analysis: Analysis }>;
}

/** searching.ts writes them. */
export const bugReportsAtom = atomPer<Result<BugReport>[]>(openCountAtom, () => []);

/** A search does not run the test file, so its report outlasts an edit there. */
export function aboutOf(
  workspace: Workspace,
  { focal, contract }: Analysis,
): Omit<Result<BugReport>, "value"> {
  const files = workspace.files.filter(({ path }) => path !== testsPathOf(workspace));
  return {
    subject: `${workspace.source} ${focal.name}`,
    inputs: filesDigest(files) + digest(JSON.stringify(contract)),
  };
}

/** The report on the function on screen. */
export const bugReportAtom = shallowAtom((get): { value?: BugReport; isStale?: boolean } => {
  const reports = get(bugReportsAtom);
  const analysis = reports.length > 0 ? get(focusAtom).analysis : undefined;
  const about = analysis && aboutOf(get(workspaceAtom), analysis);
  return (about && resultFor(reports, about.subject, about.inputs)) ?? {};
});

/** The place of a counterexample in the report. It gives way when the user selects something else. */
export const pickedBugAtom = atomPer<number | undefined>(lastSelectionAtom, () => undefined);

/** The counterexample that the other panes show, with its report. */
export const shownBugAtom = shallowAtom((get) => {
  const { value: report, isStale } = get(bugReportAtom);
  const counterexample =
    get(tabAtom) === "bugs" && !isStale ? report?.counterexamples[get(pickedBugAtom) ?? -1] : undefined;
  return { counterexample, versions: counterexample && report?.versions };
});

export const bugOverlayAtom = atom((get): Overlay => {
  const line = get(shownBugAtom).counterexample?.line;
  return { decorations: line ? highlightDecorations({ lines: [line] }) : [] };
});

/** By the focal function's name, the function that it is compared with. With none, it is its own earlier version. */
export const rivalsAtom = atomPer<Record<string, string>>(openCountAtom, () => ({}));
export const resultsOnlyAtom = atom(false);
