import { z } from "zod/mini";
import { counted } from "../../base/text/plurals";
import type { Criterion } from "../../paths/analysis";
import { spellNodes } from "../../paths/requirements/describe";
import { asShortfall, tally } from "../marking/marks";
import { COVERING } from "../wording";
import { common, stored } from "./fields";
import type { GoalKind } from "./kind";
import {
  checkRequirements,
  countNote,
  criterionAmong,
  criterionField,
  PATHS_BOX,
  readPaths,
  tours,
} from "./requirements";

const schema = z.object({ ...common, kind: z.literal("tour"), criterion: stored.criterion });

const OFFERED: Criterion[] = ["edge", "node", "edge-pair", "prime"];

export const tour: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Write down test paths",
  needs: "graph",
  metBy: "answer",
  hidesAnswers: true,
  defaults: (shown) => ({ criterion: criterionAmong(OFFERED, shown) }),
  describe: ({ criterion }) => `Write down test paths that ${COVERING[criterion]}`,
  form: (goal, code) => [
    criterionField(goal, OFFERED),
    countNote(goal.criterion, code.tryGraph(goal.criterion)),
  ],
  answerBox: () => PATHS_BOX,

  async mark({ criterion }, { code, answer }) {
    const { graph, requirements } = code.graph(criterion);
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

  check: ({ criterion }, { code }) => checkRequirements(code.graph(criterion)),
};
