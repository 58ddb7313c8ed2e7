import type { EdgeList } from "../bare/read";
import { depthFirstOrder, nodesBefore, nodesThatCanExit } from "./reach";
import { at, type Edge, edgesByNode, type Graph, type GraphNode, GraphTooLarge, type Loop } from "./types";

const MAX_EDGES = 5000;
/** Loops that lie in one another hold the same nodes many times over. */
const MAX_NODES_IN_LOOPS = 200_000;

function connect(names: string[], list: EdgeList["edges"]): Pick<Graph, "edges" | "outgoing"> {
  const ids = new Map(names.map((name, id) => [name, id]));
  const edges = list.map(
    ({ from, to }, id): Edge => ({ id, from: ids.get(from) ?? 0, to: ids.get(to) ?? 0, kind: "next" }),
  );
  return { edges, outgoing: edgesByNode(names.length, edges, "from") };
}

/** With nodes in depth-first order, each cycle belongs to the loop of its first node. Marks the edges too. */
function findLoops(shape: Pick<Graph, "edges" | "outgoing">): Loop[] {
  const turning = shape.edges.filter(({ from, to }) => to <= from);
  for (const edge of turning) edge.back = true;
  let held = 0;
  return [...new Set(turning.map(({ to }) => to))].map((header) => {
    const isBelow = ({ from, to }: Edge): boolean => from >= header && to >= header;
    const returning = nodesBefore(shape, [header], isBelow);
    const nodes = depthFirstOrder(shape, [header], (edge) => isBelow(edge) && returning.has(edge.to));
    held += returning.size;
    if (held > MAX_NODES_IN_LOOPS) throw new GraphTooLarge("its loops overlap in too many ways");
    const onward = at(shape.outgoing, header);
    for (const edge of onward) if (nodes.includes(edge.to)) edge.enters = header;
    return { header, nodes, endsAtHeader: onward.some(({ enters }) => enters === undefined) };
  });
}

/** It starts at the first name, and ends at the nodes with no successor. What the start cannot reach has no edges. */
export function buildBareGraph({ edges: list }: EdgeList): Graph {
  if (list.length > MAX_EDGES) throw new GraphTooLarge(`it has more than ${MAX_EDGES} edges`);
  const typed = [...new Set(list.flatMap(({ from, to }) => [from, to]))];
  const reachable = new Set(depthFirstOrder(connect(typed, list), [0]).map((id) => at(typed, id)));
  const names = [...reachable, ...typed.filter((name) => !reachable.has(name))];
  const shape = connect(
    names,
    list.filter(({ from }) => reachable.has(from)),
  );
  const lines = new Map([
    ...list.toReversed().map(({ to, line }) => [to, line] as const),
    ...list.toReversed().map(({ from, line }) => [from, line] as const),
  ]);
  const nodes = names.map((name, id): GraphNode => {
    const ways = at(shape.outgoing, id).length;
    const node: GraphNode = {
      id,
      kind: id === 0 ? "entry" : ways > 1 ? "decision" : "block",
      statements: [],
    };
    if (!reachable.has(name)) return { ...node, typedAt: lines.get(name), unreachable: true };
    const result = { kind: "return", text: name } as const;
    return { ...node, typedAt: lines.get(name), ...(ways === 0 && { exit: "return", result }) };
  });
  return {
    ...shape,
    nodes,
    names,
    loops: findLoops(shape),
    walker: { start: { edges: [], to: 0 }, states: [] },
  };
}

/** What is probably a mistake in the list, though it leaves a graph to work on. */
export function warningsAbout(graph: Graph): string[] {
  const ending = nodesThatCanExit(graph);
  const listed = (nodes: GraphNode[]): string => {
    const names = nodes.slice(0, 8).map(({ id }) => graph.names?.[id]);
    return `${names.join(", ")}${nodes.length > names.length ? ", …" : ""}`;
  };
  const dead = graph.nodes.filter(({ unreachable }) => unreachable);
  const trapped = graph.nodes.filter(({ id, unreachable }) => !unreachable && !ending.has(id));
  return [
    dead.length > 0 && `The graph starts at ${graph.names?.[0]}, which does not lead to ${listed(dead)}.`,
    trapped.length > 0 &&
      `No path from ${listed(trapped)} can end: the graph ends only at nodes with no successor. Add an edge to one.`,
  ].filter((each) => each !== false);
}
