import { counted } from "../../base/text/plurals";
import type { GraphAnalysis } from "../../paths/analysis";
import type { Criterion } from "../../paths/criteria/names";
import { type Graph, likelyPart } from "../../paths/graph/types";
import { describeRequirement } from "../../paths/requirements/describe";
import type { TypedPath } from "../marking/typed-paths";
import type { AboutPaths, TaskCode } from "../task-code";
import type { AnswerBox, Option } from "./fields";

// What the kinds that ask about a criterion's requirements have in common.

/** The most requirements that a person is asked to write down, or to choose from. */
export const MOST_BY_HAND = 60;

export const PATHS_BOX: AnswerBox = {
  type: "lines",
  placeholder: "One to a line, as the names of its nodes",
};

/** The criteria whose requirements are paths that a goal can name. */
export const NAMED_PATH_CRITERIA: Criterion[] = ["all", "minimal", "basis", "prime", "edge-pair"];

export function pathOptions(analysis: GraphAnalysis | undefined, most = Infinity): Option[] {
  if (!analysis) return [];
  return analysis.requirements
    .slice(0, most)
    .map((each) => ({ value: each.key, text: describeRequirement(analysis, each), isCode: true }));
}

export function countNote(goal: AboutPaths, code: TaskCode): { type: "note"; label: string }[] {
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

/** Reads a written list of paths. Students are not shown the exceptions that ordinary inputs do not raise. */
export async function readPaths(graph: Graph, answer: string): Promise<TypedPath[]> {
  return (await import("../marking/typed-paths")).readTypedPaths(likelyPart(graph), answer);
}

export function tours(walk: number[], part: number[]): boolean {
  return ` ${walk.join(" ")} `.includes(` ${part.join(" ")} `);
}
