import type { ReactNode } from "react";
import { rowsOf } from "../../../paths/graph/text";
import { at, nodeName, nodesIn } from "../../../paths/graph/types";
import { useApp } from "../../kit/app";
import { RowNumber } from "../../kit/controls/Button";
import { Row } from "../../kit/controls/Row";
import { type GraphView, nodeStates, pickNode } from "./graph-view";

const STATE_WORDS = { covered: "covered", partial: "partly covered", missed: "missed" };

/** The graph for the keyboard and for screen readers. */
export function NodeList({ graph, verdicts, highlight, isInert }: GraphView): ReactNode {
  const app = useApp();
  const states = verdicts && nodeStates(graph, verdicts);
  return (
    <div className="scroll">
      <ol aria-label="Nodes">
        {nodesIn(graph).map((node) => {
          const state = states?.[node.id];
          const facts = [
            node.statements[0] && `line ${node.statements[0].line}`,
            graph.names && node.id === 0 && "start",
            node.exit && (graph.names ? "end" : `exit by ${node.exit}`),
            highlight.current === node.id && "the call is here",
            node.unreachable && "unreachable",
            state && STATE_WORDS[state],
          ];
          return (
            <Row key={node.id} state={highlight.nodes.has(node.id) ? "related" : undefined}>
              <RowNumber noun="Node" onClick={() => isInert || pickNode(app, node)}>
                {nodeName(graph, node.id)}
              </RowNumber>
              <div className="row-body">
                {!graph.names && <pre>{rowsOf(node).join("\n")}</pre>}
                <small>{facts.filter(Boolean).join(", ")}</small>
                {at(graph.outgoing, node.id).map(({ id, to, label }) => (
                  <small key={id}>
                    {label ? `${label}: to` : "to"} node {nodeName(graph, to)}
                    {verdicts && !verdicts.takenEdges.has(id) && " (never taken)"}
                  </small>
                ))}
              </div>
            </Row>
          );
        })}
      </ol>
    </div>
  );
}
