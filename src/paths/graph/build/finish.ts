import { getOrInsert } from "../../../base/collections";
import type { Move, Walker } from "../../../runtime/search-plan";
import { keepConnected } from "../exceptions/likelihood";
import { nodesBefore } from "../reach";
import { at, type Edge, edgesByNode, type Graph, type GraphNode, type Loop } from "../types";
import type { Builder } from "./builder";

const EDGE_ORDER: Record<Edge["kind"], number> = { true: 0, next: 1, false: 2, exception: 3 };

/** Joins runs of statements into blocks. Gives the new nodes, and the new id of each old one. */
function mergeBlocks(builder: Builder, outgoing: Edge[][]): { nodes: GraphNode[]; owners: number[] } {
  const incoming = edgesByNode(builder.nodes.length, builder.edges, "to");
  const nodes: GraphNode[] = [];
  const owners: number[] = [];
  for (const node of builder.nodes) {
    const [edge, another] = at(incoming, node.id);
    const before =
      edge && !another && at(outgoing, edge.from).length === 1 ? at(nodes, at(owners, edge.from)) : undefined;
    if (before?.kind === "block" && node.kind === "block" && !(before.note && node.statements.length > 0)) {
      before.statements.push(...node.statements);
      before.note ??= node.exit ? undefined : node.note;
      if (node.values) before.values = [...(before.values ?? []), ...node.values];
      before.result = node.result ?? before.result;
      before.exit = node.exit;
      owners.push(before.id);
    } else {
      owners.push(nodes.length);
      nodes.push({ ...node, id: nodes.length, statements: [...node.statements] });
    }
  }
  return { nodes, owners };
}

/** The walker runs on the unmerged nodes, since a block may wait for a signal halfway. */
function buildWalker(builder: Builder, outgoing: Edge[][], edgeIds: Map<Edge, number>): Walker {
  const stateIds = new Map<number, number>();
  const follow = (first: Edge): Move => {
    const edges: number[] = [];
    for (let edge = first; ; ) {
      const id = edgeIds.get(edge);
      if (id !== undefined) edges.push(id);
      const [onward] = at(outgoing, edge.to);
      if (!onward || onward.signal) return { edges, to: getOrInsert(stateIds, edge.to, () => stateIds.size) };
      edge = onward;
    }
  };
  const walker: Walker = { start: follow(at(at(outgoing, 0), 0)), states: [] };
  for (const node of stateIds.keys()) {
    const moves = Object.fromEntries(at(outgoing, node).map((edge) => [edge.signal, follow(edge)]));
    walker.states.push({ moves, exit: at(builder.nodes, node).exit });
  }
  return walker;
}

/** A line of `finally` may be dead in one copy and alive in another; only the wholly dead count. */
function addUnreachable(builder: Builder, nodes: GraphNode[]): void {
  const seen = new Set(
    nodes.flatMap(({ statements }) => statements.map(({ line, text }) => `${line} ${text}`)),
  );
  const seenLines = new Set(
    builder.split ? nodes.flatMap(({ statements }) => statements.map(({ line }) => line)) : [],
  );
  for (const run of builder.unreached) {
    const isDead = run.every(({ line, text }) => !seen.has(`${line} ${text}`) && !seenLines.has(line));
    if (!isDead || run.length === 0) continue;
    for (const { line, text } of run) seen.add(`${line} ${text}`);
    nodes.push({ id: nodes.length, kind: "block", statements: run, unreachable: true });
  }
}

export function finishGraph(builder: Builder): Graph {
  const unmerged = edgesByNode(builder.nodes.length, builder.edges, "from");
  const { nodes, owners } = mergeBlocks(builder, unmerged);
  const edgeIds = new Map<Edge, number>();
  const edges: Edge[] = [];
  for (const edge of builder.edges) {
    const [from, to] = [at(owners, edge.from), at(owners, edge.to)];
    if (from === to && !edge.back) continue;
    const plain = at(unmerged, edge.from).length > 1 ? {} : { label: undefined, condition: undefined };
    const enters = edge.enters === undefined ? undefined : at(owners, edge.enters);
    edgeIds.set(edge, edges.length);
    edges.push({ ...edge, ...plain, id: edges.length, from, to, enters });
  }
  addUnreachable(builder, nodes);
  const outgoing = edgesByNode(nodes.length, edges, "from");
  for (const group of outgoing) group.sort((a, b) => EDGE_ORDER[a.kind] - EDGE_ORDER[b.kind]);
  const shape = { edges, outgoing };
  const tested = new Set([...builder.testedLoops].map((header) => at(owners, header)));
  const headers = new Set(edges.filter(({ back }) => back).map(({ to }) => to));
  const loops = [...headers].map((header): Loop => {
    const inside = nodesBefore(shape, [header], ({ to, back }) => to !== header || !!back);
    return { header, nodes: [...inside], endsAtHeader: tested.has(header) };
  });
  const graph = { nodes, edges, outgoing, loops, walker: buildWalker(builder, unmerged, edgeIds) };
  keepConnected(graph);
  return graph;
}
