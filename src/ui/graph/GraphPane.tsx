import "./graph.css";
import { List, Route, Split } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Empty } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import { useFocus } from "../state/focus";
import { updateWorkspace, useWorkspace } from "../state/workspace";
import { GraphCanvas } from "./GraphCanvas";
import { NodeList } from "./NodeList";

/** From this size on, a chosen path is shown alone unless the user asks for the rest. */
const LARGE_GRAPH = 25;

function NoGraph(): ReactNode {
  const { refusal, module } = useFocus();
  if (refusal) return <Empty title="No graph for this function">{refusal}</Empty>;
  if (module?.problem)
    return <Empty title="The code cannot be read yet">Look at line {module.problem.line}.</Empty>;
  return (
    <Empty title="No function here">
      Paste or type a Python <code>def</code> into the source, or pick one of the examples.
    </Empty>
  );
}

export function GraphPane(): ReactNode {
  const { analysis, isBehind, verdicts, highlight } = useFocus();
  const split = useWorkspace(({ workspace }) => workspace.split);
  const file = useWorkspace(({ workspace, opening }) => `${opening} ${workspace.source}`);
  const [asList, setAsList] = useState(false);
  const [wantsRouteAlone, setWantsRouteAlone] = useState<boolean>();
  const routeAlone = wantsRouteAlone ?? (analysis?.graph.nodes.length ?? 0) > LARGE_GRAPH;

  return (
    <section className="pane graph-pane" aria-label="Graph">
      <div className="pane-bar">
        <h2>Graph</h2>
        <span className="spacer" />
        <button
          type="button"
          className="button quiet"
          aria-pressed={split}
          title="Make a decision of each operand of and, or and if-else"
          onClick={() => updateWorkspace({ split: !split, selection: undefined })}
        >
          <Split /> Split and/or
        </button>
        <button
          type="button"
          className="button quiet"
          aria-pressed={routeAlone}
          title="When a path or a test is chosen, hide the rest of the graph"
          onClick={() => setWantsRouteAlone(!routeAlone)}
        >
          <Route /> Path only
        </button>
        <IconButton label="Show the graph as a list" aria-pressed={asList} onClick={() => setAsList(!asList)}>
          <List />
        </IconButton>
      </div>
      <div className="graph-body" data-behind={isBehind}>
        {!analysis && <NoGraph />}
        {analysis && asList && <NodeList graph={analysis.graph} verdicts={verdicts} highlight={highlight} />}
        {analysis && !asList && (
          <GraphCanvas
            key={`${file} ${analysis.focal.name}`}
            graph={analysis.graph}
            only={routeAlone && highlight.isRoute ? highlight.edges : undefined}
            verdicts={verdicts}
            highlight={highlight}
          />
        )}
        {analysis && isBehind && (
          <span className="badge caution graph-badge">Last good graph: the code has a syntax error</span>
        )}
      </div>
    </section>
  );
}
