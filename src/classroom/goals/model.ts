import { z } from "zod/mini";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("model", {
  /** A Python expression that is true of valid arguments, or nothing. */
  assume: z.string(),
  resultsOnly: z.boolean(),
  /** For a refactoring: the highest cyclomatic complexity that the function may have. */
  complexity: stored.within,
});

const load = () => import("../marking/own-code");

export const model: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Match your model solution",
  needs: "code",
  modes: ["code"],
  metBy: "code",
  defaults: () => ({ assume: "", resultsOnly: false }),
  describe: ({ complexity }) =>
    complexity ? `Keep the code right, with a complexity of at most ${complexity}` : "Make the code right",
  detail: ({ assume }) => (assume.trim() ? `You may assume: ${assume}` : undefined),
  form: ({ assume, resultsOnly, complexity }) => [
    {
      type: "text",
      label: "They may assume",
      hint: "Such as items == sorted(items)",
      isCode: true,
      value: assume,
      set: (assume) => ({ assume }),
    },
    {
      type: "limit",
      label: "Highest complexity, for a refactoring",
      value: complexity,
      set: (complexity) => ({ complexity }),
    },
    {
      type: "check",
      label: "Compare only results, and exceptions without their messages",
      value: resultsOnly,
      set: (resultsOnly) => ({ resultsOnly }),
    },
  ],
  mark: async (goal, context) => (await load()).markAgainstModel(goal, context),
  checkForGrading: async (goal, context) => (await load()).checkModel(goal, context),
};
