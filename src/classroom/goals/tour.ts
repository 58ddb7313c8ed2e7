import { z } from "zod/mini";
import { counted } from "../../base/text/plurals";
import { spellNodes } from "../../paths/requirements/describe";
import { asShortfall, tally } from "../marking/marks";
import { COVERING } from "../wording";
import { common, stored } from "./fields";
import type { GoalKind } from "./kind";
import { checkRequirements, countNote, PATHS_BOX, readPaths, tours } from "./requirements";

const schema = z.object({ ...common, kind: z.literal("tour"), criterion: stored.criterion });

export const tour: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Write down test paths",
  needs: "graph",
  metBy: "answer",
  hidesAnswers: true,
  criteria: ["edge", "node", "edge-pair", "prime"],
  defaults: (criterion) => ({ criterion }),
  describe: ({ criterion }) => `Write down test paths that ${COVERING[criterion]}`,
  form: countNote,
  answerBox: () => PATHS_BOX,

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

  check: (goal, { code }) => checkRequirements(code.graph(goal)),
};
