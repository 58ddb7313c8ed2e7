import type { z } from "zod/mini";
import { counted } from "../../base/text/plurals";
import { at, type Graph } from "../../paths/graph/types";
import { explainRequirement, spellNodes } from "../../paths/requirements/describe";
import { patternOf, spell } from "../../paths/requirements/patterns";
import type { Requirement } from "../../paths/requirements/types";
import { asShortfall, tally } from "../marking/marks";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";
import { COVERING, readPaths, TYPED_PATHS, tours } from "./requirements";

const schema = schemaOf("tour", { criterion: stored.criterion });

/** Any route without another definition carries a value to its use. */
function meets(graph: Graph, walk: number[], { nodes, ways }: Requirement): boolean {
  const target = ways[0]?.[0];
  if (target?.kind !== "flow") return tours(walk, nodes);
  const edges = walk
    .slice(1)
    .flatMap((to, step) => graph.outgoing[at(walk, step)]?.find((edge) => edge.to === to)?.id ?? []);
  return new RegExp(patternOf(graph, target, new Map())).test(spell(edges));
}

export const tour: GoalKind<z.infer<typeof schema>> = {
  ...TYPED_PATHS,
  schema,
  name: "Write down test paths",
  criteria: ["edge", "node", "edge-pair", "prime", "all-defs", "all-uses", "all-du-paths"],
  describe: ({ criterion }) => `Write down test paths that ${COVERING[criterion]}`,

  async mark(goal, { code, answer }) {
    const analysis = code.graph(goal);
    const { graph, requirements } = analysis;
    const typed = await readPaths(graph, answer);
    const wrong = typed.flatMap(({ whyIncomplete }) => whyIncomplete ?? []);
    const walks = typed.flatMap(({ nodes, whyIncomplete }) => (whyIncomplete ? [] : [nodes]));
    const missing = requirements
      .filter((each) => !walks.some((walk) => meets(graph, walk, each)))
      .map((each) =>
        each.ways[0]?.[0]?.kind === "flow"
          ? explainRequirement(analysis, each).title
          : spellNodes(graph, each.nodes),
      );
    const toured = requirements.length - missing.length;
    return {
      share: tally(toured, wrong.length, requirements.length).share,
      summary: `${toured} of ${requirements.length} toured${wrong.length > 0 ? `, and ${counted(wrong.length, "line")} wrong` : ""}.`,
      hint: wrong[0] ?? (missing[0] && `No path of yours tours ${missing[0]}.`),
      shortfalls: [...wrong, ...missing.map((text) => `${text} is not toured.`)].map(asShortfall),
    };
  },
};
