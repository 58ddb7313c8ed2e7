import { runTests } from "../../../paths/run/run";
import { describeProject } from "../../../project/project";
import { withoutStaleResults } from "../../../workspace/links/sharing";
import { filesDigest, type Results, type Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { focusAtom } from "../../paths/state/focus";
import { currentWorkspace, testsPathOf, textOf } from "../../workspace/workspace";

export function wholeWorkspace(app: App): Workspace {
  const workspace = currentWorkspace(app);
  const focal = app.get(focusAtom).analysis?.focal.name;
  const isOfOther = workspace.results?.source !== workspace.source;
  return withoutStaleResults({ ...workspace, function: focal, ...(isOfOther && { results: undefined }) });
}

/** Results from the link's own files, so that they quote no other, and are what its reader would get. */
export async function resultsFor(
  app: App,
  shared: Workspace,
  whole: Workspace,
  signal: AbortSignal,
): Promise<Results> {
  const { files, source } = shared;
  const run = await runTests(app.sandbox, describeProject(files, source), testsPathOf(shared), { signal });
  const proofs = textOf(shared, source) === textOf(whole, source) ? whole.results?.proofs : undefined;
  return { source, revision: filesDigest(files), run, proofs };
}
