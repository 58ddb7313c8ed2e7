import { counted } from "../../base/text/plurals";
import type { GraphAnalysis } from "../../paths/analysis";
import { CRITERION_WORDS, type Criterion } from "../../paths/criteria/names";
import { type Graph, likelyPart } from "../../paths/graph/types";
import { describeRequirement } from "../../paths/requirements/describe";
import type { TypedPath } from "../marking/typed-paths";
import type { AnswerBox, FormField, Option } from "./fields";

// What the kinds that ask about a criterion's requirements have in common.

/** The most requirements that a person is asked to write down, or to choose from. */
export const MOST_BY_HAND = 60;

export const PATHS_BOX: AnswerBox = {
  type: "lines",
  placeholder: "One to a line, as the names of its nodes",
};

/** The criteria whose requirements are paths that a goal can name. */
export const NAMED_PATH_CRITERIA: Criterion[] = ["all", "minimal", "basis", "prime", "edge-pair"];

export function criterionAmong(offered: Criterion[], shown: Criterion): Criterion {
  return offered.includes(shown) ? shown : (offered[0] ?? shown);
}

/** Another criterion has other paths, so a change also applies `cleared`, which drops those that were `chosen`. */
export function criterionField<G extends { criterion: Criterion }>(
  goal: G,
  offered: Criterion[],
  chosen: string | string[] = [],
  cleared: Partial<G> = {},
): FormField<G> {
  return {
    type: "select",
    label: "Criterion of the goal",
    value: goal.criterion,
    options: offered.map((value) => ({ value, text: CRITERION_WORDS[value].name })),
    set: (criterion) => ({ ...cleared, criterion }),
    undoMessage: chosen.length > 0 ? "Cleared the goal's paths, which were of another criterion." : undefined,
  };
}

export function pathOptions(analysis: GraphAnalysis | undefined, most = Infinity): Option[] {
  if (!analysis) return [];
  return analysis.requirements
    .slice(0, most)
    .map((each) => ({ value: each.key, text: describeRequirement(analysis, each), isCode: true }));
}

export function countNote(
  criterion: Criterion,
  analysis: GraphAnalysis | undefined,
): { type: "note"; label: string } {
  const count = analysis?.requirements.length ?? 0;
  const label =
    criterion === "basis" ? `Any ${count} independent paths count.` : `${counted(count, "requirement")}.`;
  return { type: "note", label };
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

export function hasAnyPath({ requirements }: GraphAnalysis, keys: string[]): boolean {
  return requirements.some(({ key }) => keys.includes(key));
}

/** A goal names its paths by keys, which an edit to the code can leave behind. */
export const PATH_IS_GONE = "A goal is about a path that is not in the code. Choose the path again.";

/** Reads a written list of paths. Students are not shown the exceptions that ordinary inputs do not raise. */
export async function readPaths(graph: Graph, answer: string): Promise<TypedPath[]> {
  return (await import("../marking/typed-paths")).readTypedPaths(likelyPart(graph), answer);
}

export function tours(walk: number[], part: number[]): boolean {
  return ` ${walk.join(" ")} `.includes(` ${part.join(" ")} `);
}
