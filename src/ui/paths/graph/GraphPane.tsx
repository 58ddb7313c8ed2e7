import { Explained } from "../../kit/controls/Explained";
import { FillButton } from "../../kit/panes/FillButton";
import { shownBugAtom } from "../bugs/state";
import { GraphLegend } from "./GraphLegend";
import { TwoGraphs } from "./TwoGraphs";
import "./graph.css";
import { Download, Ellipsis, List, Route, Split, Waypoints } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { baseName } from "../../../base/file-paths";
import { isLogic } from "../../../paths/criteria/names";
import { type Graph, likelyPart } from "../../../paths/graph/types";
import { isEdgesFile } from "../../../project/project";
import { useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { Menu, MenuHeading, MenuItem } from "../../kit/controls/Menu";
import { showError } from "../../kit/messages";
import { addBareGraph } from "../../workspace/files";
import { restrictionsAtom } from "../../workspace/restrictions";
import { currentWorkspace, updateWorkspace } from "../../workspace/workspace";
import { criterionAtom, focusAtom, highlightAtom, openFileAtom, splitAtom } from "../state/focus";
import { type Highlight, highlightOfCall } from "../state/highlight";
import { callProgressAtom } from "../stepping/state";
import type { GraphFormat } from "./export";
import { GraphCanvas } from "./GraphCanvas";
import { isTooLarge } from "./layout";
import { NodeList } from "./NodeList";

/** From this size on, a chosen path is shown alone unless the user asks for the rest. */
const LARGE_GRAPH = 25;

const SPLIT =
  "Draws “if a and b” as two decisions, one for a and one for b, so that each needs its own tests.";

function NoGraph({ isBare }: { isBare: boolean }): ReactNode {
  const { refusal, module } = useValue(focusAtom);
  if (refusal) return <Empty title={isBare ? "No graph yet" : "No graph for this function"}>{refusal}</Empty>;
  if (module?.problem)
    return <Empty title="The code cannot be read yet">Look at line {module.problem.line}.</Empty>;
  return (
    <Empty title="No function here">
      Paste or type a Python <code>def</code> into the source, or pick one of the examples.
    </Empty>
  );
}

function SplitButton(): ReactNode {
  const app = useApp();
  const split = useValue(splitAtom);
  const isForced = isLogic(useValue(criterionAtom));
  // Answers are given in the names of nodes, which splitting would change.
  const { hideAnswers } = useValue(restrictionsAtom);
  const whyFixed = isForced ? "A logic criterion always splits" : hideAnswers && "The exercise sets this";
  return (
    <Explained meaning={SPLIT}>
      <Button
        look="quiet"
        aria-pressed={split || isForced}
        disabled={Boolean(whyFixed)}
        title={whyFixed || undefined}
        onClick={() => updateWorkspace(app, { split: !split, selection: undefined })}
      >
        <Split /> <span className="graph-word">Split and/or</span>
      </Button>
    </Explained>
  );
}

const FORMATS: { format: GraphFormat; label: string; hint: string }[] = [
  { format: "svg", label: "SVG", hint: "A sharp picture, with the chosen path lit" },
  { format: "png", label: "PNG", hint: "The same, for slides" },
  { format: "dot", label: "DOT", hint: "Text for Graphviz" },
  { format: "mmd", label: "Mermaid", hint: "Text for Markdown pages" },
];

function GraphMenu({ highlight }: { highlight: Highlight }): ReactNode {
  const app = useApp();
  const { shownAnalysis, analysis } = useValue(focusAtom);
  const isLocked = useValue(restrictionsAtom, ({ lockedSource }) => lockedSource);
  const save = (format: GraphFormat): void => {
    const title = analysis?.focal.name ?? baseName(currentWorkspace(app).source).replace(/\.\w+$/, "");
    if (shownAnalysis)
      import("./export")
        .then(({ exportGraph }) => exportGraph(shownAnalysis.graph, title, format, highlight))
        .catch((error) => showError(app, error));
  };
  return (
    <Menu
      align="end"
      trigger={
        <IconButton label="Export or start a graph">
          <Ellipsis />
        </IconButton>
      }
    >
      {!isLocked && (
        <MenuItem
          icon={<Waypoints />}
          label="New bare graph"
          hint="Type its edges, with no code"
          onSelect={() => addBareGraph(app)}
        />
      )}
      {shownAnalysis && <MenuHeading>Export as</MenuHeading>}
      {shownAnalysis &&
        FORMATS.map(({ format, ...words }) => (
          <MenuItem key={format} icon={<Download />} {...words} onSelect={() => save(format)} />
        ))}
    </Menu>
  );
}

/** An unlikely edge is drawn once a call has taken it. The graph is laid out anew only when those edges change. */
function useShownPart(whole: Graph | undefined, ...taken: (Set<number> | undefined)[]): Graph | undefined {
  const ids = whole?.edges
    .filter(({ id, unlikely }) => unlikely && taken.some((edges) => edges?.has(id)))
    .map(({ id }) => id);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the ids count by their values
  return useMemo(() => whole && likelyPart(whole, new Set(ids)), [whole, `${ids}`]);
}

export function GraphPane(): ReactNode {
  const { shownAnalysis, analysis, refusal, isBehind, verdicts } = useValue(focusAtom);
  const selected = useValue(highlightAtom);
  const progress = useValue(callProgressAtom);
  const file = useValue(openFileAtom);
  const { counterexample, versions } = useValue(shownBugAtom);
  const [asList, setAsList] = useState(false);
  const [wantsRouteAlone, setWantsRouteAlone] = useState<boolean>();
  const whole = shownAnalysis?.graph;
  const isBare = isEdgesFile(file);
  const highlight = useMemo(
    () => (whole && progress ? highlightOfCall(whole, progress) : selected),
    [whole, progress, selected],
  );
  const graph = useShownPart(whole, verdicts?.takenEdges, highlight.edges);
  const routeAlone = wantsRouteAlone ?? (graph?.nodes.length ?? 0) > LARGE_GRAPH;
  // A requirement or a stepped call is shown alone only if the whole is too large: the first needs its
  // surroundings, and the second would be laid out anew at each step.
  const isAlone =
    graph && highlight.edges.size > 0 && (highlight.anchor === undefined ? routeAlone : isTooLarge(graph));
  const only = isAlone && !isBare ? highlight.edges : undefined;
  const marks = { verdicts, highlight };

  return (
    <section className="pane graph-pane" aria-label="Graph">
      <div className="pane-bar">
        <h2 className="graph-heading">Graph</h2>
        <GraphLegend />
        <span className="spacer" />
        {!isBare && <SplitButton />}
        {!isBare && (
          <Explained meaning="When a path or a test is chosen, hide the rest of the graph.">
            <Button look="quiet" aria-pressed={routeAlone} onClick={() => setWantsRouteAlone(!routeAlone)}>
              <Route /> <span className="graph-word">Path only</span>
            </Button>
          </Explained>
        )}
        <IconButton label="Show the graph as a list" aria-pressed={asList} onClick={() => setAsList(!asList)}>
          <List />
        </IconButton>
        <GraphMenu highlight={highlight} />
        <FillButton />
      </div>
      {counterexample && versions && (
        <TwoGraphs versions={versions} traces={counterexample.traces} asList={asList} />
      )}
      <div className="graph-body" data-behind={isBehind} hidden={versions !== undefined}>
        {!graph && <NoGraph isBare={isBare} />}
        {graph && asList && <NodeList graph={graph} {...marks} />}
        {graph && !asList && (
          <GraphCanvas key={`${file} ${analysis?.focal.name}`} graph={graph} only={only} {...marks} />
        )}
        {graph && isBehind && (
          <span className="badge caution graph-badge">
            {isBare ? `Last good graph. ${refusal}` : "Last good graph: the code has a syntax error"}
          </span>
        )}
      </div>
    </section>
  );
}
