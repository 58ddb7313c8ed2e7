import type { Node } from "web-tree-sitter";
import { getOrInsert } from "../../base/collections";
import { BadEdges, type EdgeList } from "../bare/read";
import { locateCode, type NodeCode } from "../graph/code";
import { at, type Graph, type GraphNode } from "../graph/types";
import type { PythonFunction } from "../syntax/functions";
import type { PythonModule } from "../syntax/parser";
import { lineOf } from "../syntax/source";
import { type Access, accessesOf, parameterAccesses } from "./accesses";
import type { Variable } from "./types";

function variableNamed(variables: Map<string, Variable>, name: string): Variable {
  return getOrInsert(variables, name, () => ({ name, definitions: [], uses: [], kills: new Set() }));
}

const spanOf = ({ startIndex, endIndex }: Node): string => `${startIndex} ${endIndex}`;

/** The code that runs in a node, piece by piece. */
function piecesOf(module: PythonModule, node: GraphNode, { statements, operand }: NodeCode): Node[] {
  if (operand) return [operand];
  const values = (node.values ?? []).flatMap((span) => module.root.namedDescendantForIndex(...span) ?? []);
  return [...values, ...statements];
}

/** A use after a definition in the same node says nothing about paths, and is left out. */
function exposedUses(accesses: Access[]): Access[] {
  const seen = new Set<string>();
  return accesses.filter(({ name, kind }) => seen.size < seen.add(name).size && kind === "use");
}

/** The parameters and the names that the function binds. */
export function readVariables(module: PythonModule, focal: PythonFunction, graph: Graph): Variable[] {
  const code = locateCode({ focal, graph });
  const pieces = graph.nodes.map((node) => piecesOf(module, node, at(code, node.id)));
  const apart = new Set(
    graph.nodes
      .flatMap(({ id }) => at(pieces, id).filter((piece) => !at(code, id).statements.includes(piece)))
      .map(spanOf),
  );
  const variables = new Map<string, Variable>();

  for (const { id: node, kind } of graph.nodes) {
    const steps =
      kind === "entry"
        ? [parameterAccesses(focal.node)]
        : at(pieces, node).map((piece) => accessesOf(piece, (part) => apart.has(spanOf(part))));
    const header = kind === "decision" ? at(pieces, node)[0]?.type : undefined;
    const outgoing = at(graph.outgoing, node);
    const branches = outgoing.filter((edge) => edge.kind !== "exception");

    for (const { name, at: place } of exposedUses(steps.flat())) {
      const use = { node, line: lineOf(module, place), once: header === "for_statement" };
      const uses = kind === "decision" ? branches.map(({ id }) => ({ ...use, edge: id })) : [use];
      variableNamed(variables, name).uses.push(...uses);
    }

    for (const edge of outgoing) {
      const bindsNothing = edge.kind === "false" && (header === "for_statement" || header === "case_clause");
      // It is the node's last statement that raises, and so binds nothing.
      const done = edge.kind === "exception" || bindsNothing ? steps.slice(0, -1) : steps;
      const writes = done.flat().filter((each) => each.kind !== "use");
      for (const write of new Map(writes.map((each) => [each.name, each])).values()) {
        const { definitions, kills } = variableNamed(variables, write.name);
        kills.add(edge.id);
        if (write.kind === "deletion") continue;
        const line = lineOf(module, write.at);
        const known = definitions.find((each) => each.node === node && each.line === line);
        if (known) known.edges.push(edge.id);
        else definitions.push({ node, line, edges: [edge.id] });
      }
    }
  }
  return [...variables.values()].filter(({ definitions }) => definitions.length > 0);
}

/** The variables of a bare graph. In a node that both uses and defines one, the use comes first. */
export function annotatedVariables(graph: Graph, { annotations }: EdgeList): Variable[] {
  const variables = new Map<string, Variable>();
  for (const { kind, nodes, variables: names, line } of annotations) {
    const [node = 0, to] = nodes.map((name) => {
      const id = graph.names?.indexOf(name) ?? -1;
      if (id < 0) throw new BadEdges(`No edge has a node named “${name}”.`, line);
      return id;
    });
    if (at(graph.nodes, node).unreachable) continue;
    const edges = at(graph.outgoing, node).map(({ id }) => id);
    const edge = at(graph.outgoing, node).find((each) => each.to === to)?.id;
    if (to !== undefined && edge === undefined)
      throw new BadEdges(`There is no edge from “${nodes[0]}” to “${nodes[1]}”.`, line);
    for (const { definitions, uses, kills } of names.map((name) => variableNamed(variables, name))) {
      if (kind === "use") {
        if (!uses.some((use) => use.node === node && use.edge === edge)) uses.push({ node, edge });
      } else if (!definitions.some((definition) => definition.node === node)) {
        definitions.push({ node, edges });
        for (const id of edges) kills.add(id);
      }
    }
  }
  return [...variables.values()];
}
