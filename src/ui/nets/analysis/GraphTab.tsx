import type { Core } from "cytoscape";
import { List } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { counted } from "../../../base/text/plurals";
import { describeMarking } from "../../../nets/marking";
import { describeStep } from "../../../nets/net";
import { runTo, type ReachabilityGraph as StateGraph } from "../../../nets/search/state-space";
import { type App, useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { Row } from "../../kit/controls/Row";
import { showError } from "../../kit/messages";
import { Diagram } from "../canvas/Diagram";
import { classesOf } from "../canvas/sync";
import type { Scene } from "../drawing/figures";
import { arrangeInWorker } from "../layout/arrange";
import { sameStep } from "../play/timeline";
import { stateSpaceAtom } from "../state/analysis";
import { playbackAtom } from "../state/playback";
import { loadRun } from "../state/playing";
import { AnalyseButton } from "./controls";
import { linkId, stateLayoutGraph, stateScene } from "./state-scene";

interface GraphProps {
  graph: StateGraph;
  /** The states that the run on show has been through. The last is the current one. */
  trail: number[];
}

/** A larger graph is too tangled to read, so it is listed unless the user asks to see it. */
const MAX_LEGIBLE_STATES = 100;

function loadState(app: App, graph: StateGraph, state: number): void {
  const steps = runTo(graph, state);
  loadRun(app, { name: "From the graph", steps }, steps.length);
}

function useTrail(graph: StateGraph): number[] {
  const { firings, timeline, moment } = useValue(playbackAtom);
  return useMemo(() => {
    const trail = [0];
    for (const { step } of firings.slice(0, timeline.step)) {
      const next = graph.edges.find((edge) => edge.from === trail.at(-1) && sameStep(step, edge.step));
      if (!next) {
        const marking = moment && describeMarking(moment.checked, moment.marking);
        return [graph.states.findIndex((state) => state.marking === marking)];
      }
      trail.push(next.to);
    }
    return trail;
  }, [graph, firings, timeline, moment]);
}

function StateDiagram({ graph, trail }: GraphProps): ReactNode {
  const app = useApp();
  const [scene, setScene] = useState<Scene>();
  useEffect(() => {
    const layout = new AbortController();
    arrangeInWorker(stateLayoutGraph(graph), layout.signal).then(
      (arrangement) => setScene(stateScene(graph, arrangement)),
      (error) => layout.signal.aborted || showError(app, error),
    );
    return () => layout.abort();
  }, [graph]);
  const onReady = useCallback(
    (view: Core) => void view.on("tap", "node", ({ target }) => loadState(app, graph, Number(target.id()))),
    [graph],
  );
  const classes = useMemo(
    () =>
      classesOf({
        initial: ["0"],
        dead: graph.states.flatMap(({ dead }, state) => (dead ? String(state) : [])),
        fired: trail.slice(1).map((state, index) => linkId(trail[index] ?? 0, state)),
        selected: trail.slice(-1).map(String),
      }),
    [graph, trail],
  );
  if (!scene) return <p className="empty">Laying out {counted(graph.states.length, "state")}…</p>;
  const label = `Reachability graph with ${counted(graph.states.length, "state")}. The list view has the same content.`;
  const titleOf = (id: string): string | undefined => graph.states[Number(id)]?.marking;
  return (
    <Diagram
      label={label}
      scene={scene}
      classes={classes}
      fitKey={scene}
      titleOf={titleOf}
      onReady={onReady}
    />
  );
}

function StateList({ graph, trail }: GraphProps): ReactNode {
  const app = useApp();
  return (
    <div className="scroll">
      <ol aria-label="States">
        {[...graph.states.entries()].map(([state, { marking, dead }]) => (
          <Row key={state} state={state === trail.at(-1) ? "selected" : undefined}>
            <button
              type="button"
              className="row-pick number"
              aria-label={`State ${state}`}
              onClick={() => loadState(app, graph, state)}
            >
              {state}
            </button>
            <div className="row-body">
              <pre>{marking}</pre>
              <small>
                {dead && "Deadlock"}
                {graph.edges
                  .flatMap(({ from, to, step }) => (from === state ? `${describeStep(step)} to ${to}` : []))
                  .join(", ")}
              </small>
            </div>
          </Row>
        ))}
      </ol>
    </div>
  );
}

function Graph({ graph }: { graph: StateGraph }): ReactNode {
  const [asList, setAsList] = useState(graph.states.length > MAX_LEGIBLE_STATES);
  const trail = useTrail(graph);
  return (
    <>
      <div className="net-subbar">
        <span className="aside">
          {counted(graph.states.length, "state")}. Click one to load its marking.
          {asList || " The initial one has a thick border, and a deadlock a double one."}
        </span>
        <span className="spacer" />
        <IconButton
          label="Show the states as a list"
          aria-pressed={asList}
          onClick={() => setAsList(!asList)}
        >
          <List />
        </IconButton>
      </div>
      <div className="graph-body">
        {asList ? <StateList graph={graph} trail={trail} /> : <StateDiagram graph={graph} trail={trail} />}
      </div>
    </>
  );
}

export function GraphTab(): ReactNode {
  const space = useValue(stateSpaceAtom);
  if (space?.graph) return <Graph graph={space.graph} />;
  if (space?.unbounded)
    return (
      <Empty title="The graph has no end">
        The Analysis tab shows the loop that makes the net unbounded.
      </Empty>
    );
  if (space && !space.complete)
    return (
      <Empty title="The search is incomplete">
        A graph is drawn only when all its states are known. The Analysis tab says why they are not.
      </Empty>
    );
  if (space)
    return (
      <Empty title="The graph is too large to draw">
        The search found {counted(space.states, "state")}. Take tokens away for a smaller one, or see the
        Analysis tab.
      </Empty>
    );
  return (
    <Empty title="No graph yet">
      Analyse the net to draw the markings that it can reach.
      <span className="net-buttons net-invitation">
        <AnalyseButton />
      </span>
    </Empty>
  );
}
