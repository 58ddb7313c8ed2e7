import type { ElementDefinition } from "cytoscape";
import { useEffect, useMemo, useState } from "react";
import type { Graph } from "../../../paths/graph/types";
import { useApp } from "../../kit/app";
import { showError } from "../../kit/messages";
import { elementsOf } from "./elements";
import { isTooLarge, layOut, layOutCode } from "./layout";

const NONE: ElementDefinition[] = [];

/** A bare graph's elements come a moment after it, and the last ones stay until then. */
export function useElements(graph: Graph, only: Set<number> | undefined, room: number): ElementDefinition[] {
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
