import type { z } from "zod/mini";
import type { GraphAnalysis } from "../../paths/analysis";
import type { Criterion } from "../../paths/criteria/names";
import { nodeName } from "../../paths/graph/types";
import { spellNodes } from "../../paths/requirements/describe";
import { independent, rankOf } from "../marking/independence";
import { asShortfall, type GoalMark, tally } from "../marking/marks";
import type { TypedPath } from "../marking/typed-paths";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";
import { readPaths, TYPED_PATHS, tours } from "./requirements";

const schema = schemaOf("list", { criterion: stored.criterion });

const LISTING: Partial<Record<Criterion, string>> = {
  all: "every path from the entry to an exit, turning each loop at most once",
  basis: "a basis set of paths",
  "edge-pair": "the edge pairs",
  prime: "the prime paths",
  "all-du-paths": "the du-paths",
};

function whyNotListed({ criterion, requirements }: GraphAnalysis, path: TypedPath): string {
  const { text, nodes, problem, whyIncomplete } = path;
  if (problem) return problem;
  if (criterion === "edge-pair") return `${text} is not a pair of edges, which has three nodes.`;
  if (criterion === "all-du-paths")
    return `${text} is not a du-path: it must go from a definition to a use, and pass no other definition and no node twice.`;
  if (criterion === "prime")
    return requirements.some((each) => tours(each.nodes, nodes))
      ? `${text} is part of a longer simple path, so it is not prime.`
      : `${text} is not simple: only its first and last node may be the same.`;
  if (whyIncomplete) return whyIncomplete;
  return nodes.some((node) => nodes.filter((each) => each === node).length > 2)
    ? `${text} turns a loop more than once.`
    : `${text} is not among the paths, in which a loop is left after one turn.`;
}

function markList(analysis: GraphAnalysis, typed: TypedPath[]): GoalMark {
  const { graph, requirements } = analysis;
  const wanted = new Map(requirements.map(({ nodes }) => [spellNodes(graph, nodes), nodes]));
  const wrong = typed
    .filter(({ text, problem }) => problem || !wanted.has(text))
    .map((path) => whyNotListed(analysis, path));
  const missing = [...wanted].filter(([text]) => !typed.some((path) => path.text === text));
  const [, absent] = missing[0] ?? [];
  const start = absent?.slice(0, absent.length > 2 ? 2 : 1).map((node) => nodeName(graph, node));
  return {
    ...tally(wanted.size - missing.length, wrong.length, wanted.size),
    hint: wrong[0] ?? (start && `One that is missing begins ${start.join(", ")}.`),
    shortfalls: [...wrong, ...missing.map(([text]) => `${text} is missing.`)].map(asShortfall),
  };
}

function markBasis({ paths }: GraphAnalysis, typed: TypedPath[]): GoalMark {
  // Where a loop has no exit, our own paths end at its back edge.
  const isComplete = ({ nodes, whyIncomplete }: TypedPath): boolean =>
    !whyIncomplete || paths.some((path) => `${path.nodes}` === `${nodes}`);
  const complete = typed.filter(isComplete);
  const isNew = independent(complete.map(({ nodes }) => nodes));
  const wrong = [
    ...typed.filter((path) => !isComplete(path)).flatMap(({ whyIncomplete }) => whyIncomplete ?? []),
    ...complete
      .filter((_, index) => !isNew[index])
      .map(({ text }) => `${text} is a combination of the paths before it, so it adds nothing.`),
  ];
  const [right, total] = [isNew.filter(Boolean).length, rankOf(paths.map(({ nodes }) => nodes))];
  const faults =
    right < total ? [...wrong, "Some path is not yet a combination of yours. Add another."] : wrong;
  return { ...tally(right, wrong.length, total), hint: faults[0], shortfalls: faults.map(asShortfall) };
}

export const list: GoalKind<z.infer<typeof schema>> = {
  ...TYPED_PATHS,
  schema,
  name: "List the paths",
  criteria: ["all", "basis", "prime", "edge-pair", "all-du-paths"],
  describe: ({ criterion }) => `List ${LISTING[criterion] ?? "the requirements"}`,

  async mark(goal, { code, answer }) {
    const analysis = code.graph(goal);
    const typed = await readPaths(analysis.graph, answer);
    return goal.criterion === "basis" ? markBasis(analysis, typed) : markList(analysis, typed);
  },
};
