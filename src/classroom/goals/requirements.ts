import { counted } from "../../base/text/plurals";
import type { GraphAnalysis } from "../../paths/analysis";
import type { Criterion } from "../../paths/criteria/names";
import { type Graph, likelyPart } from "../../paths/graph/types";
import { describeRequirement } from "../../paths/requirements/describe";
import type { TypedPath } from "../marking/typed-paths";
import type { PathSelector, TaskCode } from "../task-code";
import type { Option } from "./fields";
import type { GoalKind } from "./kind";

// What the kinds that ask about a criterion's requirements have in common.

/** The most requirements that a person is asked to write down, or to choose from. */
export const MOST_BY_HAND = 60;

/** Each ends the sentence "Write tests that". */
export const COVERING: Record<Criterion, string> = {
  minimal: "follow every path of the minimal set",
  basis: "follow a basis set of paths",
  all: "follow every path",
  node: "reach every node",
  edge: "take every edge",
  "edge-pair": "take every pair of edges",
  prime: "tour every prime path",
  "all-defs": "take every definition to a use",
  "all-uses": "take every definition to each of its uses",
  "all-du-paths": "tour every du-path",
  predicate: "achieve predicate coverage",
  clause: "achieve clause coverage",
  combinatorial: "achieve combinatorial coverage",
  gacc: "achieve general active clause coverage",
  cacc: "achieve correlated active clause coverage",
  racc: "achieve restricted active clause coverage",
  mcdc: "achieve MC/DC",
};

/** The criteria whose requirements are paths that a goal can name. */
export const NAMED_PATH_CRITERIA: Criterion[] = ["all", "minimal", "basis", "prime", "edge-pair"];

export function pathOptions(analysis: GraphAnalysis | undefined, most = Infinity): Option[] {
  if (!analysis) return [];
  return analysis.requirements
    .slice(0, most)
    .map((each) => ({ value: each.key, text: describeRequirement(analysis, each), isCode: true }));
}

export function countNote(goal: PathSelector, code: TaskCode): { type: "note"; label: string }[] {
  const count = code.tryGraph(goal)?.requirements.length ?? 0;
  const label =
    goal.criterion === "basis"
      ? `Any ${count} independent paths count.`
      : `${counted(count, "requirement")}.`;
  return [{ type: "note", label }];
}

export function checkRequirements(
  { requirements, caveat }: GraphAnalysis,
  most = MOST_BY_HAND,
): string | undefined {
  if (caveat) return `${caveat} Choose another criterion.`;
  if (requirements.length === 0) return "This code has no requirement under that criterion.";
  return requirements.length > most
    ? `There are ${requirements.length}, which is too many to do by hand.`
    : undefined;
}

/** The part of a kind whose answer is a list of paths, typed one to a line. */
export const TYPED_PATHS = {
  needs: "graph",
  metBy: "answer",
  hidesAnswers: true,
  defaults: (criterion) => ({ criterion }),
  form: countNote,
  answerBox: () => ({ type: "lines", placeholder: "One to a line, as the names of its nodes" }),
  check: (goal, { code }) => checkRequirements(code.graph(goal)),
} satisfies Partial<GoalKind<{ kind: string; criterion: Criterion }>>;

/** Reads a written list of paths. Students are not shown the exceptions that ordinary inputs do not raise. */
export async function readPaths(graph: Graph, answer: string): Promise<TypedPath[]> {
  return (await import("../marking/typed-paths")).readTypedPaths(likelyPart(graph), answer);
}

export function tours(walk: number[], part: number[]): boolean {
  return ` ${walk.join(" ")} `.includes(` ${part.join(" ")} `);
}
