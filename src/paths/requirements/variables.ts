import type { Node } from "web-tree-sitter";
import { getOrInsert } from "../../base/collections";
import { BadEdges, type EdgeList } from "../bare/read";
import { locateCode, type NodeCode } from "../graph/code";
import { at, type Graph, type GraphNode } from "../graph/types";
import type { PythonFunction } from "../syntax/functions";
import { nameAt, namesBoundBy, parametersOf, targetNames } from "../syntax/imports";
import type { PythonModule } from "../syntax/parser";
import { field, headerOf, lineOf, partsOf } from "../syntax/source";
import type { Variable } from "./types";

interface Access {
  kind: "use" | "definition" | "deletion";
  name: string;
  at: Node;
}

/** Says which expressions are nodes of their own in a split graph, and so no part of the code around them. */
type IsApart = (node: Node) => boolean;

const READS_NOTHING = /^(type|global_statement|nonlocal_statement)$/;

function access(kind: Access["kind"], identifier: Node): Access[] {
  return [{ kind, name: nameAt(identifier), at: identifier }];
}

function parameterAccesses(definition: Node): Access[] {
  return parametersOf(definition).flatMap((identifier) => access("definition", identifier));
}

function patternAccesses(node: Node): Access[] {
  const [first, ...rest] = partsOf(node);
  if (node.type === "identifier") return node.text === "_" ? [] : access("definition", node);
  if (node.type === "dotted_name" && first)
    return rest.length > 0 || node.parent?.type === "class_pattern"
      ? access("use", first)
      : patternAccesses(first);
  return (node.type === "keyword_pattern" ? rest : partsOf(node)).flatMap(patternAccesses);
}

/** What an expression, a simple statement or the header of a compound one does to names, in Python's order. */
function accessesOf(code: Node, isApart: IsApart): Access[] {
  const read = (node: Node | null | undefined): Access[] => (!node || isApart(node) ? [] : readWhole(node));
  const write = (node: Node, kind: Access["kind"] = "definition"): Access[] => {
    if (node.type === "attribute" || node.type === "subscript") return read(node);
    return node.type === "identifier"
      ? access(kind, node)
      : partsOf(node).flatMap((part) => write(part, kind));
  };
  const defaults = (node: Node): Access[] =>
    (node.childForFieldName("parameters")?.namedChildren ?? []).flatMap((each) =>
      read(each.childForFieldName("value")),
    );
  const without = (accesses: Access[], own: string[]): Access[] =>
    accesses.filter(({ name }) => !own.includes(name));

  const readComprehension = (node: Node): Access[] => {
    const loops = partsOf(node).filter(({ type }) => type === "for_in_clause");
    const own = loops.flatMap((loop) => targetNames(loop.childForFieldName("left")));
    // Only the first iterable is evaluated outside the comprehension's scope.
    return [...read(loops[0]?.childForFieldName("right")), ...without(partsOf(node).flatMap(read), own)];
  };

  const readWhole = (node: Node): Access[] => {
    const [left, right] = [node.childForFieldName("left"), node.childForFieldName("right")];
    switch (node.type) {
      case "identifier":
        return access("use", node);
      case "attribute":
        return read(field(node, "object"));
      case "keyword_argument":
        return read(field(node, "value"));
      case "assignment":
      case "for_statement":
        return left && right ? [...read(right), ...write(left)] : [];
      case "augmented_assignment":
        return [...read(left), ...read(right), ...write(field(node, "left"))];
      case "named_expression":
        return [...read(field(node, "value")), ...write(field(node, "name"))];
      case "as_pattern_target":
        return write(node);
      case "delete_statement":
        return write(node, "deletion");
      case "case_pattern":
      case "dict_pattern":
        return patternAccesses(node);
      case "assert_statement":
        return read(partsOf(node)[0]);
      case "function_definition":
      case "class_definition":
        return [
          ...defaults(node),
          ...read(node.childForFieldName("superclasses")),
          ...write(field(node, "name")),
        ];
      case "lambda": {
        const own = parametersOf(node).map(nameAt);
        const inner = without(read(field(node, "body")), own);
        return [...defaults(node), ...inner.filter(({ kind }) => kind === "use")];
      }
      case "import_statement":
      case "import_from_statement":
        return namesBoundBy(node).map((name) => ({ kind: "definition", name, at: node }));
      default:
        if (/^generator_expression$|_comprehension$/.test(node.type)) return readComprehension(node);
        if (READS_NOTHING.test(node.type)) return [];
        return headerOf(node).flatMap(read);
    }
  };
  return readWhole(code);
}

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
