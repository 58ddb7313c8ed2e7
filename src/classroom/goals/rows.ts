import { z } from "zod/mini";
import { CRITERION_FAMILIES, CRITERION_WORDS } from "../../paths/criteria/names";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";
import { COVERING } from "./requirements";

const LOGIC = CRITERION_FAMILIES.Logic;

const schema = schemaOf("rows", { predicate: z.string(), logic: z.enum(LOGIC) });

const load = () => import("../marking/truth-rows");

export const rows: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Choose rows for a predicate",
  needs: "nothing",
  metBy: "answer",
  defaults: () => ({ predicate: "", logic: "cacc" }),
  describe: ({ logic }) => `Give rows of the truth table that ${COVERING[logic]}, and none to spare`,
  detail: ({ predicate }) => `p = ${predicate}`,
  form: ({ predicate, logic }) => [
    {
      type: "select",
      label: "Criterion of the goal",
      value: logic,
      options: LOGIC.map((value) => ({ value, text: CRITERION_WORDS[value].name })),
      set: (value) => ({ logic: value as typeof logic }),
    },
    {
      type: "text",
      label: "Predicate",
      hint: "Such as a and (b or not c)",
      isCode: true,
      value: predicate,
      set: (predicate) => ({ predicate }),
    },
  ],
  answerBox: () => ({
    type: "lines",
    placeholder: "One to a line, such as TTF, with the clauses in the order in which they first come",
  }),
  question: ({ predicate, logic }) => [predicate, logic],
  mark: async (goal, { answer }) => (await load()).markRows(goal, answer),
  review: async (goal) => (await load()).reviewRows(goal),
  checkForGrading: async (goal) => void (await load()).reviewRows(goal),
};
