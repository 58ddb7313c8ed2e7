import { type ReactNode, useMemo } from "react";
import type { Analysis } from "../../../paths/analysis";
import { likelyPart } from "../../../paths/graph/types";
import { walk } from "../../../paths/trace/walk";
import type { CallTrace } from "../../../runtime/protocol";
import type { BugReport } from "../bugs/state";
import { highlightOfCall } from "../state/highlight";
import { GraphCanvas } from "./GraphCanvas";
import { NodeList } from "./NodeList";

/** Two larger graphs do not fit side by side, so of each only the path is drawn. */
const MOST_NODES = 12;

function Version({
  title,
  analysis,
  trace,
  asList,
}: {
  title: string;
  analysis: Analysis;
  trace: CallTrace | undefined;
  asList: boolean;
}): ReactNode {
  const { graph, highlight } = useMemo(() => {
    const edges = trace ? walk(analysis.graph, trace).edges : [];
    return {
      graph: likelyPart(analysis.graph, new Set(edges)),
      highlight: highlightOfCall(analysis.graph, { edges }),
    };
  }, [analysis, trace]);
  const only = graph.nodes.length > MOST_NODES && highlight.edges.size > 0 ? highlight.edges : undefined;
  const view = { graph, highlight, verdicts: undefined, isInert: true };
  return (
    <section className="pane" aria-label={`The path in ${title}`}>
      <h3 className="clipped">{title}</h3>
      <div className="graph-body">
        {asList ? <NodeList {...view} /> : <GraphCanvas {...view} only={only} />}
      </div>
    </section>
  );
}

/** The path that one input takes in each of two versions. */
export function TwoGraphs({
  versions,
  traces,
  asList,
}: {
  versions: NonNullable<BugReport["versions"]>;
  traces: CallTrace[];
  asList: boolean;
}): ReactNode {
  return (
    <div className="two-graphs">
      <Version {...versions.old} trace={traces[0]} asList={asList} />
      <Version {...versions.new} trace={traces[1]} asList={asList} />
    </div>
  );
}
