import { runTests } from "../../../paths/run/run";
import { projectOfWorkspace } from "../../../workspace/project";
import { filesDigest, type Results, type Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { focusAtom, freshResultsAtom } from "../../paths/state/focus";
import { currentWorkspace, testsPathOf, textOf } from "../../workspace/workspace";

/** All that a link may hold without being asked: of the results, only the open file's, and only if fresh. */
export function wholeWorkspace(app: App): Workspace {
  const { otherResults: _, transcripts: __, baselines: ___, ...workspace } = currentWorkspace(app);
  const fresh = app.get(freshResultsAtom);
  return {
    ...workspace,
    function: app.get(focusAtom).analysis?.focal.name,
    results: fresh && { ...fresh, inputs: undefined },
  };
}

/** Results from the link's own files, so that they quote no other, and are what its reader would get. */
export async function resultsFor(
  app: App,
  shared: Workspace,
  whole: Workspace,
  signal: AbortSignal,
): Promise<Results> {
  const { files, source } = shared;
  const run = await runTests(app.sandbox, projectOfWorkspace(shared), testsPathOf(shared), { signal });
  const proofs = textOf(shared, source) === textOf(whole, source) ? whole.results?.proofs : undefined;
  return { source, revision: filesDigest(files), run, proofs };
}
