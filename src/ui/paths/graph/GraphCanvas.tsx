import type { Core, ElementDefinition } from "cytoscape";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { rowsOf } from "../../../paths/graph/text";
import { edgesIn, type Graph } from "../../../paths/graph/types";
import { useApp, useValue } from "../../kit/app";
import { mountView } from "../../kit/canvas/mount";
import { OutOfView } from "../../kit/canvas/OutOfView";
import { syncElements } from "../../kit/canvas/sync-elements";
import { bringIntoView, fit, roomIn, showRoute, zoomBy } from "../../kit/canvas/viewport";
import { ZoomButtons } from "../../kit/canvas/ZoomButtons";
import { Empty } from "../../kit/controls/Empty";
import { showError } from "../../kit/messages";
import { isDarkAtom } from "../../kit/theme";
import { select } from "../../workspace/workspace";
import { isGraphDrawnAtom } from "../state/first-graph";
import type { Highlight } from "../state/highlight";
import { elementsOf, painted } from "./elements";
import { type GraphView, pickNode } from "./graph-view";
import { isTooLarge, layOut, layOutCode } from "./layout";
import { graphStyle } from "./style";

interface GraphCanvasProps extends GraphView {
  /** The edges to show, if not all. */
  only: Set<number> | undefined;
}

const NONE: ElementDefinition[] = [];

/** A bare graph's elements come a moment after it, and the last ones stay until then. */
function useElements(graph: Graph, only: Set<number> | undefined, room: number): ElementDefinition[] {
  const app = useApp();
  const [bare, setBare] = useState(NONE);
  const isDrawn = !isTooLarge(graph, only);
  useEffect(() => {
    if (!graph.names || !isDrawn) return;
    let isWanted = true;
    layOut(graph).then(
      (layout) => isWanted && setBare(elementsOf(graph, layout)),
      (error) => showError(app, error),
    );
    return () => {
      isWanted = false;
    };
  }, [graph, isDrawn]);
  const ofCode = useMemo(
    () => (isDrawn && !graph.names ? elementsOf(graph, layOutCode(graph, only, room)) : NONE),
    [graph, only, room, isDrawn],
  );
  return graph.names && isDrawn ? bare : ofCode;
}

function showChosen(view: Core, { anchor, departure, isRoute, nodes }: Highlight): void {
  const node = anchor ?? departure?.node;
  const lit = view.nodes(".lit").difference(".name").nodes();
  if (node !== undefined) bringIntoView(view, view.nodes(`#n${node}`));
  else if (isRoute) showRoute(view, lit, view.nodes(`#n${[...nodes].at(-1)}`));
  else bringIntoView(view, lit.slice(0, 1));
}

export function GraphCanvas({ graph, only, verdicts, highlight, isInert }: GraphCanvasProps): ReactNode {
  const app = useApp();
  const container = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<Core>();
  const [room, setRoom] = useState(Infinity);
  const elements = useElements(graph, only, room);
  /** Once the user has moved the view, an edit must not move it again. */
  const wasMoved = useRef(false);
  const dark = useValue(isDarkAtom);

  useEffect(() => {
    if (!container.current) return;
    const created = mountView(container.current, {
      minZoom: 0.03,
      onSteer: () => {
        wasMoved.current = true;
      },
      onResize: (resized) => {
        setRoom(roomIn(resized));
        if (!wasMoved.current) fit(resized);
      },
    });
    created.one("add", () => created.one("render", () => app.set(isGraphDrawnAtom, true)));
    setView(created);
    return () => created.destroy();
  }, []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the style reads the theme's tokens from the page
  useEffect(() => void view?.style(graphStyle()), [view, dark]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: another route is another picture
  useEffect(() => {
    wasMoved.current = false;
  }, [only === undefined]);

  useEffect(() => {
    if (!view) return;
    const setTitle = (title: string): void => container.current?.setAttribute("title", title);
    if (!isInert) {
      view.on("tap", ({ target }) => target === view && select(app, undefined));
      view.on("tap", "node", ({ target }) => pickNode(app, graph.nodes[target.data("index")]));
    }
    view.on("mouseover", "node", ({ target }) => {
      const node = graph.nodes[target.data("index")];
      setTitle(node && !graph.names ? rowsOf(node).join("\n") : "");
    });
    view.on("mouseout", "node", () => setTitle(""));
    return () => void view.off("tap mouseover mouseout");
  }, [view, graph, isInert]);

  useEffect(() => {
    if (view) syncElements(view, painted(elements, { graph, verdicts, highlight }));
  }, [view, elements, graph, verdicts, highlight]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: new elements may need more room
  useEffect(() => {
    if (view && !wasMoved.current) fit(view);
  }, [view, elements]);

  useEffect(() => {
    if (view && elements.length > 0) showChosen(view, highlight);
  }, [view, elements, highlight]);

  const move = (change: (view: Core) => void): void => {
    wasMoved.current = true;
    if (view) change(view);
  };
  return (
    <div className="graph-area">
      <div
        ref={container}
        className="graph-canvas"
        role="img"
        aria-label={`Control-flow graph with ${graph.nodes.length} nodes and ${edgesIn(graph).length} edges. The list view has the same content.`}
      />
      {isTooLarge(graph, only) && (
        <Empty title="This graph is too large to draw">
          {graph.names ? "Use" : "Choose a path to see it alone, or use"} the list view.
        </Empty>
      )}
      {view && <OutOfView view={view} onSteer={() => move(() => {})} />}
      <ZoomButtons
        fitLabel="Fit the whole graph"
        onZoom={(factor) => move((view) => zoomBy(view, factor))}
        onFit={() => move((view) => fit(view, true))}
      />
    </div>
  );
}
