import type { GraphAnalysis } from "../analysis";
import type { Criterion } from "../criteria/names";
import { rowsOf } from "../graph/text";
import { at, type Graph, nodeName } from "../graph/types";
import { conditionsAlong, describePath } from "../path";
import { describeAim, type LogicAim, spellValues } from "./logic";
import { letterOf } from "./mcdc";
import type { Decision, Definition, Evaluation, Requirement, Use } from "./types";

const NOUNS: Partial<Record<Criterion, string>> = {
  edge: "Edge",
  "edge-pair": "Edge pair",
  prime: "Prime path",
};

/** As the textbook writes a path: `[1, 2, 4]`. */
export function spellNodes(graph: Graph, nodes: number[]): string {
  return `[${nodes.map((node) => nodeName(graph, node)).join(", ")}]`;
}

function describePlace(graph: Graph, { node, line }: Definition | Use): string {
  return line === undefined ? `node ${nodeName(graph, node)}` : `line ${line}`;
}

function describeUse(graph: Graph, use: Use | undefined): string {
  if (!use) return "any use";
  const edge = graph.edges[use.edge ?? -1];
  if (edge && use.line === undefined) return `edge ${spellNodes(graph, [edge.from, edge.to])}`;
  return describePlace(graph, use);
}

function sourceOfNode(graph: Graph, id: number): string[] {
  const node = at(graph.nodes, id);
  const isBlank = node.statements.length === 0 && !node.note && !node.exit;
  return isBlank ? [] : [`${rowsOf(node)[0]}${node.statements.length > 1 ? " …" : ""}`];
}

function explainAim(
  { text, clauses }: Decision,
  aim: LogicAim<Evaluation>,
): { title: string; code: string[] } {
  if (aim.kind === "outcome") return { title: `The decision is ${aim.value}`, code: [text] };
  if (aim.kind === "row")
    return { title: `Values ${spellValues(aim.row.values)}`, code: conditionsOfEvaluation(aim.row) };
  const [name, code] = [`Condition ${letterOf(aim.clause)}`, [at(clauses, aim.clause).text]];
  if ("value" in aim)
    return { title: `${name} is ${aim.value}${aim.kind === "active" ? ", and decides" : ""}`, code };
  return { title: clauses.length > 1 ? name : "Both outcomes", code };
}

/** A requirement as a few words, and the source text that says what it takes. */
export function explainRequirement(
  { graph, criterion }: GraphAnalysis,
  { detail, nodes, edges }: Requirement,
): { title: string; code: string[] } {
  if (detail.kind === "logic") return explainAim(detail.decision, detail.aim);
  const conditions = conditionsAlong(graph, edges).map(({ text }) => text);
  if (detail.kind === "flow") {
    const { variable, definition, use } = detail;
    const title = `${variable} from ${describePlace(graph, definition)} to ${describeUse(graph, use)}`;
    if (criterion === "all-du-paths")
      return { title: `${title} by ${spellNodes(graph, nodes)}`, code: conditions };
    return { title, code: graph.edges[use?.edge ?? -1]?.condition ? conditions.slice(-1) : [] };
  }
  const first = at(nodes, 0);
  if (edges.length > 0) return { title: spellNodes(graph, nodes), code: conditions };
  return { title: `Node ${nodeName(graph, first)}`, code: graph.names ? [] : sourceOfNode(graph, first) };
}

function describeLines(graph: Graph, nodes: number[]): string {
  const lines = nodes.flatMap((node) => at(graph.nodes, node).statements[0]?.line ?? []);
  const distinct = lines.filter((line, index) => line !== lines[index - 1]);
  return distinct.length === 0 ? "" : ` (line${distinct.length > 1 ? "s" : ""} ${distinct.join(", ")})`;
}

/** One phrase that can be understood without the list or the graph. */
export function describeRequirement(analysis: GraphAnalysis, requirement: Requirement): string {
  const { graph, criterion, paths } = analysis;
  const { id, detail, nodes } = requirement;
  const { title, code } = explainRequirement(analysis, requirement);
  const quoted = code.length > 0 ? `: ${code.join(", ")}` : "";
  switch (detail.kind) {
    case "path":
      return `Path ${id}: ${graph.names ? title : describePath(at(paths, id - 1))}`;
    case "route":
      return `${[NOUNS[criterion], title].filter(Boolean).join(" ")}${describeLines(graph, nodes)}${quoted}`;
    case "flow":
      return `The value of ${title}${code.length > 0 ? `, where ${code.join(", ")}` : ""}`;
    case "logic": {
      const { decision, aim } = detail;
      const { line, text, clauses } = decision;
      if (aim.kind === "row") return `Line ${line}${quoted}`;
      const nameOf = (clause?: number): string =>
        `\`${clause === undefined ? text : at(clauses, clause).text}\``;
      const ending = "value" in aim ? aim.value : "both true and false";
      return `Line ${line}: ${clauses.length > 1 ? describeAim(aim, nameOf) : `${nameOf()} is ${ending}`}`;
    }
  }
}

export function conditionsOfEvaluation({ decision, values }: Evaluation): string[] {
  return decision.clauses.flatMap(({ text }, index) =>
    values[index] === undefined ? [] : [values[index] ? text : `not (${text})`],
  );
}

export function describeEvaluation(evaluation: Evaluation): string {
  const { line, clauses } = evaluation.decision;
  const outcome = clauses.length > 1 ? ` is ${evaluation.outcome}` : "";
  return `Line ${line}${outcome}: ${conditionsOfEvaluation(evaluation).join(", ")}`;
}
