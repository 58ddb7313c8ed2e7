import { type Atom, atom } from "jotai/vanilla";
import type { Graph } from "../../../paths/graph/types";
import { currentLineDecoration, highlightDecorations } from "../../kit/editor/decorations";
import type { Decoration } from "../../kit/editor/monaco";
import { joinOverlays, type Overlay } from "../source/overlays";
import { focusAtom } from "../state/focus";
import { type CallProgress, linesOf } from "../state/highlight";
import { callProgressAtom } from "./state";

/** The lines that a call has run so far, and the one at which it stands. */
function callDecorations(graph: Graph, { edges, line }: CallProgress): Decoration[] {
  const visited = [0, ...edges.map((id) => graph.edges[id]?.to ?? 0)].map(
    (id) => graph.nodes[id]?.statements ?? [],
  );
  const ahead = visited.pop() ?? [];
  const reached = ahead.findLastIndex(
    (each) => line === undefined || (each.line <= line && line <= each.endLine),
  );
  const lit = highlightDecorations({ lines: linesOf([...visited.flat(), ...ahead.slice(0, reached + 1)]) });
  return line === undefined ? lit : [...lit, currentLineDecoration(line)];
}

/** Shows the call that is being stepped through, and the given overlays only while there is none. */
export function steppingOr(...others: Atom<Overlay>[]): Atom<Overlay> {
  const otherwiseAtom = joinOverlays(others);
  return atom((get) => {
    const progress = get(callProgressAtom);
    const graph = progress && get(focusAtom).analysis?.graph;
    return graph ? { decorations: callDecorations(graph, progress) } : get(otherwiseAtom);
  });
}
