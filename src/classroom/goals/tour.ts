import type { z } from "zod/mini";
import { counted } from "../../base/text/plurals";
import { spellNodes } from "../../paths/requirements/describe";
import { asShortfall, tally } from "../marking/marks";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";
import { COVERING, readPaths, TYPED_PATHS, tours } from "./requirements";

const schema = schemaOf("tour", { criterion: stored.criterion });

export const tour: GoalKind<z.infer<typeof schema>> = {
  ...TYPED_PATHS,
  schema,
  name: "Write down test paths",
  criteria: ["edge", "node", "edge-pair", "prime"],
  describe: ({ criterion }) => `Write down test paths that ${COVERING[criterion]}`,

  async mark(goal, { code, answer }) {
    const { graph, requirements } = code.graph(goal);
    const typed = await readPaths(graph, answer);
    const wrong = typed.flatMap(({ whyIncomplete }) => whyIncomplete ?? []);
    const missing = requirements
      .filter(({ nodes }) => !typed.some((path) => !path.whyIncomplete && tours(path.nodes, nodes)))
      .map(({ nodes }) => spellNodes(graph, nodes));
    const toured = requirements.length - missing.length;
    return {
      share: tally(toured, wrong.length, requirements.length).share,
      summary: `${toured} of ${requirements.length} toured${wrong.length > 0 ? `, and ${counted(wrong.length, "line")} wrong` : ""}.`,
      hint: wrong[0] ?? (missing[0] && `No path of yours tours ${missing[0]}.`),
      shortfalls: [...wrong, ...missing.map((text) => `${text} is not toured.`)].map(asShortfall),
    };
  },
};
