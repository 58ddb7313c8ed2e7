import { describeProject } from "../../judge/project";
import { runTests } from "../../judge/run";
import { revisionOf, type Workspace } from "../../workspace/schema";
import { onlyWhatIsNeeded, withoutStaleResults } from "../../workspace/sharing";
import { useFocus } from "../state/focus";
import { parse } from "../state/parser";
import { sandbox } from "../state/python";
import { currentWorkspace, testsPathOf } from "../state/workspace";

export function wholeWorkspace(): Workspace {
  return withoutStaleResults({ ...currentWorkspace(), function: useFocus.getState().analysis?.focal.name });
}

/** Leaving code out moves lines, so the results are made anew. A sender's code is never run for that. */
export async function narrowedWorkspace(signal: AbortSignal): Promise<Workspace> {
  const whole = wholeWorkspace();
  const narrowed = onlyWhatIsNeeded(parse, whole);
  if (narrowed.results || !whole.results || whole.results.fromSender) return narrowed;
  const { files, source } = narrowed;
  const run = await runTests(sandbox, describeProject(files, source), testsPathOf(narrowed), { signal });
  return { ...narrowed, results: { source, revision: revisionOf(files), run } };
}
