import type { ReactNode } from "react";
import { pathPrompt } from "../../generate/prompt";
import { describeProject } from "../../judge/project";
import { Empty } from "../controls/Empty";
import { useFocus } from "../state/focus";
import { useExchanges } from "../state/generating";
import { useWorkspace } from "../state/workspace";

/** What was sent and what came back, or, before that, what would be sent for the chosen path. */
export function PromptView(): ReactNode {
  const exchanges = useExchanges((job) => job.exchanges);
  const { module, analysis, isBehind, highlight } = useFocus();
  const moduleName = useWorkspace(
    ({ workspace }) => describeProject(workspace.files, workspace.source).module,
  );
  const path = analysis?.paths.find(({ id }) => highlight.paths.has(id)) ?? analysis?.paths[0];
  if (exchanges.length > 0) {
    return exchanges.map(({ path, prompt, reply }) => (
      <article key={path} className="transcript">
        <h3>Prompt for path {path}</h3>
        <pre>{prompt}</pre>
        <h3>Reply</h3>
        <pre>{reply || "…"}</pre>
      </article>
    ));
  }
  if (!module || !analysis || !path || isBehind)
    return <Empty title="No prompt yet">Each path of a function has one.</Empty>;
  return (
    <article className="transcript">
      <h3>What an LLM would be asked for path {path.id}</h3>
      <p className="aside">Nothing has been sent. To use an LLM, choose it beside Generate tests.</p>
      <pre>{pathPrompt({ module, moduleName, focal: analysis.focal }, path, [])}</pre>
    </article>
  );
}
